package hive

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// patchInFailure matches the patch that kubectl's apply prints before the cause of its failure.
var patchInFailure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)error when applying patch:\n.*?\nfor: "[^"]*": (error when patching "[^"]*": )?`)
})

// withoutPatch returns Hive's failureMessage on one line, with the cause and no patch.
func withoutPatch(failure string) string {
	if failure == "" {
		return ""
	}

	cause := patchInFailure().ReplaceAllString(failure, "")
	return strings.Join(strings.Fields(cause), " ")
}

// FailsToDelete reports whether the entry is that of a set which has left the
// cluster, and whose resources Hive cannot delete. Its Failure then quotes only names.
func (e Entry) FailsToDelete() bool {
	return e.Malformed == "" && !e.Succeeded && e.Generation == 0 && e.ToDelete > 0
}

// describeFailure gives Hive's message about the set, unless that may quote a Secret.
func (s SyncSet) describeFailure(entry Entry) string {
	// Hive reports a failure to delete after any failure to apply.
	isOnlyAboutDeleting := strings.HasPrefix(strings.TrimPrefix(entry.Failure, "["), "failed to delete ")
	if isOnlyAboutDeleting {
		return "Hive " + entry.Failure
	}

	subject := s.Unstructured
	name := "it"
	if resource, isNamed := s.resourceNamedIn(entry.Failure); isNamed {
		subject = resource
		name = RefOf(resource).String()
	}

	if HoldsSecrets(subject) {
		return fmt.Sprintf("Hive failed to apply %s; its ClusterSync has the message, which may quote a Secret", name)
	}
	return "Hive failed to apply it: " + entry.Failure
}

// resourceNamedIn returns the resource at which Hive has stopped.
func (s SyncSet) resourceNamedIn(failure string) (resource Object, isNamed bool) {
	var index int
	_, err := fmt.Sscanf(failure, "failed to apply resource %d:", &index)

	resources := s.Resources()
	if err != nil || index < 0 || index >= len(resources) {
		return Object{}, false
	}
	return resources[index], true
}
