package migrate

// These are the commands that people run on clusters which scoper cannot reach. Each is
// safe to run twice, and after the one before has failed.

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/format/shell"
)

// orphanCommands take an addon's Addon off a cluster, and then what the operator has left.
func orphanCommands(id string, legacy hive.SyncSet) []string {
	// Until the operator has paused, it puts back the owner references that an orphaning
	// delete removes, and the garbage collector then deletes those objects.
	addon := "addons.addons.managed.openshift.io " + shell.Quote(id)
	commands := []string{strings.Join([]string{
		"kubectl patch " + addon + " --type merge -p " + shell.Quote(pausePatch),
		"kubectl wait " + addon + " --for condition=Paused --timeout 5m",
		"kubectl delete " + addon + " --cascade=orphan --ignore-not-found --timeout 5m",
	}, " && ")}

	for _, leftover := range addonform.Leftovers(id, legacy) {
		commands = append(commands, leftoverCommand(leftover))
	}
	for _, kind := range addonform.StrayKinds(id, legacy) {
		commands = append(commands, unlabelCommand(id, kind))
	}
	return commands
}

func leftoverCommand(leftover addonform.Leftover) string {
	object := resourceArguments(leftover.Ref) + " " + shell.Quote(leftover.Ref.Name)
	if leftover.Patch == "" {
		return "kubectl delete " + object + " --ignore-not-found"
	}
	return "kubectl patch " + object + " --type merge -p " + shell.Quote(leftover.Patch)
}

// unlabelCommand takes the operator's labels off every object of a kind that has them.
func unlabelCommand(id string, kind hive.Ref) string {
	return fmt.Sprintf("kubectl label %s -l %s %s-", resourceArguments(kind),
		shell.Quote(addonform.OperatorSelector(id)), strings.Join(addonform.OperatorLabels(), "- "))
}

// resourceArguments gives kubectl a kind with its group, and any namespace.
func resourceArguments(ref hive.Ref) string {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
	arguments := shell.Quote(strings.ToLower(kind.String()))

	if ref.Namespace != "" {
		arguments += " -n " + shell.Quote(ref.Namespace)
	}
	return arguments
}
