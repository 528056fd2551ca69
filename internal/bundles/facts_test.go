package bundles_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
)

// factsOf reads the bundles in a/main.
func factsOf(t *testing.T, files Files) []bundles.Facts {
	snap := files.Snapshot(t)
	return bundles.ReadFacts(snap, bundles.Discover(snap, "a").Main())
}

func TestFactsOfTheHead(t *testing.T) {
	files := twoReleases().Edit(t, headCSV, "oak:v1.10.0\n", `oak:v1.10.0
                    livenessProbe: {tcpSocket: {port: 80}}
                    resources: {requests: {cpu: 1, memory: 0Mi}, limits: {cpu: 0.5}}
      clusterPermissions:
        - rules:
            - {apiGroups: [""], resources: [secrets], resourceNames: [one]}
`)

	facts := factsOf(t, files)
	head, ok := bundles.Head(facts)

	require.True(t, ok)
	assert.Equal(t, "oak.v1.10.0", head.Name)
	assert.Equal(t, "oak.v1.9.0", head.Replaces)
	assert.Equal(t, []string{"OwnNamespace"}, head.InstallModes)
	assert.Equal(t, []string{"stable"}, head.Annotations.Channels)
	assert.Equal(t, 5, head.Annotations.Origin.Line(bundles.AnnotationField(bundles.PackageKey)))
	assert.Equal(t,
		[]string{"readinessProbe", "resources.requests.memory", "resources.limits.memory"},
		head.Workload.Containers[0].Lacks)

	rule := head.Workload.Permissions[0]
	assert.True(t, rule.ClusterWide)
	assert.True(t, rule.Named)
	assert.Equal(t, 39, head.CSV.Line(rule.Field))

	assert.Nil(t, facts[0].Workload)
}

func TestFactsChangeOnlyWithWhatRulesRead(t *testing.T) {
	factsAsJSON := func(files Files) string {
		data, err := json.Marshal(factsOf(t, files))
		require.NoError(t, err)
		return string(data)
	}
	files := twoReleases()
	original := factsAsJSON(files)

	longerDescription := files.Edit(t, headCSV, "Looks after widgets.", "|\n    Two\n    lines.")
	assert.Equal(t, original, factsAsJSON(longerDescription))

	withCRLF := strings.ReplaceAll(files[headCSV], "\n", "\r\n")
	reformatted := files.With(Files{headCSV: "\uFEFF# Licence\n---\n" + withCRLF})
	assert.Equal(t, original, factsAsJSON(reformatted))

	otherInstallModes := files.Edit(t, headCSV, "supported: false", "supported: true")
	assert.NotEqual(t, original, factsAsJSON(otherInstallModes))
}

func TestABrokenHeadIsNotReplacedByAnOlderBundle(t *testing.T) {
	files := twoReleases().Edit(t, headCSV, "spec:\n  version", "spec: [\n  version")

	head, ok := bundles.Head(factsOf(t, files))

	assert.False(t, ok)
	require.Len(t, head.Problems, 1)
	assert.Equal(t, headCSV, head.Problems[0].Path)
}

func TestFlatFactsComeFromExpandedTemplates(t *testing.T) {
	template := strings.Replace(oak("1.0.0", "").CSV(), "false", "{{ everywhere }}", 1)
	snap := Files{"a/bundles/1.0.0/operator.j2": template}.Snapshot(t)
	folders := bundles.Discover(snap, "a").Flat

	withParameter := bundles.Templates(t.Context(), snap, map[string]string{"everywhere": "true"})
	facts := bundles.ReadFlatFacts(snap, folders, withParameter)
	assert.Equal(t, []string{"AllNamespaces", "OwnNamespace"}, facts[0].InstallModes)

	withoutParameter := bundles.Templates(t.Context(), snap, nil)
	problems := bundles.ReadFlatFacts(snap, folders, withoutParameter)[0].Problems
	require.Len(t, problems, 1)
	assert.Equal(t, bundles.RuleTemplate, problems[0].Check)
	assert.Contains(t, problems[0].Message, "everywhere")
}

func TestVersionInName(t *testing.T) {
	versionByName := map[string]string{
		"oak.v1.2.0":       "1.2.0",
		"oak.1.2.0":        "1.2.0",
		"oak-v1.2.0-3":     "1.2.0-3",
		"s3-2.v0.9.2-wide": "0.9.2-wide",
		"oak":              "",
	}
	for name, want := range versionByName {
		assert.Equal(t, want, bundles.VersionInName(name), name)
	}
}

func TestAPanicIsAProblemOfItsOwnBundle(t *testing.T) {
	snap := Files{
		"a/bundles/1.0.0/csv.yaml.j2": "",
		"a/bundles/2.0.0/csv.yaml":    "kind: ClusterServiceVersion\nspec: {version: 2.0.0}\n",
	}.Snapshot(t)
	expand := func(string) ([]byte, error) { panic("index out of range") }

	problems := map[string]string{}
	for _, facts := range bundles.ReadFlatFacts(snap, bundles.Discover(snap, "a").Flat, expand) {
		problems[facts.Folder] = fmt.Sprint(facts.Problems)
	}

	require.Len(t, problems, 2)
	assert.Contains(t, problems["a/bundles/1.0.0"], "a fault in scoper: index out of range")
	assert.NotContains(t, problems["a/bundles/2.0.0"], "a fault in scoper")
}
