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

// oakForm is the Addon form of oak, with a Secret added to its legacy set.
const oakForm = `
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
`

// legacyOf renders oak's legacy set, with some keys of addon.yaml replaced.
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

// formOf derives oak's Addon form, with some keys of addon.yaml replaced.
func formOf(t *testing.T, changes string) hive.SyncSet {
	form, err := Derive("oak", legacyOf(t, changes).Unstructured)
	require.NoError(t, err)
	return hive.SyncSet{Unstructured: form.SyncSet}
}

func TestDerive(t *testing.T) {
	secret := parse(t,
		"{apiVersion: v1, kind: Secret, metadata: {name: pull, namespace: oak}, data: {key: dmFsdWU=}}")
	legacy := legacyOf(t, "")
	legacy = legacy.WithResources(append(legacy.Resources(), secret.Unstructured))
	digestBefore := legacy.ContentDigest()

	form, err := Derive("oak", legacy.Unstructured)
	require.NoError(t, err)

	got, err := yaml.Marshal(form.SyncSet.Object)
	require.NoError(t, err)
	assert.YAMLEq(t, oakForm, string(got))
	assert.Equal(t, []string{
		"catalog extra is no longer polled: a new image under the same tag will go unnoticed",
		"tier is left out of the common labels, because a namespace gives it another value",
	}, form.Notes)
	assert.Equal(t, digestBefore, legacy.ContentDigest(), "the legacy set is not changed")
}

func TestDeriveForAllNamespaces(t *testing.T) {
	form := formOf(t, "installMode: AllNamespaces")

	install := specOf(form.Resources()[0]).Install
	assert.Equal(t, "OLMAllNamespaces", install.Type)
	assert.Nil(t, install.OwnNamespace)
	assert.Equal(t, "oak", install.AllNamespaces.Namespace)
}

func assertUnsupported(t *testing.T, legacy hive.SyncSet, wantError string) {
	_, err := Derive("oak", legacy.Unstructured)

	var unsupported *Unsupported
	require.ErrorAs(t, err, &unsupported)
	assert.ErrorContains(t, err, wantError)
}

func TestDeriveRefusesSettings(t *testing.T) {
	tests := []struct {
		changes   string
		wantError string
	}{
		{
			changes:   "startingCSV: oak.v1",
			wantError: "no startingCSV",
		},
		{
			changes:   `indexImage: ""`,
			wantError: "no Subscription addon-oak",
		},
		{
			changes:   "namespaces: []",
			wantError: "no OperatorGroup",
		},
		{
			changes:   "syncsetMigration: orphaned and deselected",
			wantError: "handed the addon to OCM",
		},
		{
			changes:   `config: {env: [{name: EMPTY, value: ""}]}`,
			wantError: `environment variable "EMPTY" is empty`,
		},
		{
			changes:   "{metricsFederation: null, namespaces: [oak, redhat-monitoring-oak]}",
			wantError: "deletes Namespace redhat-monitoring-oak",
		},
		{
			changes:   "id: elm",
			wantError: "not SelectorSyncSet addon-oak",
		},
	}

	for _, test := range tests {
		t.Run(test.wantError, func(t *testing.T) {
			assertUnsupported(t, legacyOf(t, test.changes), test.wantError)
		})
	}
}

func TestDeriveRefusesEditedSets(t *testing.T) {
	tests := []struct {
		old         string
		replacement string
		wantError   string
	}{
		{
			old:         "name: addon-oak-catalog\n      namespace: oak",
			replacement: "name: addon-oak-catalog\n      namespace: openshift-marketplace",
			wantError:   "no CatalogSource oak/addon-oak-catalog",
		},
		{
			old:         "sourceNamespace: oak",
			replacement: "sourceNamespace: openshift-marketplace",
			wantError:   "cannot keep spec.sourceNamespace",
		},
		{
			old:         `value: "007"`,
			replacement: "valueFrom: {x: z}",
			wantError:   "cannot keep spec.config.env.0.valueFrom.x",
		},
		{
			old:         "targetNamespaces:\n      - oak",
			replacement: "targetNamespaces:\n      - other",
			wantError:   "cannot keep spec.targetNamespaces.0",
		},
		{
			old:         "interval: 30s",
			replacement: "interval: 5s",
			wantError:   "cannot keep spec.endpoints.0.interval",
		},
		{
			old:         "ingress:\n",
			replacement: "ingress:\n      - {}\n",
			wantError:   "cannot keep spec.ingress.0 of NetworkPolicy",
		},
		{
			old:         "  resources:\n",
			replacement: "  patches: [{name: x}]\n  resources:\n",
			wantError:   "cannot keep spec.patches.0.name",
		},
		{
			old:         "  resources:\n",
			replacement: "  enableResourceTemplates: true\n  resources:\n",
			wantError:   "cannot keep spec.enableResourceTemplates",
		},
		{
			old:         "  resources:\n",
			replacement: "  resources:\n  - {apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: oak}}\n",
			wantError:   "no place for ConfigMap oak/x",
		},
		{
			old:         "matchLabels:\n      addon-oak",
			replacement: "matchLabel:\n      addon-oak",
			wantError:   "invalid clusterDeploymentSelector",
		},
	}

	for _, test := range tests {
		t.Run(test.wantError, func(t *testing.T) {
			assertUnsupported(t, edited(t, test.old, test.replacement), test.wantError)
		})
	}
}

// Whatever is added to any map of any resource is carried over or refused.
func TestDeriveLosesNoField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		legacy := legacyOf(t, "")
		allMaps := mapsIn(legacy.Object["spec"])
		i := rapid.IntRange(0, len(allMaps)-1).Draw(t, "map")
		value := rapid.SampledFrom([]any{"x", int64(0), false, []any{"x"}}).Draw(t, "value")
		allMaps[i]["novel"] = value

		form, err := Derive("oak", legacy.Unstructured)

		if err == nil {
			text, _ := form.SyncSet.MarshalJSON()
			require.Contains(t, string(text), "novel")
		}
	})
}

// mapsIn returns every map within a value, in a fixed order.
func mapsIn(value any) []map[string]any {
	var found []map[string]any
	switch value := value.(type) {
	case map[string]any:
		found = append(found, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, mapsIn(value[key])...)
		}
	case []any:
		for _, item := range value {
			found = append(found, mapsIn(item)...)
		}
	}
	return found
}

func TestDeliveredLooksInsideAnAddon(t *testing.T) {
	want := []hive.Ref{
		AddonRef("oak"),
		hive.NamespaceRef("oak"),
		hive.NamespaceRef("oak-data"),
		hive.NamespaceRef("redhat-monitoring-oak"),
	}

	assert.Equal(t, want, Delivered(formOf(t, "")))
}

func TestImmutableChanges(t *testing.T) {
	live := formOf(t, "")
	newImage := formOf(t, "indexImage: example.test/oak:2")
	newInstall := formOf(t,
		"{installMode: AllNamespaces, targetNamespace: oak-data, operatorName: other}")

	assert.Empty(t, ImmutableChanges(live, newImage))
	assert.Len(t, ImmutableChanges(live, newInstall), 3)
}

func TestConflicts(t *testing.T) {
	const (
		namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: oak}}"
		rules     = "{apiVersion: v1, kind: ConfigMap, " +
			"metadata: {name: rules, namespace: redhat-monitoring-oak}}"
		elmAddon = "{apiVersion: addons.managed.openshift.io/v1alpha1, kind: Addon, " +
			"metadata: {name: elm}, spec: {namespaces: [{name: oak-data}]}}"
	)
	set := func(kind, name, resource string) hive.SyncSet {
		return parse(t, "{apiVersion: hive.openshift.io/v1, kind: "+kind+", "+
			"metadata: {name: "+name+"}, spec: {resources: ["+resource+"]}}")
	}
	federated := OwnershipOf("oak", legacyOf(t, ""))
	notFederated := OwnershipOf("oak", legacyOf(t, "metricsFederation: null"))

	assert.Empty(t, federated.Conflicts(set("SelectorSyncSet", "addon-oak-delete", namespace)))
	assert.Len(t, federated.Conflicts(set("SyncSet", "addon-oak", namespace)), 1)
	assert.Len(t, federated.Conflicts(set("SelectorSyncSet", "addon-elm.operator", elmAddon)), 1)
	assert.Empty(t, federated.Conflicts(set("SelectorSyncSet", "rules", rules)))
	assert.Len(t, notFederated.Conflicts(set("SelectorSyncSet", "rules", rules)), 1)
}
