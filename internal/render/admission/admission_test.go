package admission_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/render"
	"scoper/internal/render/admission"
	"scoper/internal/testutil/admissiontest"
)

func parse(manifest string) unstructured.Unstructured {
	return admissiontest.Manifest(manifest).Object("oak")
}

// set returns a SelectorSyncSet whose spec has these fields, and a selector if they have none.
func set(fields string) unstructured.Unstructured {
	if !strings.Contains(fields, "clusterDeploymentSelector") {
		fields = "clusterDeploymentSelector: {matchLabels: {a: b}}, " + fields
	}
	return parse("apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: s}, spec: {" + fields + "}")
}

// paths joins the places of an object's problems.
func paths(object unstructured.Unstructured) string {
	var found []string
	for _, problem := range admission.Validate(object) {
		found = append(found, problem.Path())
	}
	return strings.Join(found, " ")
}

func TestEachMistakeGivesOneProblem(t *testing.T) {
	for _, test := range admissiontest.Cases() {
		object := test.Manifest.Object("oak")

		assert.Equal(t, test.Field, paths(object), "%.400s", test.Manifest)
		assert.True(t, assert.ObjectsAreEqual(test.Manifest.Object("oak"), object), "changed: %.400s", test.Manifest)
	}
}

func TestImmutable(t *testing.T) {
	for _, test := range admissiontest.Updates() {
		before := test.Before.Object("oak")
		after := test.After.Object("oak")

		assert.Empty(t, paths(before), test.Before)
		assert.Empty(t, paths(after), test.After)
		assert.Empty(t, admission.Immutable(before, before), test.Before)
		assert.Equal(t, test.Field, strings.Join(admission.Immutable(before, after), " "), "%s\nto %s", test.Before, test.After)
	}
}

func TestImmutableComparesOnlyWhatDecodesAsOneKind(t *testing.T) {
	frozen := parse("apiVersion: v1, kind: Secret, immutable: true, type: a, data: {a: YQ==}")

	assert.Equal(t, []string{"data", "immutable", "type"}, admission.Immutable(frozen, parse("apiVersion: v1, kind: Secret")))
	assert.Empty(t, admission.Immutable(frozen, parse("apiVersion: v1, kind: ConfigMap")))
	assert.Empty(t, admission.Immutable(frozen, parse("apiVersion: v1, kind: Secret, data: 1")))
}

func TestSets(t *testing.T) {
	const (
		valid    = "{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
		invalid  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: A}}"
		exported = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: b, resourceVersion: '1'}}"
		selector = "spec.clusterDeploymentSelector"
	)
	large := "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '" + strings.Repeat(`"`, 130<<10) + "'}}"
	nested := "{apiVersion: hive.openshift.io/v1, kind: SyncSet, metadata: {name: a}, spec: {resources: [" + invalid + "]}}"

	tests := []struct {
		spec string
		want string
	}{
		{spec: ""},
		{spec: "resources: [" + valid + ", " + invalid + "]", want: "spec.resources[1].metadata.namespace"},
		{spec: "resources: [" + nested + "]", want: "spec.resources[0].spec.resources[0].metadata.namespace"},
		{spec: "resources: [text]", want: "spec.resources[0].apiVersion spec.resources[0].kind"},
		{spec: "resources: [{apiVersion: v1, kind: List, items: [" + valid + "]}]"},
		{spec: "resources: [{apiVersion: user.openshift.io/v1, kind: User, metadata: {name: 'A:b'}, spec: 1}]"},
		{spec: "resources: [" + invalid + "], enableResourceTemplates: true"},

		{spec: "resources: [" + large + "]", want: "spec.resources[0]"},
		{spec: "resources: [" + large + "], applyBehavior: CreateOrUpdate"},
		{
			spec: "resources: [" + exported + "], applyBehavior: Apply",
			want: "spec.resources[0].metadata.resourceVersion spec.resources[0].metadata.uid",
		},
		{spec: "resources: [" + exported + "], applyBehavior: CreateOnly"},

		{spec: "clusterDeploymentSelector: {matchLabels: {a: 'true'}}"},
		{spec: "clusterDeploymentSelector: {matchLabels: {a: true}}", want: selector + ".matchLabels.a"},
		{spec: "clusterDeploymentSelector: {matchLabels: {a/b/c: d}}", want: selector + ".matchLabels[a/b/c]"},
		{spec: "clusterDeploymentSelector: {matchLabel: {a: b}}, enableResourceTemplates: true", want: selector},
		{spec: "clusterDeploymentSelector: [a]", want: selector},
		{spec: "clusterDeploymentSelector: {matchLabels: {a: null}}", want: selector + ".matchLabels[a]"},
		{spec: "clusterDeploymentSelector: {matchLabels: {a: ''}}"},
		{spec: "clusterDeploymentSelector: {matchExpressions: [{key: a, operator: Exists}]}"},
		{
			spec: "clusterDeploymentSelector: {matchExpressions: [{key: a, operator: In, values: b}]}",
			want: selector + ".matchExpressions[0].values",
		},
		{
			spec: "clusterDeploymentSelector: {matchExpressions: [null]}",
			want: selector + ".matchExpressions[0].key " + selector + ".matchExpressions[0].operator",
		},
	}
	for _, test := range tests {
		assert.Equal(t, test.want, paths(set(test.spec)), "%.200s", test.spec)
	}
}

func TestAnEmptySelectorIsRefusedInEveryForm(t *testing.T) {
	kinds := []string{"SelectorSyncSet", "SelectorSyncIdentityProvider", "DeadmansSnitchIntegration", "PagerDutyIntegration"}
	specs := []string{
		"null",
		"{}",
		"{clusterDeploymentSelecter: {matchLabels: {a: b}}}",
		"{clusterDeploymentSelector: null}",
		"{clusterDeploymentSelector: {}}",
		"{clusterDeploymentSelector: {matchLabels: null}}",
		"{clusterDeploymentSelector: {matchLabels: {}}}",
		"{clusterDeploymentSelector: {matchExpressions: null}}",
		"{clusterDeploymentSelector: {matchLabels: {}, matchExpressions: []}}",
	}

	for _, kind := range kinds {
		for _, spec := range specs {
			object := parse("apiVersion: hive.openshift.io/v1, kind: " + kind + ", metadata: {name: a}, spec: " + spec)

			assert.Equal(t, admission.ClusterSelectorField, paths(object), "%s %s", kind, spec)
			assert.True(t, admission.SelectsEveryCluster(object), "%s %s", kind, spec)
		}
	}

	const otherKind = "apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: "
	assert.Empty(t, paths(parse(otherKind+"{}")))
	assert.Equal(t, admission.ClusterSelectorField, paths(parse(otherKind+"{clusterDeploymentSelector: {}}")))
}

func TestProblemsAreOrderedAndBrief(t *testing.T) {
	object := parse(fmt.Sprintf(
		"apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {b: %s, a: '-'}}, data: {z z: a}", strings.Repeat("b", 900)))
	want := []string{
		`ConfigMap c: data[z z]: Invalid value: "z z": ` +
			`a valid config key must consist of alphanumeric characters, '-', '_' or '.'`,
		`ConfigMap c: metadata.labels[a]: Invalid value: "-": a valid label must be an empty string or consist of ` +
			`alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character`,
		`ConfigMap c: metadata.labels[b]: Invalid value: "` + strings.Repeat("b", 80) + `...": must be no more than 63 bytes`,
	}

	// Each round walks the maps in another order.
	for range 20 {
		var got []string
		for _, problem := range admission.Validate(object) {
			got = append(got, problem.String())
		}
		require.Equal(t, want, got)
	}
}

func TestNoProblemQuotesASecret(t *testing.T) {
	const value = "987654321"
	encoded := base64.StdEncoding.EncodeToString([]byte(value))

	for _, fields := range []string{
		"data: {a: '" + value + "'}",
		"data: {a: " + value + "}",
		"data: {a: ['" + value + "']}",
		"data: {a: {" + value + ": b}}",
		"data: {a/b: " + encoded + "}",
		"data: '" + value + "'",
		"stringData: {a: " + value + ".5}",
		"stringData: {a: " + strings.Repeat(value, 1<<17) + "x}",
		"type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: " + encoded + "}",
		"type: kubernetes.io/dockercfg, stringData: {.dockercfg: '" + value + "'}",
	} {
		problems := admission.Validate(set("resources: [{apiVersion: v1, kind: Secret, metadata: {name: a}, " + fields + "}]"))

		require.Len(t, problems, 1, "%.100s", fields)
		shown := problems[0].String() + problems[0].Path() + problems[0].Value
		assert.NotContains(t, shown, value)
		assert.NotContains(t, shown, encoded)
	}
}

// Extra resources can hold anything anywhere. Whatever is wrong must be a problem, and no panic.
func TestAnyValueInAnyPlace(t *testing.T) {
	misfits := []any{nil, "", int64(-1), 0.5, []any{nil}, map[string]any{}}

	seen := map[string]bool{}
	for _, test := range admissiontest.Cases() {
		original := test.Manifest.Object("oak")
		object := *original.DeepCopy()

		eachPlace(object.Object, object.GetKind(), func(place string, put func(any)) {
			if seen[place] {
				return
			}
			seen[place] = true

			for _, misfit := range misfits {
				put(runtime.DeepCopyJSONValue(misfit))
				assert.NotPanics(t, func() {
					admission.Validate(object)
					admission.Immutable(original, object)
					admission.Immutable(object, original)
				}, "%v at %s", misfit, place)
			}
		})
	}
}

// eachPlace calls visit with a setter for each value below this one, and then puts that value back.
func eachPlace(value any, place string, visit func(place string, put func(any))) {
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			visit(place+"."+key, func(other any) { value[key] = other })
			value[key] = entry
			eachPlace(entry, place+"."+key, visit)
		}
	case []any:
		for i, item := range value {
			visit(place+"[]", func(other any) { value[i] = other })
			value[i] = item
			eachPlace(item, place+"[]", visit)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	spec := render.Spec{
		Install: render.Install{
			ID:              "oak",
			Label:           "api.openshift.com/addon-oak",
			InstallMode:     "OwnNamespace",
			TargetNamespace: "redhat-oak",
			Namespaces:      []string{"redhat-oak"},
		},
		Release: render.Release{IndexImage: "images.example/oak-index:1"},
	}

	for b.Loop() {
		for _, object := range spec.Objects() {
			require.Empty(b, admission.Validate(object))
		}
	}
}
