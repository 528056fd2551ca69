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
	addon     = "{apiVersion: addons.managed.openshift.io/v1alpha1, kind: Addon, metadata: {name: oak}, spec: {namespaces: [%s]}}"
)

func parse(t *testing.T, text string) hive.Object {
	var object hive.Object
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

func set(t *testing.T, label string, resources ...string) hive.Object {
	return parse(t, fmt.Sprintf(`{apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: s},
  spec: {clusterDeploymentSelector: {matchLabels: {%s: "true"}}, resources: [%s]}}`, label, strings.Join(resources, ",")))
}

func TestHazards(t *testing.T) {
	live := set(t, "a", namespace, settings)
	marked := *live.DeepCopy()
	marked.SetAnnotations(map[string]string{"deployed-by": "another tool"})
	for name, c := range map[string]struct {
		live, next hive.Object
		ours       bool
		want       string
	}{
		"no change":                  {live, live, true, ""},
		"a resource is dropped":      {live, set(t, "a", namespace), true, ""},
		"a namespace is dropped":     {live, set(t, "a", settings), true, "Namespace oak leaves"},
		"the selector changes":       {live, set(t, "b", namespace, settings), true, "the selector"},
		"takeover of the same":       {marked, live, false, ""},
		"takeover of another":        {set(t, "a", namespace), live, false, "not deployed by scoper"},
		"an Addon drops a namespace": {set(t, "a", fmt.Sprintf(addon, "{name: oak}")), set(t, "a", fmt.Sprintf(addon, "")), true, "Namespace oak leaves"},
		"an Addon is dropped":        {set(t, "a", fmt.Sprintf(addon, "")), set(t, "a"), true, "Addon oak leaves"},
	} {
		found := changeHazards([]change{{live: &c.live, want: c.next, next: c.next, recorded: c.ours}})
		if c.want == "" {
			assert.Empty(t, found, name)
		} else if assert.Len(t, found, 1, name) {
			assert.Contains(t, found[0], c.want, name)
		}
	}
	assert.Empty(t, changeHazards([]change{{want: live, next: live}}), "a new set")
	assert.Empty(t, deletionHazards([]hive.Object{set(t, "a", settings), parse(t, settings)}))
	assert.Len(t, deletionHazards([]hive.Object{live, parse(t, namespace)}), 2)
}

func TestFaults(t *testing.T) {
	labelled := func(labels string) hive.Object {
		return set(t, "a", "{apiVersion: v1, kind: Namespace, metadata: {name: oak, labels: {"+labels+"}}}")
	}
	reserved := set(t, "a")
	reserved.SetName(hive.AddonSetName("oak"))
	assert.Empty(t, validateRender("oak", []hive.Object{labelled("example.com/tier: gold"), parse(t, settings)}))
	for name, render := range map[string][]hive.Object{
		"invalid label":               {labelled("docs: example.com/oak")},
		"unquoted label":              {labelled("monitored: true")},
		"unquoted label on the shard": {parse(t, "{kind: ConfigMap, metadata: {name: c, labels: {replicas: 2}}}")},
		"invalid label in a SyncSet":  {parse(t, "{apiVersion: hive.openshift.io/v1, kind: SyncSet, spec: {resources: [{kind: Namespace, metadata: {labels: {a: b/c}}}]}}")},
		"invalid selector":            {set(t, "a/b/c")},
		"a name twice":                {set(t, "a"), set(t, "b")},
		"the Addon's name":            {reserved},
	} {
		assert.Len(t, validateRender("oak", render), 1, name)
	}
}

func TestHeirOf(t *testing.T) {
	clusters := []hive.Cluster{{Installed: true, Labels: map[string]string{"a": "true"}}, {Installed: true, Labels: map[string]string{"b": "true"}}}
	inherits := func(doomed, rendered hive.Object) bool {
		_, found := findSuccessor(hive.SyncSet{Unstructured: doomed}, []hive.Object{rendered}, clusters)
		return found
	}
	assert.True(t, inherits(set(t, "a", namespace), set(t, "a", namespace)))
	assert.True(t, inherits(set(t, "a", namespace), set(t, "a", settings)), "it lives in the namespace")
	assert.False(t, inherits(set(t, "a", settings), set(t, "a", namespace)))
	assert.False(t, inherits(set(t, "a", namespace), set(t, "b", namespace)), "no cluster has both")
}

func TestTwoEnvironmentsCannotShareAName(t *testing.T) {
	wanted := []hive.Ref{hive.SelectorSyncSetRef("addon-oak")}
	others := otherRecords{{Spec: rollout.Spec{Addon: "oak", Environment: "stage"}, Status: rollout.Status{Applied: wanted}}}
	assert.ErrorContains(t, others.checkEnvironments("production", wanted), "belongs to oak in stage")
	assert.NoError(t, others.checkEnvironments("production", []hive.Ref{hive.SelectorSyncSetRef("addon-elm")}))
}

func TestUnknownHistoryStopsADeploy(t *testing.T) {
	repository := Repository{IsAncestor: func(context.Context, string, string) (bool, error) { return false, errors.New("no remote") }}
	_, err := repository.isOutdated(t.Context(), rollout.Job{Commit: "a", Confirmed: true}, rollout.Status{Commit: "b"})
	assert.ErrorContains(t, err, string(rollout.UnknownHistory))
	outdated, err := repository.isOutdated(t.Context(), rollout.Job{Commit: "a", Superseded: []string{"b"}}, rollout.Status{Commit: "b"})
	assert.NoError(t, err)
	assert.False(t, outdated)
}
