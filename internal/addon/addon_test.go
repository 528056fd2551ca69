package addon_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/testutil/bundlestest"
)

const (
	metadataDir  = "addons/oak/metadata/stage/"
	imagesetsDir = "addons/oak/addonimagesets/stage/"
	feedFile     = "addons/oak/main/config.yaml"

	indexImageLine = "indexImage: images.example/index:1\n"

	// baseMetadata is an addon.yaml that lacks only a catalog.
	baseMetadata = `id: oak
name: Oak
description: A tree.
icon: aWNvbg==
label: api.openshift.com/addon-oak
enabled: true
addonOwner: Trees <trees@example.com>
quayRepo: images.example/oak
testHarness: images.example/harness
ocmQuotaName: addon-oak
ocmQuotaCost: 1
installMode: OwnNamespace
targetNamespace: oak
namespaces: [oak]
namespaceLabels: {}
namespaceAnnotations: {}
operatorName: oak
defaultChannel: stable
`
)

type files = bundlestest.Files

// load loads the addon oak in stage, whose addon.yaml is baseMetadata followed by
// moreMetadata. moreFiles adds or replaces files.
func load(t testing.TB, moreMetadata string, moreFiles files) *addon.Addon {
	all := files{metadataDir + "addon.yaml": baseMetadata + moreMetadata}.With(moreFiles)
	return addon.NewRepository(t.Context(), all.Snapshot(t), "addons").Load("oak", "stage")
}

// imageset returns a valid imageset whose index image has the version as its tag.
func imageset(version string) string {
	return "name: oak.v" + version + "\n" +
		"indexImage: images.example/index:" + version + "\n" +
		"relatedImages: []\n"
}

func TestThePinChoosesTheRelease(t *testing.T) {
	released := files{
		imagesetsDir + "oak.v1.9.0.yaml":      imageset("1.9.0"),
		imagesetsDir + "any-name":             imageset("1.10.0"),
		imagesetsDir + "oak.v1.10.0-rc.1.yml": imageset("1.10.0-rc.1"),
		imagesetsDir + "README.md":            "a: [",
		imagesetsDir + "OWNERS":               "approvers: []",
		imagesetsDir + ".gitkeep":             "",
	}
	tests := []struct {
		name        string
		pin         string
		moreFiles   files
		wantVersion string
		wantFinding string
	}{
		{
			name:        "latest by the name field",
			pin:         "latest",
			wantVersion: "1.10.0",
		},
		{
			name:        "pinned",
			pin:         "1.9.0",
			wantVersion: "1.9.0",
		},
		{
			name: "none",
			pin:  "null",
		},
		{
			name:        "pinned to nothing",
			pin:         "1.4.0",
			wantFinding: `no imageset of version "1.4.0"; the newest is 1.10.0`,
		},
		{
			name:        "broken newest",
			pin:         "latest",
			moreFiles:   files{imagesetsDir + "oak.v2.0.0.yaml": "a: ["},
			wantFinding: "oak.v2.0.0.yaml:1: not valid YAML",
		},
		{
			name:        "empty newest",
			pin:         "latest",
			moreFiles:   files{imagesetsDir + "oak.v2.0.0.yaml": ""},
			wantFinding: "oak.v2.0.0.yaml:1: the file is empty",
		},
		{
			name:        "broken and unversioned",
			pin:         "latest",
			moreFiles:   files{imagesetsDir + "next.yaml": "a: ["},
			wantFinding: "next.yaml:1: not valid YAML",
		},
		{
			name:        "broken older",
			pin:         "latest",
			moreFiles:   files{imagesetsDir + "oak.v1.0.0.yaml": "a: ["},
			wantVersion: "1.10.0",
			wantFinding: "oak.v1.0.0.yaml:1: not valid YAML",
		},
		{
			name:        "two of one version",
			pin:         "latest",
			moreFiles:   files{imagesetsDir + "copy.yaml": imageset("1.10.0")},
			wantFinding: "any-name has version 1.10.0 too",
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			a := load(t, "addonImageSetVersion: "+test.pin, released.With(test.moreFiles))

			assert.Equal(t, test.wantVersion, strings.TrimPrefix(a.IndexImage(), "images.example/index:"))

			findings := a.AllFindings()
			if test.wantFinding == "" {
				assert.Empty(t, findings)
				return
			}
			assert.Len(t, findings, 1, findings.String())
			assert.Contains(t, findings.String(), test.wantFinding)
		})
	}
}

func TestFlatIsTheLastCatalogSource(t *testing.T) {
	const channels = "channels: [{name: stable, currentCSV: oak.v1.0.0}]\n"
	bundles := files{"addons/oak/bundles/1.0.0/csv.yaml": ""}

	flat := load(t, channels, bundles)
	assert.True(t, flat.HasFlatBundles)
	assert.Empty(t, flat.AllFindings())

	for _, source := range []string{indexImageLine, "addonImageSetVersion:\n"} {
		a := load(t, channels+source, bundles)
		assert.False(t, a.HasFlatBundles)
		assert.Contains(t, a.AllFindings().String(), "warning: channels is deprecated")
	}
}

func TestDeprecatedFieldsWorkAndWarn(t *testing.T) {
	const deprecated = "pullSecret: c2VjcmV0\n" +
		"manualInstallPlanApproval: true\n" +
		"subscriptionConfig: {env: [{name: PORT, value: '9090'}]}"

	a := load(t, indexImageLine+deprecated, nil)

	assert.Len(t, a.AllFindings(), 3)
	assert.False(t, a.AllFindings().Failed())
	assert.Equal(t, []addon.EnvVar{{Name: "PORT", Value: "9090"}}, a.Metadata.Env())
	assert.NotContains(t, a.AllFindings().String(), "c2VjcmV0")
}

func TestValid(t *testing.T) {
	const fields = "config: {env: [{name: A, value: a}, {name: B, value: 1}]}\n" +
		"pagerduty: none\n" +
		"serviceAccount: old"
	wantValid := map[string]bool{
		"config":               false,
		"config.env[1].value":  false,
		"pagerduty.secretName": false,
		"config.env[0]":        true,
		"id":                   true,
		"serviceAccount":       true,
	}

	a := load(t, indexImageLine+fields, nil)
	for field, want := range wantValid {
		assert.Equal(t, want, a.Valid(field), field)
	}

	unparsed := load(t, "a: [", nil)
	assert.False(t, unparsed.Valid("id"))
}

func TestExtraResources(t *testing.T) {
	a := load(t, indexImageLine+"extraResources: [two.yaml, ../shared.j2]", files{
		metadataDir + "two.yaml":        "---\nkind: A\n---\n---\nkind: B\n",
		"addons/oak/metadata/shared.j2": "{% include 'kind' %}",
		metadataDir + "kind":            "kind: {{ ADDON.metadata.name }}",
	})

	require.Empty(t, a.AllFindings())
	wantObjects := []addon.Resource{
		{Object: map[string]any{"kind": "A"}, Line: 2},
		{Object: map[string]any{"kind": "B"}, Line: 5},
	}
	assert.Equal(t, wantObjects, a.Extras[0].Objects)
	assert.Equal(t, "Oak", a.Extras[1].Objects[0].Object["kind"])
	assert.Equal(t, []string{metadataDir + "kind"}, a.Extras[1].Included)
}

func TestInvalidExtraResources(t *testing.T) {
	templates := files{
		metadataDir + "list.yaml": "- a",
		metadataDir + "broken.j2": "a: 1\nb: {{ 'x: y' }}",
	}
	tests := []struct {
		item        string
		wantFinding string
	}{
		{item: "../../../ash/x", wantFinding: `addon.yaml:20: "../../../ash/x" is outside addons/oak`},
		{item: "''", wantFinding: "addon.yaml:20: extraResources[0] is empty"},
		{item: "list.yaml", wantFinding: "list.yaml:1: this document is not a Kubernetes object"},
		{item: "broken.j2", wantFinding: "broken.j2:2: once expanded: not valid YAML"},
	}

	for _, test := range tests {
		a := load(t, indexImageLine+"extraResources: ["+test.item+"]", templates)

		require.Len(t, a.AllFindings(), 1, test.item)
		assert.Contains(t, a.AllFindings().String(), test.wantFinding)
	}
}

func TestRequires(t *testing.T) {
	const key = "addOnRequirements:"
	item := func(id, enabled string) string {
		return "\n  - {id: r, resource: addon, enabled: " + enabled + ", data: {id: " + id + ", custom: 1}}"
	}

	a := load(t, "addonImageSetVersion: latest\n"+key+item("ash", "true")+item("yew", "false"), files{
		imagesetsDir + "old.yaml": imageset("1.0.0") + key + item("fir", "true"),
		imagesetsDir + "new.yaml": imageset("2.0.0") + key + item("elm", "true") + item("ash", "true"),
	})

	require.Empty(t, a.AllFindings())
	assert.Equal(t, []string{"ash", "elm"}, a.Requires())
}

func TestFeed(t *testing.T) {
	loadFeed := func(text string) *addon.Feed {
		return addon.NewRepository(t.Context(), files{feedFile: text}.Snapshot(t), "addons").Feed("oak")
	}

	const currentForm = "addons: [{name: oak, environments: [stage]}]"
	const oldestForm = "environments: [stage]"
	for _, text := range []string{currentForm, oldestForm} {
		feed := loadFeed(text)
		assert.Empty(t, feed.Problems)
		assert.Equal(t, []addon.ServedAddon{{Name: "oak", Environments: []string{"stage"}}}, feed.Addons)
	}

	empty := loadFeed("addons: []")
	assert.Contains(t, empty.Findings().String(), "addons must not be empty")

	unknownData := loadFeed("environments: []\n" +
		"ocm:\n" +
		"  addOnRequirements: [{id: a, resource: cluster, enabled: true, data: {nodes: 1}}]")
	assert.Contains(t, unknownData.Findings().String(),
		"config.yaml:3: unknown field ocm.addOnRequirements[0].data.nodes")
}

func TestALinkThatLeavesTheRepositoryIsAFinding(t *testing.T) {
	outside := t.TempDir()
	files{"addon.yaml": baseMetadata + indexImageLine}.Write(t, outside)

	root := t.TempDir()
	dir := filepath.Join(root, metadataDir)
	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, os.Symlink(filepath.Join(outside, "addon.yaml"), filepath.Join(dir, "addon.yaml")))

	repository := addon.NewRepository(t.Context(), bundlestest.Open(t, root), "addons")
	require.Equal(t, []string{"stage"}, repository.Environments("oak"))
	a := repository.Load("oak", "stage")

	assert.Empty(t, a.Metadata.ID)
	assert.Regexp(t, `^`+metadataDir+`addon.yaml:1: cannot be read: .*\[unreadable\]$`, a.AllFindings().String())
}

func TestOnlyValuesReachJSON(t *testing.T) {
	toJSON := func(addonYAML string) string {
		data, err := json.Marshal(load(t, "", files{metadataDir + "addon.yaml": addonYAML}))
		require.NoError(t, err)
		return string(data)
	}

	// The unknown field gives a finding, whose line must not reach JSON either.
	original := baseMetadata + indexImageLine + "colour: red\n"
	reformatted := "# a note\n\n" + strings.Replace(original, "aWNvbg==", "|\n  aWNv\n  bg==", 1)

	assert.Equal(t, toJSON(original), toJSON(reformatted))
	assert.NotEqual(t, toJSON("a: ["), toJSON("b: ["), "any edit of a broken file is a change")
}

func FuzzLoad(f *testing.F) {
	f.Add("addonImageSetVersion: latest\nextraResources: [x]", imageset("1.0.0"), "kind: {{ ADDON.metadata.id }}")
	f.Add("addOnRequirements: [{resource: machine_pool, data: {taints: [1]}}]\nmonitoringStack: {resources: 1}",
		"- a", "")

	f.Fuzz(func(t *testing.T, moreMetadata, imagesetText, extraText string) {
		a := load(t, moreMetadata, files{
			imagesetsDir + "a.yaml": imagesetText,
			metadataDir + "x":       extraText,
		})

		_, err := json.Marshal(a)
		require.NoError(t, err)

		pinChoseNothing := a.Metadata.ImagesetPin.Text != "" && a.IndexImage() == ""
		if pinChoseNothing {
			require.True(t, a.AllFindings().Failed(), "a missing catalog is always reported")
		}

		for _, finding := range a.AllFindings() {
			require.Positive(t, finding.Line)
			require.True(t, strings.HasPrefix(finding.Path, "addons/oak"), finding.Path)
		}
	})
}
