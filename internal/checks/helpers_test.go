package checks_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/ocmtest"
)

// The files of testdata/repository.txtar.
const (
	settingsFile = ".scoper.yaml"

	// oak has its bundles in the repository, and two releases.
	oakMetadata      = "addons/oak/metadata/stage/addon.yaml"
	oakExtra         = "addons/oak/metadata/stage/snitch.yaml"
	oakBundlesConfig = "addons/oak/main/config.yaml"
	oldImageset      = "addons/oak/addonimagesets/stage/oak.v1.9.0.yaml"
	newImageset      = "addons/oak/addonimagesets/stage/oak.v1.10.0.yaml"
	oldCSV           = "addons/oak/main/1.9.0/manifests/csv.yaml"
	newCSV           = "addons/oak/main/1.10.0/manifests/csv.yaml"
	newAnnotations   = "addons/oak/main/1.10.0/metadata/annotations.yaml"

	// elm has flat bundles.
	elmMetadata = "addons/elm/metadata/stage/addon.yaml"
	elmCSV      = "addons/elm/bundles/0.2.0/csv.yaml"
	elmTemplate = "addons/elm/bundles/0.2.0/settings.yaml.j2"

	// fir has its bundles in an index image.
	firMetadata = "addons/fir/metadata/stage/addon.yaml"
)

// site is the test repository with its servers. The methods that edit it return a
// copy, which shares the servers.
type site struct {
	files    bundlestest.Files
	registry *ocitest.Registry
	ocm      *ocmtest.Server
	env      map[string]string
	offline  bool
}

// newSite returns a site that passes every rule.
func newSite(t *testing.T) site {
	s := site{
		files:    bundlestest.Files{},
		registry: ocitest.Start(t),
		ocm:      ocmtest.New(t, "addon-trees"),
		env:      map[string]string{ocm.TokenVariable: ocmtest.OfflineToken},
	}

	archive, err := txtar.ParseFile("testdata/repository.txtar")
	require.NoError(t, err)
	servers := strings.NewReplacer("REGISTRY", s.registry.Host, "OCM_SERVER", s.ocm.URL)
	for _, file := range archive.Files {
		s.files[file.Name] = servers.Replace(string(file.Data))
	}

	plainImage := ocitest.Image(t, nil, nil, map[string]string{"test": ""})
	s.registry.Push(t, "harness:1", plainImage)
	s.registry.Push(t, "fir-index:empty", plainImage)
	s.pushIndex(t, "good", embeddedCSV(`[]`))
	s.pushIndex(t, "greedy", embeddedCSV(`[{"rules": [{"apiGroups": ["*"], "resources": ["pods"]}]}]`))
	s.pushIndex(t, "summary", csvSummary)

	s.registry.Reset()
	return s
}

// csvSummary is the bundle property that a newer catalog has in place of the CSV.
const csvSummary = `{"type": "olm.csv.metadata",
	"value": {"installModes": [{"type": "OwnNamespace", "supported": true}]}}`

// embeddedCSV returns a bundle property that holds fir's CSV, with these permissions.
func embeddedCSV(permissions string) string {
	csv := `{
		"kind": "ClusterServiceVersion",
		"metadata": {"name": "fir.v1.0.0"},
		"spec": {
			"version": "1.0.0",
			"installModes": [{"type": "OwnNamespace", "supported": true}],
			"install": {"spec": {"permissions": ` + permissions + `}}
		}
	}`
	encoded := base64.StdEncoding.EncodeToString([]byte(csv))
	return fmt.Sprintf(`{"type": "olm.bundle.object", "value": {"data": %q}}`, encoded)
}

// pushIndex pushes an index image of fir, whose one bundle has this property.
func (s site) pushIndex(t *testing.T, tag, property string) {
	catalog := `{"schema": "olm.package", "name": "fir", "defaultChannel": "stable"}
		{"schema": "olm.channel", "package": "fir", "name": "stable", "entries": [{"name": "fir.v1.0.0"}]}
		{"schema": "olm.bundle", "package": "fir", "name": "fir.v1.0.0", "properties": [` + property + `]}`
	labels := map[string]string{oci.ConfigsLabel: "/configs"}
	files := map[string]string{"configs/catalog.json": catalog}

	s.registry.Push(t, "fir-index:"+tag, ocitest.Image(t, nil, labels, files))
}

// edit replaces text that occurs in a file.
func (s site) edit(t *testing.T, file, old, replacement string) site {
	t.Helper()
	s.files = s.files.Edit(t, file, old, replacement)
	return s
}

// appendLine adds a line to a file, which need not exist.
func (s site) appendLine(file, line string) site {
	s.files = s.files.With(bundlestest.Files{file: s.files[file] + line + "\n"})
	return s
}

// withCheckSetting adds a key under checks, which is the last section of the settings.
func (s site) withCheckSetting(setting string) site {
	return s.appendLine(settingsFile, "  "+setting)
}

// targetsOf returns the check and unique targets of a repository.
func targetsOf(t *testing.T, files *snapshot.Snapshot) []graph.Target {
	settings, err := load.Config(files, "")
	require.NoError(t, err)

	tree := load.NewTree(t.Context(), files, settings, kinds.All())
	finders := tree.FindersWhere(func(kind *graph.Kind) bool {
		return kind.Name == kinds.Check || kind.Name == kinds.Unique
	})
	return tree.Targets(tree.Folders(), finders...)
}

// result is what the check and unique targets found.
type result struct {
	findings finding.List
	// skips maps "TARGET RULE" to the reason.
	skips map[string]string
}

// check performs the check and unique targets of the site.
func (s site) check(t *testing.T) result {
	return s.checkFiles(t, s.files.Snapshot(t))
}

// checkFiles is check for other files than the site's own.
func (s site) checkFiles(t *testing.T, files *snapshot.Snapshot) result {
	options := graph.Options{
		Offline: s.offline,
		Getenv:  func(name string) string { return s.env[name] },
	}
	run := &graph.Run{Options: options}
	work := run.WorkOf(graph.Target{})
	graph.Shared[oci.Client](work).FirstRetry = time.Millisecond
	graph.Shared[ocm.Client](work).FirstRetry = time.Millisecond

	got := result{skips: map[string]string{}}
	for _, each := range targetsOf(t, files) {
		outcome, err := each.Inputs.Perform(t.Context(), work)
		require.NoError(t, err)

		got.findings = append(got.findings, outcome.Findings...)
		for _, skip := range outcome.Skipped {
			got.skips[string(each.ID)+" "+skip.Check] = skip.Reason
		}
	}
	return got
}

// onlyFinding returns the one finding that there must be.
func (r result) onlyFinding(t *testing.T) finding.Finding {
	t.Helper()
	require.Len(t, r.findings, 1, r.findings.String())
	return r.findings[0]
}

// assertOnLineWith checks that a finding is on a line that holds some text.
func (s site) assertOnLineWith(t *testing.T, f finding.Finding, text string) {
	t.Helper()
	lines := strings.Split(s.files[f.Path], "\n")
	assert.Contains(t, lines[f.Line-1], text, f.String())
}
