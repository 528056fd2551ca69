package status

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/fleet/rollout"
)

// Diagnosis is one thing that is wrong, or under way, in one place.
type Diagnosis struct {
	Place
	Advice
	Details []Detail
	// Command takes the next step, and may be empty.
	Command string
}

// Detail is what a shard or git says of a Diagnosis. It has a Text, Clusters or both.
type Detail struct {
	Text     string
	Clusters []string
	// IsLag means that it repeats one of the row's Lagging.
	IsLag bool
}

// Diagnoses returns those of the shards that could not be read, and then those of
// each row and publication, the worst first. A row that is not healthy, or has drifted,
// has at least one, unless its shard does or OCM delivers its addon.
func (r Report) Diagnoses() []Diagnosis {
	var all []Diagnosis
	for _, problem := range r.Problems {
		all = append(all, Diagnosis{
			Place:   Place{Environment: problem.Environment, Shard: problem.Shard},
			Advice:  shardFailed,
			Details: []Detail{{Text: problem.Message}},
			Command: "scoper doctor",
		})
	}

	// A release's fate on one shard explains why it has not reached another.
	ofAddon := map[Place][]Row{}
	for _, row := range r.Rows {
		ofAddon[row.everyShard()] = append(ofAddon[row.everyShard()], row)
	}

	for _, row := range r.Rows {
		all = append(all, diagnose(row, ofAddon[row.everyShard()])...)
	}
	for _, publication := range r.OCM {
		all = append(all, publication.diagnoses()...)
	}
	return all
}

func (row Row) everyShard() Place {
	return Place{Environment: row.Environment, Addon: row.Addon}
}

// examination gathers the diagnoses of one row.
type examination struct {
	row Row
	// peers are the addon's rows on all shards of the environment.
	peers []Row
	found []Diagnosis
}

func diagnose(row Row, peers []Row) []Diagnosis {
	e := examination{row: row, peers: peers}

	// Later checks leave out what an earlier one has explained.
	e.checkRelease()
	e.checkMigration()
	e.checkLastJob()
	e.checkWorkUnderWay()
	e.checkHealth()
	e.checkDrift()

	slices.SortStableFunc(e.found, func(a, b Diagnosis) int { return cmp.Compare(b.Severity, a.Severity) })
	return e.found
}

func (e *examination) add(advice Advice, command string, details ...Detail) {
	e.found = append(e.found, Diagnosis{Place: e.row.Place(), Advice: advice, Details: details, Command: command})
}

func (e *examination) has(advices ...Advice) bool {
	return slices.ContainsFunc(e.found, func(d Diagnosis) bool { return slices.Contains(advices, d.Advice) })
}

func detailsOf(texts ...string) []Detail {
	var details []Detail
	for _, text := range texts {
		details = append(details, Detail{Text: text})
	}
	return details
}

// checkRelease reports the health gate's verdict. A rollback stops being a problem
// once head has another render.
func (e *examination) checkRelease() {
	row := e.row
	rejection := row.rejectionOfHead()

	switch {
	case row.soakIs(rollout.SoakRollingBack):
		e.add(rollingBack, "", describeRelease(row.Soak.Release, row.Soak.Message))
	case row.soakIs(rollout.SoakUnhealthy):
		e.add(unhealthyRelease, "", describeRelease(row.Soak.Release, row.Soak.Message))
	case rejection != nil:
		e.add(rolledBack, row.confirmDeployCommand(), describeRelease(rejection.Release, rejection.Message))
	case row.lacksHead() && slices.ContainsFunc(e.peers, Row.foundHeadUnhealthy):
		e.add(heldBack, "")
	}
}

func (row Row) lacksHead() bool {
	return row.Drift == NotDeployed || row.Drift == Differs
}

func describeRelease(release rollout.Release, message string) Detail {
	return Detail{Text: fmt.Sprintf("%s: %s", release, message)}
}

func (row Row) soakIs(results ...rollout.SoakResult) bool {
	return row.Soak != nil && slices.Contains(results, row.Soak.Result)
}

// rejectionOfHead returns nil unless head's render was rolled back on this shard.
func (row Row) rejectionOfHead() *rollout.Rejection {
	recorded := rollout.Status{Rejected: row.Rejected}
	if rejection := recorded.RejectionOf(row.HeadDigest); rejection != nil {
		return rejection
	}

	if row.soakIs(rollout.SoakRolledBack) && row.Soak.IsOf(row.HeadDigest) {
		return &rollout.Rejection{Release: row.Soak.Release, Message: row.Soak.Message}
	}
	return nil
}

func (e *examination) checkMigration() {
	row := e.row

	switch {
	case len(row.Unsupported) > 0 && row.Phase.Reached(rollout.Adopted):
		e.add(cannotRelease, "", detailsOf(row.Unsupported...)...)
	case len(row.Unsupported) > 0:
		e.add(cannotMigrate, "", detailsOf(row.Unsupported...)...)
	}

	switch {
	case row.Phase.BetweenOwners():
		e.add(betweenOwners, row.dueStepCommand())
	case row.Phase == rollout.PartlyRolledBack:
		e.add(partlyRolledBack, row.dueStepCommand(), row.componentDetails(migrationComponent)...)
	}

	if len(row.Ignored) > 0 {
		var texts []string
		for _, ignored := range row.Ignored {
			texts = append(texts, ignored.String())
		}

		// With any other drift, --confirm could also accept a destructive change.
		command := ""
		if row.Drift == NotCarriedOut {
			command = row.confirmDeployCommand()
		}
		e.add(notCarriedOut, command, detailsOf(texts...)...)
	}

	if len(row.LeftBehind) > 0 {
		e.add(leftBehind, "", Detail{Clusters: row.LeftBehind})
	}
}

// migrationComponent is the component that rollout adds for an unfinished migration.
const migrationComponent = "migration"

func (row Row) componentDetails(name string) []Detail {
	for _, component := range row.Components {
		if component.Name == name {
			return detailsOf(component.Message)
		}
	}
	return nil
}

func (e *examination) checkLastJob() {
	row := e.row
	if row.BlockedBy == rollout.UnreadableRecord && row.Phase == "" {
		e.add(recordUnreadable, "", Detail{Text: row.Blocked})
		return
	}

	if row.Paused {
		e.add(recordPaused, row.unpauseCommand())
	}
	if row.Blocked == "" || e.explains(row.BlockedBy) {
		return
	}

	remedy := remedyFor(row.BlockedBy)
	command := ""
	if remedy.command != nil {
		command = remedy.command(row)
	}
	e.add(remedy.advice(row.BlockedBy), command, Detail{Text: row.Blocked})
}

// explains reports whether a diagnosis so far says all that a refusal would.
func (e *examination) explains(reason rollout.Reason) bool {
	switch reason {
	case rollout.UnhealthyRelease, rollout.Rejected:
		return e.has(rollingBack, unhealthyRelease, rolledBack, heldBack)
	case rollout.EarlierWave:
		// Its usual remedy, to pause the earlier shard, would let the bad release through.
		return e.has(heldBack) && e.row.lastAction() == rollout.DeployAction
	case rollout.Unsupported:
		return e.has(cannotMigrate, cannotRelease)
	case rollout.Paused:
		return e.has(recordPaused)
	}
	return false
}

// checkWorkUnderWay gives one diagnosis, with all that the record says of the work.
func (e *examination) checkWorkUnderWay() {
	row := e.row

	describe := func(release rollout.Release) Detail {
		if row.Waiting == "" {
			return Detail{Text: release.String()}
		}
		return describeRelease(release, row.Waiting)
	}

	switch {
	case row.Handover != nil:
		e.add(handedOver, "", describe(*row.Handover))
	case row.soakIs(rollout.SoakRunning):
		e.add(soaking, "", describe(row.Soak.Release))
	case row.Waiting != "":
		e.add(waiting, "", Detail{Text: row.Waiting})
	}
}
