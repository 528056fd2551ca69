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
	stage    = "addons/oak/metadata/stage/"
	sets     = "addons/oak/addonimagesets/stage/"
	feedFile = "addons/oak/main/config.yaml"
	indexed  = "indexImage: images.example/index:1\n"
	metadata = `id: oak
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

func load(t testing.TB, tail string, more files) *addon.Addon {
	all := files{stage + "addon.yaml": metadata + tail}.With(more)
	return addon.NewRepository(all.Snapshot(t), "addons").Load("oak", "stage")
}

func imageset(version string) string {
	return "name: oak.v" + version + "\nindexImage: images.example/index:" + version + "\nrelatedImages: []\n"
}

func TestTheReleaseInForce(t *testing.T) {
	released := files{
		sets + "oak.v1.9.0.yaml": imageset("1.9.0"), sets + "any-name": imageset("1.10.0"), sets + "oak.v1.10.0-rc.1.yml": imageset("1.10.0-rc.1"),
		sets + "README.md": "a: [", sets + "OWNERS": "approvers: []", sets + ".gitkeep": "",
	}
	for name, c := range map[string]struct {
		pin         string
		more        files
		want, fault string
	}{
		"latest by the name field": {"latest", nil, "1.10.0", ""},
		"pinned":                   {"1.9.0", nil, "1.9.0", ""},
		"none":                     {"null", nil, "", ""},
		"pinned to nothing":        {"1.4.0", nil, "", `no imageset of version "1.4.0"; the newest is 1.10.0`},
		"broken newest":            {"latest", files{sets + "oak.v2.0.0.yaml": "a: ["}, "", "oak.v2.0.0.yaml:1: not valid YAML"},
		"empty newest":             {"latest", files{sets + "oak.v2.0.0.yaml": ""}, "", "oak.v2.0.0.yaml:1: the file is empty"},
		"broken and unversioned":   {"latest", files{sets + "next.yaml": "a: ["}, "", "next.yaml:1: not valid YAML"},
		"broken older":             {"latest", files{sets + "oak.v1.0.0.yaml": "a: ["}, "1.10.0", "oak.v1.0.0.yaml:1: not valid YAML"},
		"two of one version":       {"latest", files{sets + "copy.yaml": imageset("1.10.0")}, "", "any-name has version 1.10.0 too"},
	} {
		t.Run(name, func(t *testing.T) {
			a := load(t, "addonImageSetVersion: "+c.pin, released.With(c.more))
			assert.Equal(t, c.want, strings.TrimPrefix(a.IndexImage(), "images.example/index:"))
			assert.Len(t, a.AllFindings(), min(len(c.fault), 1), a.AllFindings().String())
			assert.Contains(t, a.AllFindings().String(), c.fault)
		})
	}
}

func TestLegacyIsTheLastCatalogSource(t *testing.T) {
	bundles, channels := files{"addons/oak/bundles/1.0.0/csv.yaml": ""}, "channels: [{name: stable, currentCSV: oak.v1.0.0}]\n"
	legacy := load(t, channels, bundles)
	assert.True(t, legacy.Legacy)
	assert.Empty(t, legacy.AllFindings())
	for _, source := range []string{indexed, "addonImageSetVersion:\n"} {
		a := load(t, channels+source, bundles)
		assert.False(t, a.Legacy)
		assert.Contains(t, a.AllFindings().String(), "warning: channels is deprecated")
	}
}

func TestOlderFieldsAreHonouredAndWarn(t *testing.T) {
	a := load(t, indexed+"pullSecret: c2VjcmV0\nmanualInstallPlanApproval: true\nsubscriptionConfig: {env: [{name: PORT, value: '9090'}]}", nil)
	assert.Len(t, a.AllFindings(), 3)
	assert.False(t, a.AllFindings().Failed())
	assert.Equal(t, []addon.EnvVar{{Name: "PORT", Value: "9090"}}, a.Metadata.Env())
	assert.NotContains(t, a.AllFindings().String(), "c2VjcmV0")
}

func TestValid(t *testing.T) {
	a := load(t, indexed+"config: {env: [{name: A, value: a}, {name: B, value: 1}]}\npagerduty: none\nserviceAccount: old", nil)
	for field, want := range map[string]bool{
		"config": false, "config.env[1].value": false, "pagerduty.secretName": false, "config.env[0]": true, "id": true, "serviceAccount": true,
	} {
		assert.Equal(t, want, a.Valid(field), field)
	}
	assert.False(t, load(t, "a: [", nil).Valid("id"))
}

func TestExtraResources(t *testing.T) {
	a := load(t, indexed+"extraResources: [two.yaml, ../shared.j2]", files{
		stage + "two.yaml":              "---\nkind: A\n---\n---\nkind: B\n",
		"addons/oak/metadata/shared.j2": "{% include 'kind' %}",
		stage + "kind":                  "kind: {{ ADDON.metadata.name }}",
	})
	require.Empty(t, a.AllFindings())
	assert.Equal(t, []addon.Resource{{Object: map[string]any{"kind": "A"}, Line: 2}, {Object: map[string]any{"kind": "B"}, Line: 5}}, a.Extras[0].Objects)
	assert.Equal(t, "Oak", a.Extras[1].Objects[0].Object["kind"])
	assert.Equal(t, []string{stage + "kind"}, a.Extras[1].Included)

	for name, want := range map[string]string{
		"../../../ash/x": "addon.yaml:20: \"../../../ash/x\" is outside addons/oak",
		"''":             "addon.yaml:20: extraResources[0] is empty",
		"list.yaml":      "list.yaml:1: this document is not a Kubernetes object",
		"broken.j2":      "broken.j2:2: once expanded: not valid YAML",
	} {
		a := load(t, indexed+"extraResources: ["+name+"]", files{stage + "list.yaml": "- a", stage + "broken.j2": "a: 1\nb: {{ 'x: y' }}"})
		require.Len(t, a.AllFindings(), 1, name)
		assert.Contains(t, a.AllFindings().String(), want)
	}
}

func TestRequires(t *testing.T) {
	needs := func(id, enabled string) string {
		return "\n  - {id: r, resource: addon, enabled: " + enabled + ", data: {id: " + id + ", custom: 1}}"
	}
	a := load(t, "addonImageSetVersion: latest\naddOnRequirements:"+needs("ash", "true")+needs("yew", "false"), files{
		sets + "old.yaml": imageset("1.0.0") + "addOnRequirements:" + needs("fir", "true"),
		sets + "new.yaml": imageset("2.0.0") + "addOnRequirements:" + needs("elm", "true") + needs("ash", "true"),
	})
	require.Empty(t, a.AllFindings())
	assert.Equal(t, []string{"ash", "elm"}, a.Requires())
}

func TestFeed(t *testing.T) {
	feed := func(text string) *addon.Feed {
		return addon.NewRepository(files{feedFile: text}.Snapshot(t), "addons").Feed("oak")
	}
	for _, text := range []string{"addons: [{name: oak, environments: [stage]}]", "environments: [stage]"} {
		f := feed(text)
		assert.Empty(t, f.Problems)
		assert.Equal(t, []addon.Served{{Name: "oak", Environments: []string{"stage"}}}, f.Addons)
	}
	assert.Contains(t, feed("addons: []").Findings().String(), "addons must not be empty")
	assert.Contains(t, feed("environments: []\nocm:\n  addOnRequirements: [{id: a, resource: cluster, enabled: true, data: {nodes: 1}}]").Findings().String(),
		"config.yaml:3: unknown field ocm.addOnRequirements[0].data.nodes")
}

func TestALinkThatLeavesTheRepositoryIsAFinding(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	files{"addon.yaml": metadata + indexed}.Write(t, outside)
	require.NoError(t, os.MkdirAll(filepath.Join(root, stage), 0o755))
	require.NoError(t, os.Symlink(filepath.Join(outside, "addon.yaml"), filepath.Join(root, stage, "addon.yaml")))
	repository := addon.NewRepository(bundlestest.Open(t, root), "addons")
	require.Equal(t, []string{"stage"}, repository.Environments("oak"))
	a := repository.Load("oak", "stage")
	assert.Empty(t, a.Metadata.ID)
	assert.Regexp(t, `^`+stage+`addon.yaml:1: cannot be read: .*\[unreadable\]$`, a.AllFindings().String())
}

func TestOnlyValuesReachJSON(t *testing.T) {
	encode := func(text string) string {
		data, err := json.Marshal(load(t, "", files{stage + "addon.yaml": text}))
		require.NoError(t, err)
		return string(data)
	}
	faulty := metadata + indexed + "colour: red\n"
	assert.Equal(t, encode(faulty), encode("# a note\n\n"+strings.Replace(faulty, "aWNvbg==", "|\n  aWNv\n  bg==", 1)))
	assert.NotEqual(t, encode("a: ["), encode("b: ["), "any edit of a broken file is a change")
}

func FuzzLoad(f *testing.F) {
	f.Add("addonImageSetVersion: latest\nextraResources: [x]", imageset("1.0.0"), "kind: {{ ADDON.metadata.id }}")
	f.Add("addOnRequirements: [{resource: machine_pool, data: {taints: [1]}}]\nmonitoringStack: {resources: 1}", "- a", "")
	f.Fuzz(func(t *testing.T, tail, set, extra string) {
		a := load(t, tail, files{sets + "a.yaml": set, stage + "x": extra})
		_, err := json.Marshal(a)
		require.NoError(t, err)
		if a.Metadata.ImagesetPin.Text != "" && a.IndexImage() == "" {
			require.True(t, a.AllFindings().Failed(), "a catalog never goes missing in silence")
		}
		for _, f := range a.AllFindings() {
			require.Positive(t, f.Line)
			require.True(t, strings.HasPrefix(f.Path, "addons/oak"), f.Path)
		}
	})
}
