package status

// Severity says how much a Diagnosis needs a person. A greater one is worse.
type Severity int

// The severities.
const (
	Fine     Severity = iota // there is no diagnosis
	UnderWay                 // work goes on, and is no problem
	Unsure                   // something could not be read
	Warning                  // work has stopped, or a shard is not as git wants it
	Critical                 // clusters are unhealthy, or a release has made them so
)

// IsProblem reports whether someone has to act.
func (s Severity) IsProblem() bool {
	return s > UnderWay
}

// Advice is the part of a Diagnosis that is the same wherever it applies. It names no
// addon, shard or cluster, so equal advice needs saying only once.
type Advice struct {
	Severity Severity
	// Label says it in a few words, for a cell of a grid.
	Label string
	Cause string
	// Next is the next step. It may be empty for work that is UnderWay.
	Next string
	// ListsAll means that no addon's details may be left out for brevity.
	ListsAll bool
}

// The advice about what cannot be seen.
var (
	shardFailed = Advice{
		Severity: Unsure,
		Label:    "Not read",
		Cause:    "A shard could not be read, or refreshed",
		Next:     "Check that the shard is up, and the kubeconfig's context and role for it.",
	}
	recordUnreadable = Advice{
		Severity: Unsure,
		Label:    "Unreadable",
		Cause:    "The record cannot be read: a newer scoper wrote it, or it is damaged",
		Next:     "Do not delete it, and use a newer scoper.",
	}
	doesNotRender = Advice{
		Severity: Warning,
		Label:    "No render",
		Cause:    "The addon does not render at head, so it cannot be compared or deployed",
		Next:     "Read the errors, and fix them in git.",
	}
	folderUnknown = Advice{
		Severity: Unsure,
		Label:    "Not found in git",
		Cause:    "Git has no addon with this id, unless it is one that does not render",
		Next:     "Fix the addons that do not render.",
	}
	healthUnknown = Advice{
		Severity: Unsure,
		Label:    "Health unknown",
		Cause:    "The addon's health cannot be told",
		Next:     "Check the environment's metrics, and that its clusters are awake and report there.",
	}
	allAsleep = Advice{
		Severity: Unsure,
		Label:    "All asleep",
		Cause:    "Every cluster that has the addon is asleep, so its health cannot be told",
		Next:     "Wake one of them, or wait until one wakes.",
	}
)

// The advice about clusters.
var (
	syncFailed = Advice{
		Severity: Critical,
		Label:    "Sync failed",
		Cause:    "Hive failed to apply the addon to clusters",
		Next:     "Fix the cause on those clusters or in git. Hive tries again by itself.",
	}
	syncPending = Advice{
		Severity: Warning,
		Label:    "Not synced",
		Cause:    "Reachable clusters have yet to sync the addon",
		Next:     "Wait for Hive. If it lasts, read their ClusterSyncs and the log of Hive's clustersync controller.",
	}
	setBroken = Advice{
		Severity: Critical,
		Label:    "Set broken",
		Cause:    "A SelectorSyncSet of the addon is missing or invalid",
		Next:     "Stop whatever else writes it, then deploy.",
	}
	unhealthy = Advice{
		Severity: Critical,
		Label:    "Unhealthy",
		Cause:    "The addon is not healthy on any cluster that reports",
		Next:     "Look at its Addon or CSV on those clusters. If the release is at fault, revert it.",
	}
	degraded = Advice{
		Severity: Warning,
		Label:    "Degraded",
		Cause:    "The addon is not known to be healthy on some clusters",
		Next:     "Look at its Addon or CSV on those clusters, and check that they send metrics.",
	}
	leftBehind = Advice{
		Severity: Warning,
		Label:    "Left behind",
		Cause:    "Clusters lost their label in Upsert mode, and still have the addon",
		Next:     "Once the mode is Sync, label each, let it sync, and remove the label again.",
	}
)

// The advice about releases.
var (
	rolledBack = Advice{
		Severity: Critical,
		Label:    "Rolled back",
		Cause:    "Head's release was unhealthy, and has been rolled back",
		Next: "Revert it in git; OLM does not downgrade clusters that have already upgraded. " +
			"Only if the release is not at fault, deploy it with --confirm.",
	}
	rollingBack = Advice{
		Severity: Critical,
		Label:    "Rolling back",
		Cause:    "A release is unhealthy, and is being replaced by the last healthy one",
		Next:     "Revert it in git. OLM does not downgrade clusters that have already upgraded.",
	}
	unhealthyRelease = Advice{
		Severity: Critical,
		Label:    "Bad release",
		Cause:    "A release is unhealthy, and is still on the shard",
		Next:     "Revert it in git, or release a fix. OLM does not downgrade clusters that have already upgraded.",
	}
	heldBack = Advice{
		Severity: Warning,
		Label:    "Held back",
		Cause:    "Head's release is held back, because it was unhealthy on another shard",
		Next:     "Revert it in git, or release a fix.",
	}
	notDeployed = Advice{
		Severity: Warning,
		Label:    "Not deployed",
		Cause:    "The addon is in git, and has not been deployed to the shard",
		Next:     "Play or retry its deploy job, or run the deploy yourself.",
	}
	differs = Advice{
		Severity: Warning,
		Label:    "Differs from git",
		Cause:    "The shard has another render than head",
		Next:     "Play or retry the deploy job, or run the deploy yourself.",
	}
	shardPaused = Advice{
		Severity: Warning,
		Label:    "Shard paused",
		Cause:    "The shard is paused, and lacks head's render",
		Next:     "Take `paused` off the shard in .scoper.yaml. That selects all its deploys.",
	}
	recordPaused = Advice{
		Severity: Warning,
		Label:    "Paused",
		Cause:    "The record has spec.paused, which refuses every job but a rollback",
		Next:     "Clear it when the addon may change again.",
	}
	edited = Advice{
		Severity: Warning,
		Label:    "Edited",
		Cause:    "The addon's SelectorSyncSets are not as scoper left them",
		Next: "Stop whatever else writes them, and delete none. Then deploy; " +
			"or roll back, if the legacy set is back after a migration. The dry run shows the difference.",
	}
	notCarriedOut = Advice{
		Severity: Warning,
		Label:    "Not carried out",
		Cause:    "addon-operator does not carry out part of a release",
		Next:     "Revert that change in git. Or make it on the clusters by hand, and then deploy with --confirm.",
	}
	notInGit = Advice{
		Severity: Warning,
		Label:    "Not in git",
		Cause:    "Git no longer has the addon, and the shard still does",
		Next:     "Restore it in git, or uninstall it from every cluster.",
	}
)

// The advice about migrations.
var (
	cannotMigrate = Advice{
		Severity: Warning,
		Label:    "Cannot migrate",
		Cause:    "The addon cannot be migrated, because an Addon cannot express its render",
		Next:     "Release the addon without that, or leave it on its legacy SelectorSyncSet.",
		ListsAll: true,
	}
	cannotRelease = Advice{
		Severity: Warning,
		Label:    "Cannot release",
		Cause:    "The addon has an Addon, which cannot express head's render",
		Next:     "Release the addon without that, or roll the migration back.",
		ListsAll: true,
	}
	betweenOwners = Advice{
		Severity: Warning,
		Label:    "Between owners",
		Cause:    "The addon is between owners, so new installs and releases wait",
		Next:     "Unless a job or the reconciler is at it, run the step that is due.",
	}
	partlyRolledBack = Advice{
		Severity: Warning,
		Label:    "Rollback unfinished",
		Cause:    "A rollback has left Addons that still own the resources",
		Next:     "Run the rollback again. It finishes, or prints what to run on each cluster. Do not simply delete an Addon.",
	}
)

// The advice about work that is under way.
var (
	soaking     = Advice{Severity: UnderWay, Label: "Soaking", Cause: "A release is soaking"}
	handedOver  = Advice{Severity: UnderWay, Label: "Handed over", Cause: "The reconciler is finishing a deploy"}
	waiting     = Advice{Severity: UnderWay, Label: "Waiting", Cause: "Work is waiting"}
	awaitsAWave = Advice{Severity: UnderWay, Label: "Later wave", Cause: "Head's release waits for an earlier wave"}
)
