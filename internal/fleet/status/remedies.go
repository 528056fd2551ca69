package status

import (
	"fmt"

	"scoper/internal/fleet/rollout"
)

// remedy is what to do about a job that has stopped.
type remedy struct {
	// because continues "The last job stopped".
	because string
	next    string
	// command returns what to run. It is nil where the next step is no command.
	command func(Row) string
}

// remedyFor returns the remedy for a refusal. Any other reason is a plain failure.
func remedyFor(reason rollout.Reason) remedy {
	if known, ok := remedies[reason]; ok {
		return known
	}
	return remedy{because: "it met an error", next: "Read its log, and run it again.", command: Row.rerunCommand}
}

// NextAfter says what to do about a job that has stopped for this reason.
func NextAfter(reason rollout.Reason) string { return remedyFor(reason).next }

var remedies = map[rollout.Reason]remedy{
	rollout.NeedsConfirmation: {
		because: "the change is destructive",
		next:    "Read the diff in a dry run. Then revert the change, or play the confirm job, or add --apply and --confirm.",
		command: Row.dryRerunCommand,
	},
	rollout.Invalid: {
		because: "the render cannot be applied safely",
		next:    "Fix it in git.",
	},
	rollout.NotSynced: {
		because: "reachable clusters did not sync in time",
		next:    "Read the cause beside each cluster, then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.EarlierWave: {
		because: "an earlier wave is not done",
		next:    "Finish there first, or pause that shard. Then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.Paused: {
		because: "the record was paused",
		next:    "Once spec.paused is clear, run the job again.",
		command: Row.rerunCommand,
	},
	rollout.OtherOwner: {
		because: "something else delivers the same objects",
		next:    "Leave each object with one owner, and each shard with one environment. Then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.UnknownHistory: {
		because: "git cannot show that the recorded commit is older",
		next:    "Make that commit fetchable, and run the job again. After a force push, add --confirm with its full id.",
		command: Row.rerunCommand,
	},
	rollout.UnreadableRecord: {
		because: "a newer scoper wrote the record, or it is damaged",
		next:    recordUnreadable.Next,
	},
	rollout.StillRendered: {
		because: "head still has the addon to remove, or one that does not render",
		next:    "Delete or fix that addon in git, then remove it again.",
		command: Row.rerunCommand,
	},
	rollout.MigrationUnderWay: {
		because: "a migration is under way",
		next:    "Finish the migration or roll it back, then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.OutOfOrder: {
		because: "an earlier step has not finished",
		next:    "Run what the message names, then the job again.",
	},
	rollout.Unsupported: {
		because: "an Addon cannot express the release",
		next:    "Release the addon without that, or roll the migration back.",
	},
	rollout.OperatorNotReady: {
		because: "addon-operator is not ready on every cluster",
		next:    "Fix it on the named clusters, or check the environment's addonOperator and metrics. Then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.Drifted: {
		because: "a SelectorSyncSet is not as scoper left it",
		next:    edited.Next,
		command: Row.dryDeployCommand,
	},
	rollout.GateClosed: {
		because: "not every cluster has seen the set in Upsert",
		next:    "Wake, unpause or repair the named clusters, then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.BadBackup: {
		because: "the backup is missing or damaged",
		next:    "From step 3 on, a deploy writes it anew. Between steps 2 and 3, put its Secret back.",
	},
	rollout.NotHealthy: {
		because: "addon-operator does not report the addon healthy on every cluster",
		next:    "Look at the Addon on the named clusters. Then run the job again, or roll back.",
		command: Row.rerunCommand,
	},
	rollout.PendingApproval: {
		because: "an InstallPlan waits for approval",
		next:    "Approve the InstallPlan on the named clusters, then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.NoClusterAccess: {
		because: "scoper cannot reach the clusters",
		next:    "Give it the role for that, or repair the cluster's admin kubeconfig. Then run the job again.",
		command: Row.applyAccessCommand,
	},
	rollout.ClusterUnreachable: {
		because: "some clusters did not answer",
		next:    "Wake or repair the named clusters, then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.Replaced: {
		because: "resources have other UIDs than before the migration",
		next:    "Look at what was replaced on the named clusters, and at its data. Then accept it with 4-verify --confirm.",
		command: Row.confirmVerifyCommand,
	},
	rollout.Soaking: {
		because: "the soak had not ended",
		next:    "Once it has, run the job again. A reconciler does that for a deploy that was handed to it.",
		command: Row.rerunCommand,
	},
	rollout.NoHealthData: {
		because: "the release's health data is missing or stale",
		next:    "Check the environment's metrics, and that the named clusters report there. Then run the job again.",
		command: Row.rerunCommand,
	},
	rollout.UnhealthyRelease: {
		because: "the release is unhealthy",
		next:    unhealthyRelease.Next,
	},
	rollout.Rejected: {
		because: "the release was rolled back before",
		next:    rolledBack.Next,
	},
	rollout.OldCRD: {
		because: "the shard's AddonRollout CRD is too old",
		next:    "Update the CRD, then run the job again.",
		command: Row.applyCRDCommand,
	},
}

// advice returns the Advice about a job that has stopped for this reason.
func (r remedy) advice(reason rollout.Reason) Advice {
	return Advice{
		Severity: Warning,
		Label:    "Job stopped",
		Cause:    fmt.Sprintf("The last job stopped with %s: %s", reason, r.because),
		Next:     r.next,
	}
}
