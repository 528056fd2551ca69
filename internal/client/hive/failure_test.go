package hive

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// failedEntry returns the entry of the set s, as it is read from a ClusterSync with that message.
func failedEntry(t *testing.T, message string) Entry {
	text, err := json.Marshal(map[string]any{
		"name":               "s",
		"observedGeneration": 1,
		"result":             "Failure",
		"failureMessage":     message,
	})
	require.NoError(t, err)

	_, entry := parseEntry(text)
	require.Empty(t, entry.Malformed)
	return entry
}

func TestAFailureKeepsItsCauseAndLosesThePatch(t *testing.T) {
	const patch = "error when applying patch:\n{\"data\":{\"key\":\"hunter2\"}}\nto:\nResource: \"/v1, Resource=secrets\"\n"

	causes := map[string]string{
		"":                           "",
		"the server\n\tis  too busy": "the server is too busy",
		"failed to apply resource 0: " + patch + `for: "object": it is immutable`:                               "failed to apply resource 0: it is immutable",
		"failed to apply resource 0: " + patch + `for: "object": error when patching "object": it is immutable`: "failed to apply resource 0: it is immutable",
		"[" + patch + `for: "a": one, ` + patch + `for: "b": two]`:                                              "[one, two]",
	}

	for message, want := range causes {
		assert.Equal(t, want, failedEntry(t, message).Failure)
	}
}

func TestAFailureIsQuotedOnlyIfItCannotHoldASecret(t *testing.T) {
	var set SyncSet
	require.NoError(t, yaml.Unmarshal([]byte(`
kind: SelectorSyncSet
metadata: {name: s, generation: 1}
spec:
  resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ns, name: settings}}
    - {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: login}}
`), &set.Unstructured))
	withoutSecret := set.WithResources(set.Resources()[:1])

	tests := []struct {
		set      SyncSet
		message  string
		isQuoted bool
		names    string
	}{
		{set: set, message: "failed to apply resource 0: too long", isQuoted: true},
		{set: set, message: "failed to apply resource 1: hunter2 is invalid", names: "login"},
		{set: set, message: "failed to apply resource 2: hunter2 is invalid"},
		{set: set, message: "failed to apply resource -1: hunter2 is invalid"},
		{set: set, message: "failed to decode hunter2"},
		{set: set, message: "[failed to apply resource 1: hunter2 is invalid, failed to delete ns/old: denied]"},
		{set: set, message: "failed to delete ns/old: denied", isQuoted: true},
		{set: set, message: "[failed to delete ns/old: denied, failed to delete ns/older: denied]", isQuoted: true},
		{set: withoutSecret, message: "failed to decode it", isQuoted: true},
	}

	for _, test := range tests {
		cluster := Cluster{Entries: map[string]Entry{"s": failedEntry(t, test.message)}}

		why, hasFailed := test.set.WhyNotApplied(cluster)

		assert.True(t, hasFailed, test.message)
		if test.isQuoted {
			assert.Contains(t, why, test.message)
			continue
		}
		assert.NotContains(t, why, "hunter2")
		assert.Contains(t, why, test.names+"; its ClusterSync has the message")
	}
}

func TestOnlyASetThatHasLeftFailsToDelete(t *testing.T) {
	assert.True(t, Entry{ToDelete: 1}.FailsToDelete())

	for _, entry := range []Entry{
		{},
		{ToDelete: 1, Generation: 1},
		{ToDelete: 1, Succeeded: true},
		{ToDelete: 1, Malformed: "it has an unknown field"},
	} {
		assert.False(t, entry.FailsToDelete(), "%+v", entry)
	}
}
