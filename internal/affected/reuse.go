package affected

import (
	"cmp"
	"context"
	"slices"

	"scoper/internal/fleet/migrate"
	"scoper/internal/target"
)

// maxRecordsRead bounds the requests for earlier results. One is usually enough,
// since each Record carries on what it reused.
const maxRecordsRead = 20

// Record is what a default-branch pipeline leaves for later ones.
type Record struct {
	Version int    `json:"version"`
	Commit  string `json:"commit"`
	// Passed includes the targets that the pipeline itself reused.
	Passed []target.ID `json:"passed"`
	// Pending are those that it planned and that did not pass.
	Pending []target.ID `json:"pending"`
}

// Results returns the Record of an earlier pipeline.
type Results func(ctx context.Context, pipeline int64) (Record, error)

// Record returns the plan's record, given which of its targets have passed.
func (p *Plan) Record(passed func(target.ID) bool) Record {
	record := Record{Version: Version, Commit: p.Head, Passed: []target.ID{}, Pending: []target.ID{}}
	for _, reused := range p.Reused {
		record.Passed = append(record.Passed, reused.ID)
	}
	for _, s := range p.Targets {
		if s.After != nil && passed(s.ID) {
			record.Passed = append(record.Passed, s.ID)
		} else if s.After != nil {
			record.Pending = append(record.Pending, s.ID)
		}
	}
	return record
}

// reuse leaves out a target that passed in an earlier pipeline, if its inputs
// have been head's in that pipeline and in every one since. Having passed once
// is not enough: after A, B and A again, a shard may hold B.
func (p *Plan) reuse(ctx context.Context, differing map[string][]target.ID, earlier Results) {
	open := map[target.ID]bool{}
	for _, s := range p.Targets {
		open[s.ID] = true
	}
	passedIn, read := map[target.ID]int64{}, 0
	for _, base := range p.Origin.Bases {
		for _, id := range differing[base.Commit] {
			delete(open, id)
		}
		if len(open) == 0 || read == maxRecordsRead {
			break
		}
		if base.Pipeline == 0 {
			continue
		}
		read++
		record, err := earlier(ctx, base.Pipeline)
		if err != nil || record.Version != Version || record.Commit != base.Commit {
			continue
		}
		for _, id := range record.Pending {
			delete(open, id)
		}
		for _, id := range record.Passed {
			if open[id] {
				passedIn[id] = base.Pipeline
				delete(open, id)
			}
		}
	}
	p.Targets = slices.DeleteFunc(p.Targets, func(s Selected) bool {
		// A migration's manual jobs hang on its preflight, so they stay together.
		pipeline, passed := passedIn[s.ID]
		if s.Kind == target.Migrate && s.Shard != "" {
			pipeline, passed = passedIn[target.NewID(target.Migrate, s.Addon, s.Environment, s.Shard, string(migrate.Preflight))]
			passed = passed && s.After != nil
		}
		if passed {
			p.Reused = append(p.Reused, Reused{s.ID, pipeline})
		}
		return passed
	})
	slices.SortFunc(p.Reused, func(a, b Reused) int { return cmp.Compare(a.ID, b.ID) })
}
