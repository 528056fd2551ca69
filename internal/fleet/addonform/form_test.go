package addonform

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/render"
)

const oak = `
id: oak
name: Oak
label: addon-oak
installMode: OwnNamespace
targetNamespace: oak
namespaces: [oak, oak-data]
namespaceLabels: {tier: namespace}
commonLabels: {team: trees, tier: common}
operatorName: oak-operator
defaultChannel: stable
indexImage: example.test/oak:1
pullSecretName: pull
additionalCatalogSources: [{name: extra, image: example.test/extra:1}]
config: {env: [{name: LEVEL, value: "007"}]}
metricsFederation: {portName: https, namespace: oak, matchNames: [up], matchLabels: {app: prometheus}}
`

// legacyOf renders oak, with some keys of addon.yaml replaced.
func legacyOf(t require.TestingT, changes string) hive.SyncSet {
	var spec render.Spec
	require.NoError(t, yaml.Unmarshal([]byte(oak), &spec))
	require.NoError(t, yaml.Unmarshal([]byte(changes), &spec))
	return hive.SyncSet{Unstructured: spec.Objects()[0]}
}

func parse(t require.TestingT, text string) hive.SyncSet {
	var set hive.SyncSet
	require.NoError(t, yaml.Unmarshal([]byte(text), &set.Unstructured))
	return set
}

// edited replaces text in the YAML of oak's legacy set.
func edited(t *testing.T, old, replacement string) hive.SyncSet {
	text, err := yaml.Marshal(legacyOf(t, "").Object)
	require.NoError(t, err)
	require.Contains(t, string(text), old)
	return parse(t, strings.Replace(string(text), old, replacement, 1))
}

func formOf(t *testing.T, legacy hive.SyncSet) hive.SyncSet {
	form, err := Derive("oak", legacy.Unstructured)
	require.NoError(t, err)
	return hive.SyncSet{Unstructured: form.SyncSet}
}

func TestAddonForm(t *testing.T) {
	legacy := legacyOf(t, "")
	secret := parse(t, "{apiVersion: v1, kind: Secret, metadata: {name: pull, namespace: oak}, data: {key: dmFsdWU=}}")
	legacy = legacy.WithResources(append(legacy.Resources(), secret.Unstructured))
	before := legacy.ContentDigest()

	form, err := Derive("oak", legacy.Unstructured)
	require.NoError(t, err)
	got, err := yaml.Marshal(form.SyncSet.Object)
	require.NoError(t, err)
	assert.YAMLEq(t, `
apiVersion: hive.openshift.io/v1
kind: SelectorSyncSet
metadata: {name: addon-oak.operator}
spec:
  clusterDeploymentSelector: {matchLabels: {addon-oak: "true"}}
  resourceApplyMode: Upsert
  resources:
  - apiVersion: addons.managed.openshift.io/v1alpha1
    kind: Addon
    metadata: {name: oak}
    spec:
      displayName: Oak
      resourceAdoptionStrategy: AdoptAll
      commonLabels: {team: trees}
      namespaces:
      - {name: oak, labels: {team: trees, tier: namespace}, annotations: {openshift.io/node-selector: ""}}
      - {name: oak-data, labels: {team: trees, tier: namespace}, annotations: {openshift.io/node-selector: ""}}
      install:
        type: OLMOwnNamespace
        olmOwnNamespace:
          namespace: oak
          catalogSourceImage: example.test/oak:1
          packageName: oak-operator
          channel: stable
          pullSecretName: pull
          config: {env: [{name: LEVEL, value: "007"}]}
          additionalCatalogSources: [{name: extra, image: example.test/extra:1}]
      monitoring:
        federation: {namespace: oak, portName: https, matchNames: [up], matchLabels: {app: prometheus}}
  - {apiVersion: v1, kind: Secret, metadata: {name: pull, namespace: oak}, data: {key: dmFsdWU=}}
`, string(got))
	assert.Equal(t, []string{
		"catalog extra is no longer polled: a new image under the same tag will go unnoticed",
		"tier is left out of the common labels, because a namespace gives it another value",
	}, form.Notes)
	assert.Equal(t, before, legacy.ContentDigest(), "the legacy set is not changed")
}

func TestAddonFormOfAllNamespaces(t *testing.T) {
	spec := specOf(formOf(t, legacyOf(t, "installMode: AllNamespaces")).Resources()[0])
	assert.Equal(t, "OLMAllNamespaces", spec.Install.Type)
	assert.Nil(t, spec.Install.OwnNamespace)
	assert.Equal(t, "oak", spec.Install.AllNamespaces.Namespace)
}

func TestAddonFormRefuses(t *testing.T) {
	for want, legacy := range map[string]hive.SyncSet{
		"no startingCSV":                              legacyOf(t, "startingCSV: oak.v1"),
		"no Subscription addon-oak":                   legacyOf(t, `indexImage: ""`),
		"no OperatorGroup":                            legacyOf(t, "namespaces: []"),
		"handed the addon to OCM":                     legacyOf(t, "syncsetMigration: orphaned and deselected"),
		`environment variable "EMPTY" is empty`:       legacyOf(t, `config: {env: [{name: EMPTY, value: ""}]}`),
		"deletes Namespace redhat-monitoring-oak":     legacyOf(t, "{metricsFederation: null, namespaces: [oak, redhat-monitoring-oak]}"),
		"not SelectorSyncSet addon-oak":               legacyOf(t, "id: elm"),
		"no CatalogSource oak/addon-oak-catalog":      edited(t, "name: addon-oak-catalog\n      namespace: oak", "name: addon-oak-catalog\n      namespace: openshift-marketplace"),
		"cannot keep spec.sourceNamespace":            edited(t, "sourceNamespace: oak", "sourceNamespace: openshift-marketplace"),
		"cannot keep spec.config.env.0.valueFrom.x":   edited(t, `value: "007"`, "valueFrom: {x: z}"),
		"cannot keep spec.targetNamespaces.0":         edited(t, "targetNamespaces:\n      - oak", "targetNamespaces:\n      - other"),
		"cannot keep spec.endpoints.0.interval":       edited(t, "interval: 30s", "interval: 5s"),
		"cannot keep spec.ingress.0 of NetworkPolicy": edited(t, "ingress:\n", "ingress:\n      - {}\n"),
		"cannot keep spec.patches.0.name":             edited(t, "  resources:\n", "  patches: [{name: x}]\n  resources:\n"),
		"cannot keep spec.enableResourceTemplates":    edited(t, "  resources:\n", "  enableResourceTemplates: true\n  resources:\n"),
		"no place for ConfigMap oak/x":                edited(t, "  resources:\n", "  resources:\n  - {apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: oak}}\n"),
		"invalid clusterDeploymentSelector":           edited(t, "matchLabels:\n      addon-oak", "matchLabel:\n      addon-oak"),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Derive("oak", legacy.Unstructured)
			var unsupported *Unsupported
			require.ErrorAs(t, err, &unsupported)
			assert.ErrorContains(t, err, want)
		})
	}
}

// Whatever is added to any mapping of any resource is carried over or refused.
func TestAddonFormLosesNoField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		legacy := legacyOf(t, "")
		var mappings []map[string]any
		var collect func(any)
		collect = func(value any) {
			switch value := value.(type) {
			case map[string]any:
				mappings = append(mappings, value)
				for _, key := range slices.Sorted(maps.Keys(value)) {
					collect(value[key])
				}
			case []any:
				for _, item := range value {
					collect(item)
				}
			}
		}
		collect(legacy.Object["spec"])
		mappings[rapid.IntRange(0, len(mappings)-1).Draw(t, "mapping")]["novel"] = rapid.SampledFrom([]any{"x", int64(0), false, []any{"x"}}).Draw(t, "value")
		if form, err := Derive("oak", legacy.Unstructured); err == nil {
			text, _ := form.SyncSet.MarshalJSON()
			require.Contains(t, string(text), "novel")
		}
	})
}

func TestDeliveredLooksInsideAnAddon(t *testing.T) {
	assert.Equal(t, []hive.Ref{addonRef("oak"), hive.NamespaceRef("oak"), hive.NamespaceRef("oak-data"), hive.NamespaceRef("redhat-monitoring-oak")},
		Delivered(formOf(t, legacyOf(t, ""))))
}

func TestImmutableChanges(t *testing.T) {
	live := formOf(t, legacyOf(t, ""))
	assert.Empty(t, ImmutableChanges(live, formOf(t, legacyOf(t, "indexImage: example.test/oak:2"))))
	assert.Len(t, ImmutableChanges(live, formOf(t, legacyOf(t, "{installMode: AllNamespaces, targetNamespace: oak-data, operatorName: other}"))), 3)
}

func TestRivalry(t *testing.T) {
	set := func(kind, name, resource string) hive.SyncSet {
		return parse(t, "{apiVersion: hive.openshift.io/v1, kind: "+kind+", metadata: {name: "+name+"}, spec: {resources: ["+resource+"]}}")
	}
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: oak}}"
	const rule = "{apiVersion: v1, kind: ConfigMap, metadata: {name: rules, namespace: redhat-monitoring-oak}}"
	federated, plain := OwnershipOf("oak", legacyOf(t, "")), OwnershipOf("oak", legacyOf(t, "metricsFederation: null"))

	assert.Empty(t, federated.Conflicts(set("SelectorSyncSet", "addon-oak-delete", namespace)))
	assert.Len(t, federated.Conflicts(set("SyncSet", "addon-oak", namespace)), 1)
	assert.Len(t, federated.Conflicts(set("SelectorSyncSet", "addon-elm.operator",
		"{apiVersion: addons.managed.openshift.io/v1alpha1, kind: Addon, metadata: {name: elm}, spec: {namespaces: [{name: oak-data}]}}")), 1)
	assert.Empty(t, federated.Conflicts(set("SelectorSyncSet", "rules", rule)))
	assert.Len(t, plain.Conflicts(set("SelectorSyncSet", "rules", rule)), 1)
}
