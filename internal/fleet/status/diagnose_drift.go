package status

import (
	"fmt"
	"slices"

	"scoper/internal/fleet/rollout"
)

func (e *examination) checkDrift() {
	row := e.row

	switch {
	case row.Folder != "" && row.HeadDigest == "":
		e.add(doesNotRender, row.renderCommand())
	case row.Drift == Unknown && row.Folder == "" && row.BlockedBy != rollout.UnreadableRecord:
		e.add(folderUnknown, "")
	case row.Drift == NotInGit:
		e.add(notInGit, row.Remove)
	case row.isEdited && !e.has(setBroken) && row.BlockedBy != rollout.Drifted:
		e.add(edited, row.dryDeployCommand())
	case row.lacksHead():
		e.checkMissingRender()
	}
}

// checkMissingRender says why the shard lacks head's render, unless that has been said.
func (e *examination) checkMissingRender() {
	row := e.row

	isHandedOver := row.Handover != nil && row.Handover.RenderDigest == row.HeadDigest
	deployHasStopped := row.Blocked != "" && row.lastAction() == rollout.DeployAction
	if isHandedOver || deployHasStopped || row.foundHeadUnhealthy() || e.has(heldBack, cannotRelease, recordPaused) {
		return
	}

	switch {
	case row.ShardPaused:
		e.add(shardPaused, "")
	case slices.ContainsFunc(e.peers, row.awaits):
		e.add(awaitsAWave, "")
	case row.Drift == NotDeployed:
		e.add(notDeployed, row.deployCommand())
	default:
		e.add(differs, row.deployCommand(), row.differenceDetails()...)
	}
}

// foundHeadUnhealthy reports whether head's release has proved unhealthy on the row's shard.
func (row Row) foundHeadUnhealthy() bool {
	isUnhealthy := row.soakIs(rollout.SoakUnhealthy, rollout.SoakRollingBack) && row.Soak.IsOf(row.HeadDigest)
	return isUnhealthy || row.rejectionOfHead() != nil
}

// awaits reports whether head's release is still under way on a peer of an earlier wave.
func (row Row) awaits(peer Row) bool {
	isEarlier := peer.Wave < row.Wave && !peer.ShardPaused
	isSoaking := peer.soakIs(rollout.SoakRunning) && peer.Soak.IsOf(row.HeadDigest)
	isHandedOver := peer.Handover != nil && peer.Handover.RenderDigest == row.HeadDigest

	return isEarlier && (isSoaking || isHandedOver)
}

func (row Row) differenceDetails() []Detail {
	var texts []string
	if row.HeadVersion != "" && row.Version != "" && row.HeadVersion != row.Version {
		texts = append(texts, fmt.Sprintf("it has %s, and head has %s", row.Version, row.HeadVersion))
	}
	if row.PendingCommit != "" {
		texts = append(texts, fmt.Sprintf("the deploy of %s is pending", ShortCommit(row.PendingCommit)))
	}
	return detailsOf(texts...)
}
