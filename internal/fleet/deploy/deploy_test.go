package deploy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

const (
	namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: oak}}"
	settings  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: oak}}"
)

// addon returns the YAML of an Addon with these items in its list of namespaces.
func addon(namespaces string) string {
	return "{apiVersion: addons.managed.openshift.io/v1alpha1, kind: Addon, metadata: {name: oak}, " +
		"spec: {namespaces: [" + namespaces + "]}}"
}

func parse(t *testing.T, text string) hive.Object {
	var object hive.Object
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

// set returns a SelectorSyncSet that delivers the resources to the clusters with that label.
func set(t *testing.T, label string, resources ...string) hive.Object {
	const format = `
apiVersion: hive.openshift.io/v1
kind: SelectorSyncSet
metadata: {name: s}
spec:
  clusterDeploymentSelector: {matchLabels: {%s: "true"}}
  resources: [%s]
`
	return parse(t, fmt.Sprintf(format, label, strings.Join(resources, ",")))
}

func TestChangeHazards(t *testing.T) {
	base := set(t, "a", namespace, settings)
	annotated := *base.DeepCopy()
	annotated.SetAnnotations(map[string]string{"deployed-by": "another tool"})

	tests := map[string]struct {
		live       hive.Object
		next       hive.Object
		takeover   bool
		wantHazard string
	}{
		"no change": {
			live: base,
			next: base,
		},
		"a resource is dropped": {
			live: base,
			next: set(t, "a", namespace),
		},
		"a namespace is dropped": {
			live:       base,
			next:       set(t, "a", settings),
			wantHazard: "Namespace oak leaves",
		},
		"the selector changes": {
			live:       base,
			next:       set(t, "b", namespace, settings),
			wantHazard: "the selector",
		},
		"takeover of the same": {
			live:     annotated,
			next:     base,
			takeover: true,
		},
		"takeover of another": {
			live:       set(t, "a", namespace),
			next:       base,
			takeover:   true,
			wantHazard: "not deployed by scoper",
		},
		"an Addon drops a namespace": {
			live:       set(t, "a", addon("{name: oak}")),
			next:       set(t, "a", addon("")),
			wantHazard: "Namespace oak leaves",
		},
		"an Addon is dropped": {
			live:       set(t, "a", addon("")),
			next:       set(t, "a"),
			wantHazard: "Addon oak leaves",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			hazards := changeHazards([]change{{
				live:     &test.live,
				want:     test.next,
				next:     test.next,
				recorded: !test.takeover,
			}})

			if test.wantHazard == "" {
				assert.Empty(t, hazards)
				return
			}
			require.Len(t, hazards, 1)
			assert.Contains(t, hazards[0], test.wantHazard)
		})
	}
}

func TestANewSetIsNoHazard(t *testing.T) {
	created := set(t, "a", namespace, settings)

	assert.Empty(t, changeHazards([]change{{want: created, next: created}}))
}

func TestDeletionHazards(t *testing.T) {
	withoutData := []hive.Object{set(t, "a", settings), parse(t, settings)}
	withData := []hive.Object{set(t, "a", namespace, settings), parse(t, namespace)}

	assert.Empty(t, deletionHazards(withoutData))
	assert.Len(t, deletionHazards(withData), 2)
}

func TestFindSuccessor(t *testing.T) {
	clusters := []hive.Cluster{
		{Installed: true, Labels: map[string]string{"a": "true"}},
		{Installed: true, Labels: map[string]string{"b": "true"}},
	}
	succeeds := func(old, rendered hive.Object) bool {
		_, found := findSuccessor(hive.SyncSet{Unstructured: old}, []hive.Object{rendered}, clusters)
		return found
	}

	assert.True(t, succeeds(set(t, "a", namespace), set(t, "a", namespace)))
	assert.True(t, succeeds(set(t, "a", namespace), set(t, "a", settings)), "it lives in the namespace")
	assert.False(t, succeeds(set(t, "a", settings), set(t, "a", namespace)))
	assert.False(t, succeeds(set(t, "a", namespace), set(t, "b", namespace)), "no cluster has both")
}

func TestTwoEnvironmentsCannotShareAName(t *testing.T) {
	oak := []hive.Ref{hive.SelectorSyncSetRef("addon-oak")}
	elm := []hive.Ref{hive.SelectorSyncSetRef("addon-elm")}
	others := otherRecords{{
		Spec:   rollout.Spec{Addon: "oak", Environment: "stage"},
		Status: rollout.Status{Applied: oak},
	}}

	assert.ErrorContains(t, others.checkEnvironments("production", oak), "belongs to oak in stage")
	assert.NoError(t, others.checkEnvironments("production", elm))
}

func TestUnknownHistoryStopsADeploy(t *testing.T) {
	repository := Repository{
		IsAncestor: func(context.Context, string, string) (bool, error) {
			return false, errors.New("no remote")
		},
	}
	recorded := rollout.Status{Commit: "b"}

	confirmsAddon := rollout.Job{Commit: "a", Confirmed: true}
	_, err := repository.isOutdated(t.Context(), confirmsAddon, recorded)
	assert.ErrorContains(t, err, string(rollout.UnknownHistory))

	confirmsCommit := rollout.Job{Commit: "a", Superseded: []string{"b"}}
	outdated, err := repository.isOutdated(t.Context(), confirmsCommit, recorded)
	assert.NoError(t, err)
	assert.False(t, outdated)
}
