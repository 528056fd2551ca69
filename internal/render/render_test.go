package render_test

import (
	"fmt"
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

// renderAddon commits the files, and returns the render of one addon among them.
func renderAddon(t testing.TB, files repotest.Files, folder, environment string) []unstructured.Unstructured {
	repo := repotest.New(t)
	commit := repo.Commit(files)[0]
	snapshot, err := repo.Open().Commit(t.Context(), commit)
	require.NoError(t, err)

	loaded := addon.NewRepository(t.Context(), snapshot, "addons").Load(folder, environment)
	return render.SpecOf(loaded).Objects()
}

// parseRender returns a render of the one object that text holds.
func parseRender(t *testing.T, text string) []unstructured.Unstructured {
	var object unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte(text), &object.Object))
	return []unstructured.Unstructured{object}
}

// Each file expected/<folder>.<environment>.json is what managed-tenants-cli renders for
// the repository that holds it.
func TestEqualsManagedTenantsCLI(t *testing.T) {
	expectedFiles, err := filepath.Glob("../../testdata/repos/render/*/expected/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, expectedFiles)

	for _, file := range expectedFiles {
		root := filepath.Dir(filepath.Dir(file))
		name := filepath.Base(file)

		t.Run(filepath.Base(root)+"/"+name, func(t *testing.T) {
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			folder, environment, _ := strings.Cut(strings.TrimSuffix(name, ".json"), ".")

			objects := renderAddon(t, repotest.Read(t, root), folder, environment)

			asJSON, err := render.JSON(objects)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(asJSON))

			fromYAML, err := yaml.YAMLToJSON(render.YAML(objects))
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(fromYAML))
		})
	}
}

// trickyTexts are texts that change their value or their type if YAML is written carelessly.
var trickyTexts = []string{
	// Other types.
	"", "0123456", "NO", "y", "9090", "1e3", "1_000", "12:30", "Null", "~", "=", "2024-01-01", "<<",
	// YAML's own syntax.
	"# c", "a #c", "a: b", "a:", "*a", "{{ x }}", " x", "x ",
	// Several lines.
	"a\nb: c", "a\n\n  b\n", "a\n\n", "\na", "a \nb", "a\n\tb", "a\r\nb", "a\n---\nb",
	// Characters that need escapes, and a key that is too long for the simple form.
	"é\u2028\u0085\ufeff\x7f😀", strings.Repeat("long", 300),
}

// Kubernetes reads YAML 1.1, in which many unquoted words besides true and 1 are not text.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range trickyTexts {
		f.Add(text, 1.5)
	}

	f.Fuzz(func(t *testing.T, text string, number float64) {
		fitsJSON := utf8.ValidString(text) && !math.IsNaN(number) && !math.IsInf(number, 0)
		if !fitsJSON {
			text = strings.ToValidUTF8(text, "") + "."
			number = 1e21
		}

		values := []any{
			text, number, int64(-3), true, nil,
			[]any{},
			map[string]any{},
			[]any{text, []any{text}},
			map[string]any{text: text, "next": text},
		}
		objects := []unstructured.Unstructured{{Object: map[string]any{text: values, "text": text}}}
		want, err := render.JSON(objects)
		require.NoError(t, err)

		got, err := yaml.YAMLToJSON(render.YAML(objects))

		require.NoError(t, err)
		require.JSONEq(t, string(want), string(got))
	})
}

func TestOlderFieldsAreHonoured(t *testing.T) {
	files := repotest.Demo(t)
	files["addons/ember/metadata/stage/addon.yaml"] += `manualInstallPlanApproval: true
pullSecret: c2VjcmV0
subscriptionConfig: {env: [{name: A, value: b}]}
`

	text := string(render.YAML(renderAddon(t, files, "ember", "stage")))

	assert.Contains(t, text, "installPlanApproval: Manual")
	assert.Contains(t, text, "- addon-pullsecret")
	assert.Contains(t, text, `".dockerconfigjson": c2VjcmV0`)
	assert.Contains(t, text, "- name: A")
}

func TestDiffShowsOnlyThatASecretChanged(t *testing.T) {
	const syncSet = `
kind: SelectorSyncSet
metadata: {name: s}
spec:
  patches:
    - {kind: Secret, name: p, patch: PASSWORD}
  resources:
    - kind: Secret
      metadata:
        name: a
        annotations: {kubectl.kubernetes.io/last-applied-configuration: PASSWORD}
      stringData: {same: constant, key: PASSWORD}
`
	before := parseRender(t, strings.ReplaceAll(syncSet, "PASSWORD", "old-word"))
	after := parseRender(t, strings.ReplaceAll(syncSet, "PASSWORD", "new-word"))

	changed := render.Diff(before, after)
	added := render.Diff(nil, after)
	removed := render.Diff(before, nil)

	assert.Regexp(t, `\+ +key: "\(hidden, changed\)"`, changed)
	assert.Regexp(t, `\+ +patch: "\(hidden, changed\)"`, changed)
	assert.NotRegexp(t, "-word|constant", changed+added+removed)
	assert.Empty(t, render.Diff(before, before))
}

func TestLosses(t *testing.T) {
	syncSet := func(mode, label string, resources ...string) []unstructured.Unstructured {
		return parseRender(t, fmt.Sprintf(`
kind: SelectorSyncSet
metadata: {name: s}
spec:
  resourceApplyMode: %s
  clusterDeploymentSelector: {matchLabels: {%s: x}}
  resources: [%s]
`, mode, label, strings.Join(resources, ",")))
	}

	const (
		namespace = "{kind: Namespace, metadata: {name: space}}"
		role      = "{apiVersion: rbac/v1, kind: Role, metadata: {name: r}}"
		roleV2    = "{apiVersion: rbac/v2, kind: Role, metadata: {name: r}}"
	)
	owner := render.Identity{Kind: "SelectorSyncSet", Name: "s"}
	onlyNamespace := []render.Identity{{Kind: "Namespace", Name: "space"}}
	namespaceAndRole := []render.Identity{
		{Kind: "Namespace", Name: "space"},
		{Group: "rbac", Kind: "Role", Name: "r"},
	}
	synced := syncSet("Sync", "a", role, namespace)

	tests := []struct {
		name      string
		before    []unstructured.Unstructured
		after     []unstructured.Unstructured
		elsewhere []unstructured.Unstructured
		want      []render.Loss
	}{
		{
			name:   "a resource leaves the set",
			before: synced,
			after:  syncSet("Sync", "a", role),
			want:   []render.Loss{{Owner: owner, Cause: render.Dropped, Resources: onlyNamespace}},
		},
		{
			name:   "the set is removed",
			before: synced,
			want:   []render.Loss{{Owner: owner, Cause: render.Removed, Resources: namespaceAndRole}},
		},
		{
			name:   "clusters that the selector drops never see Upsert",
			before: synced,
			after:  syncSet("Upsert", "b", role, namespace),
			want:   []render.Loss{{Owner: owner, Cause: render.Deselected, Resources: namespaceAndRole}},
		},
		{
			name:   "a new API version is the same object",
			before: synced,
			after:  syncSet("Sync", "a", roleV2, namespace),
		},
		{
			name:      "the set moved to another addon",
			before:    synced,
			elsewhere: synced,
		},
		{
			name:   "a change to Upsert deletes nothing",
			before: synced,
			after:  syncSet("Upsert", "a"),
		},
		{
			name:   "a set in Upsert mode has nothing to lose",
			before: syncSet("Upsert", "a", role, namespace),
			after:  syncSet("Upsert", "b"),
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			elsewhere := render.ByIdentity{}
			elsewhere.Add(test.elsewhere)

			losses := render.Losses(test.before, test.after, func() render.ByIdentity { return elsewhere })
			assert.Equal(t, test.want, losses)
		})
	}
}
