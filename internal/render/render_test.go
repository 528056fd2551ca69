package render_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"scoper/internal/addon"
	"scoper/internal/render"
	"scoper/internal/testutil/repotest"
)

func objects(t *testing.T, files repotest.Files, folder, environment string) []unstructured.Unstructured {
	repo := repotest.New(t)
	id := repo.Commit(files)[0]
	snapshot, err := repo.Open().Commit(t.Context(), id)
	require.NoError(t, err)
	return render.SpecOf(addon.NewRepository(snapshot, "addons").Load(folder, environment)).Objects()
}

// Each expected file is what managed-tenants-cli renders for its repository.
func TestEqualsManagedTenantsCLI(t *testing.T) {
	expected, err := filepath.Glob("../../testdata/repos/render/*/expected/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, expected)
	for _, file := range expected {
		root := filepath.Dir(filepath.Dir(file))
		t.Run(filepath.Base(root)+"/"+filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			name := strings.Split(filepath.Base(file), ".")
			rendered := objects(t, repotest.Read(t, root), name[0], name[1])
			got, err := render.JSON(rendered)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(got))
			text := render.YAML(rendered)
			got, err = yaml.YAMLToJSON(text)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(got))
		})
	}
}

// Kubernetes reads YAML 1.1, in which much more than true and 1 is no text.
func FuzzTextStaysText(f *testing.F) {
	for _, value := range []string{
		"", "0123456", "NO", "y", "9090", "1e3", "1_000", "12:30", "Null", "~", "=", "2024-01-01", "<<", "# c", "a #c", "a: b", "a:", "*a", "{{ x }}", " x", "x ",
		"a\nb: c", "a\n\n  b\n", "a\n\n", "\na", "a \nb", "a\n\tb", "a\r\nb", "a\n---\nb", "é\u2028\u0085\ufeff\x7f😀", strings.Repeat("long", 300),
	} {
		f.Add(value, 1.5)
	}
	f.Fuzz(func(t *testing.T, value string, number float64) {
		if !utf8.ValidString(value) || math.IsNaN(number) || math.IsInf(number, 0) {
			value, number = strings.ToValidUTF8(value, "")+".", 1e21
		}
		leaves := []any{value, number, int64(-3), true, nil, []any{}, map[string]any{}, []any{value, []any{value}}, map[string]any{value: value, "next": value}}
		objects := []unstructured.Unstructured{{Object: map[string]any{value: leaves, "text": value}}}
		want, err := render.JSON(objects)
		require.NoError(t, err)
		got, err := yaml.YAMLToJSON(render.YAML(objects))
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(got))
	})
}

func TestOlderFieldsAreHonoured(t *testing.T) {
	const file = "addons/ember/metadata/stage/addon.yaml"
	files := repotest.Demo(t)
	files[file] += "manualInstallPlanApproval: true\npullSecret: c2VjcmV0\nsubscriptionConfig: {env: [{name: A, value: b}]}\n"
	text := render.YAML(objects(t, files, "ember", "stage"))
	for _, want := range []string{"installPlanApproval: Manual", "- addon-pullsecret", `".dockerconfigjson": c2VjcmV0`, "- name: A"} {
		assert.Contains(t, string(text), want)
	}
}

func parse(t *testing.T, text string) []unstructured.Unstructured {
	var o unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte(text), &o.Object))
	return []unstructured.Unstructured{o}
}

func TestDiffShowsOnlyThatASecretChanged(t *testing.T) {
	const set = `{kind: SelectorSyncSet, metadata: {name: s}, spec: {patches: [{kind: Secret, name: p, patch: PASSWORD}], resources: [
	  {kind: Secret, metadata: {name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: PASSWORD}}, stringData: {same: constant, key: PASSWORD}}]}}`
	before, after := parse(t, strings.ReplaceAll(set, "PASSWORD", "old-word")), parse(t, strings.ReplaceAll(set, "PASSWORD", "new-word"))
	diff := render.Diff(before, after)
	assert.Regexp(t, `\+ +key: "\(hidden, changed\)"`, diff)
	assert.Regexp(t, `\+ +patch: "\(hidden, changed\)"`, diff)
	assert.NotRegexp(t, "-word|constant", diff+render.Diff(nil, after)+render.Diff(before, nil))
	assert.Empty(t, render.Diff(before, before))
}

func TestLosses(t *testing.T) {
	set := func(mode, label, resources string) []unstructured.Unstructured {
		return parse(t, "{kind: SelectorSyncSet, metadata: {name: s}, spec: {resourceApplyMode: "+mode+", clusterDeploymentSelector: {matchLabels: {"+label+": x}}, resources: ["+resources+"]}}")
	}
	const space, role = "{kind: Namespace, metadata: {name: space}}", "{apiVersion: rbac/v1, kind: Role, metadata: {name: r}}"
	owner, both := render.Identity{Kind: "SelectorSyncSet", Name: "s"}, role+","+space
	lost := []render.Identity{{Kind: "Namespace", Name: "space"}, {Group: "rbac", Kind: "Role", Name: "r"}}
	synced := set("Sync", "a", both)

	assert.Equal(t, []render.Loss{{Owner: owner, Cause: render.Dropped, Resources: lost[:1]}}, render.Losses(synced, set("Sync", "a", role), nil))
	assert.Equal(t, []render.Loss{{Owner: owner, Cause: render.Removed, Resources: lost}}, render.Losses(synced, nil, nil))
	assert.Equal(t, []render.Loss{{Owner: owner, Cause: render.Deselected, Resources: lost}}, render.Losses(synced, set("Upsert", "b", both), nil),
		"clusters that the selector drops never see Upsert")
	assert.Empty(t, render.Losses(synced, set("Sync", "a", strings.ReplaceAll(both, "v1", "v2")), nil), "a new API version is the same object")
	assert.Empty(t, render.Losses(synced, nil, synced), "it moved to another addon")
	assert.Empty(t, render.Losses(synced, set("Upsert", "a", ""), nil))
	assert.Empty(t, render.Losses(set("Upsert", "a", both), set("Upsert", "b", ""), nil))
}
