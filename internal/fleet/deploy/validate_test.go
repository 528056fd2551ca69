package deploy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	addonfile "scoper/internal/addon"
	"scoper/internal/client/hive"
	"scoper/internal/render"
	"scoper/internal/testutil/admissiontest"
)

func TestValidateRender(t *testing.T) {
	// rendered returns the render of a valid addon after an edit.
	rendered := func(edit func(*render.Spec)) []hive.Object {
		spec := render.Spec{Install: render.Install{
			ID:              "oak",
			Label:           "api.openshift.com/addon-oak",
			TargetNamespace: "oak",
			Namespaces:      []string{"oak"},
			NamespaceLabels: map[string]string{"example.com/tier": "gold"},
			PullSecret:      "e30=",
		}}
		edit(&spec)
		return spec.Objects()
	}
	withExtra := func(name string, manifest admissiontest.Manifest) []hive.Object {
		return append(rendered(func(*render.Spec) {}), manifest.Object(name))
	}
	const (
		configMap   = "apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}"
		selectorSet = "apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: NAME}"
		selectsSome = ", spec: {clusterDeploymentSelector: {matchLabels: {a: b}}}"
		syncSet     = "apiVersion: hive.openshift.io/v1, kind: SyncSet, metadata: {name: NAME}"
	)

	assert.Empty(t, validateRender("oak", withExtra("settings", configMap), nil))

	// Each render has one problem, which holds its key.
	invalid := map[string][]hive.Object{
		"of addon-oak, and Hive may then delete it: Namespace oak: metadata.labels[docs]": rendered(func(s *render.Spec) {
			s.NamespaceLabels["docs"] = "example.com/oak"
		}),
		"Secret addon-pullsecret: data[.dockerconfigjson]": rendered(func(s *render.Spec) {
			s.PullSecret = "bm90IEpTT04="
		}),
		"NetworkPolicy addon-oak-catalogs: spec.podSelector": rendered(func(s *render.Spec) {
			s.Catalogs = []addonfile.CatalogSource{{Name: strings.Repeat("a", 64), Image: "a"}}
		}),
		"ConfigMap c: data.replicas": withExtra("c", configMap+", data: {replicas: 2}"),
		"of s, and Hive may then delete it: ConfigMap s: metadata.labels.on-call": withExtra("s",
			syncSet+", spec: {resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: s, labels: {on-call: true}}}]}"),
		"SelectorSyncSet s: spec.clusterDeploymentSelector": withExtra("s",
			selectorSet+", spec: {clusterDeploymentSelector: {matchLabels: {a/b/c: d}}}"),
		"addon-oak-delete, and that name is taken":   withExtra("addon-oak-delete", selectorSet+selectsSome),
		"addon-oak.operator, and that name is taken": withExtra(hive.AddonSetName("oak"), selectorSet+selectsSome),
		"an empty selector matches every cluster":    withExtra("s", selectorSet),
	}
	for want, objects := range invalid {
		problems := validateRender("oak", objects, nil)

		require.Len(t, problems, 1, want)
		assert.Contains(t, problems[0], want)
	}
}
