package status

// This file writes the commands that a Diagnosis suggests. Each is "" where there is
// nothing to run.

import (
	"fmt"
	"slices"

	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
	"scoper/internal/graph"
)

// deployTarget returns "" for an addon that git no longer has.
func (row Row) deployTarget() graph.ID {
	if row.Folder == "" {
		return ""
	}
	return graph.NewID("deploy", row.Folder, row.Environment, row.Shard)
}

// stepTarget returns "" for an addon that git no longer has.
func (row Row) stepTarget(step migrate.Step) graph.ID {
	if row.Folder == "" {
		return ""
	}
	return graph.NewID("migrate", row.Folder, row.Environment, row.Shard, string(step))
}

// lastAction returns what the last job did, or "" if there has been none.
func (row Row) lastAction() string {
	if len(row.History) == 0 {
		return ""
	}
	return row.History[len(row.History)-1].Action
}

// lastTarget returns the target of the last job, or "" if that has none.
func (row Row) lastTarget() graph.ID {
	action := row.lastAction()

	switch {
	case action == rollout.DeployAction:
		return row.deployTarget()
	case slices.Contains(migrate.Steps(), migrate.Step(action)):
		return row.stepTarget(migrate.Step(action))
	}
	return ""
}

// runCommand runs a target. flags is empty, or begins with a space.
func runCommand(target graph.ID, flags string) string {
	if target == "" {
		return ""
	}
	return "scoper run " + shell.Quote(string(target)) + flags
}

func (row Row) deployCommand() string {
	return runCommand(row.deployTarget(), " --apply")
}

func (row Row) dryDeployCommand() string {
	return runCommand(row.deployTarget(), "")
}

func (row Row) confirmDeployCommand() string {
	return runCommand(row.deployTarget(), " --apply --confirm "+shell.Quote(row.Folder))
}

func (row Row) confirmVerifyCommand() string {
	return runCommand(row.stepTarget(migrate.Verify), " --apply --confirm "+shell.Quote(row.Folder))
}

func (row Row) rerunCommand() string {
	if row.lastAction() == rollout.RemoveAction {
		return row.Remove
	}
	return runCommand(row.lastTarget(), " --apply")
}

func (row Row) dryRerunCommand() string {
	return runCommand(row.lastTarget(), "")
}

// dueStepCommand takes up a migration or a rollback that is between owners, or partly rolled back.
func (row Row) dueStepCommand() string {
	step := migrate.Adopt
	switch {
	case row.Phase.InRollback():
		step = migrate.Rollback
	case row.Phase == rollout.Releasing:
		step = migrate.Release
	}
	return runCommand(row.stepTarget(step), " --apply")
}

func (row Row) renderCommand() string {
	return runCommand(graph.NewID("render", row.Folder, row.Environment), "")
}

func (row Row) kubectl() string {
	return "kubectl --context " + shell.Quote(row.kubeContext)
}

func (row Row) applyCRDCommand() string {
	return row.kubectl() + " apply -f deploy/crd.yaml"
}

func (row Row) applyAccessCommand() string {
	return row.kubectl() + " apply -f deploy/cluster-access.yaml"
}

func (row Row) unpauseCommand() string {
	return fmt.Sprintf(`%s -n %s patch addonrollout %s --type merge -p '{"spec":{"paused":false}}'`,
		row.kubectl(), shell.Quote(row.namespace), shell.Quote(row.recordName))
}
