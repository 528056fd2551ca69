package affected

import (
	"cmp"
	"context"
	"slices"

	"scoper/internal/graph"
)

// maxRecordsRead bounds the requests for earlier results. One is usually enough,
// since each Record carries on what it reused.
const maxRecordsRead = 20

// Record is what a default-branch pipeline leaves for later ones.
type Record struct {
	Version int    `json:"version"`
	Commit  string `json:"commit"`
	// Purpose and Coverage are the plan's. They say what passing proves.
	Purpose Purpose `json:"purpose"`
	Coverage
	// Passed includes the targets that the pipeline itself reused.
	Passed []graph.ID `json:"passed"`
	// Pending are those that it planned and that did not pass.
	Pending []graph.ID `json:"pending"`
	// Undone are those of Pending that should have changed the world without waiting for
	// a person. The pipeline may be green all the same, if the project lets their jobs
	// fail or has rules that leave them out.
	Undone []graph.ID `json:"undone,omitempty"`
	// Unfinished are those of Undone that are under way, or held back by such work.
	Unfinished []graph.ID `json:"unfinished,omitempty"`
}

// Results returns the Record of an earlier pipeline.
type Results func(ctx context.Context, pipeline int64) (Record, error)

// Reused is a target that an earlier pipeline has done.
type Reused struct {
	ID       graph.ID `json:"id"`
	Pipeline int64    `json:"pipeline"`
}

// Record returns the plan's record, given which of its targets have passed.
func (p *Plan) Record(passed func(graph.ID) bool) Record {
	record := Record{
		Version:  Version,
		Commit:   p.Head,
		Purpose:  p.Purpose,
		Coverage: p.Coverage,
		Passed:   []graph.ID{},
		Pending:  []graph.ID{},
	}

	for _, reused := range p.Reused {
		record.Passed = append(record.Passed, reused.ID)
	}

	for _, s := range p.Targets {
		if s.After == nil {
			continue
		}

		if passed(s.ID) {
			record.Passed = append(record.Passed, s.ID)
		} else {
			record.Pending = append(record.Pending, s.ID)
		}
	}

	return record
}

// proves reports whether the targets that have passed did the work that is wanted. A
// review builds images without publishing them, and so does an offline pipeline.
func (r Record) proves(base Base, wanted Coverage) bool {
	isOfBase := r.Version == Version && r.Commit == base.Commit
	didWholeTargets := r.Purpose == Release && !r.Outdated && (!r.Offline || wanted.Offline)

	return isOfBase && didWholeTargets && r.AddonsDir == wanted.AddonsDir
}

// ranAfterAll reports whether the pipeline had all that a target follows. A limited one
// may have run a task for an addon after only one of its environments.
func (r Record) ranAfterAll(t graph.Target, wanted Coverage) bool {
	if len(t.Follows) == 0 || r.Shortfall(wanted) == "" {
		return true
	}

	lackedAddons := t.Addon == "" && len(r.Addons) > 0
	lackedEnvironments := t.Environment == "" && len(r.Environments) > 0

	return !r.BaseGiven && !lackedAddons && !lackedEnvironments
}

// earlierWork is what the records of earlier pipelines show.
type earlierWork struct {
	// passedIn holds the pipeline in which each target has passed.
	passedIn map[graph.ID]int64
	// bases name only the pipelines whose records were used. Another may write its
	// record later, and the plan must come out the same when it is made again.
	bases []Base
}

// passedEarlier finds the affected targets that have passed in a pipeline, and whose
// inputs have been head's in that one and in every one since. Having passed once is not
// enough: after A, B and A again, a shard may hold B.
func passedEarlier(ctx context.Context, origin Origin, compared comparison, earlier Results) earlierWork {
	undecided := indexByID(compared.targets)

	found := earlierWork{passedIn: map[graph.ID]int64{}}
	for _, base := range origin.Bases {
		found.bases = append(found.bases, Base{Commit: base.Commit})
	}

	recordsRead := 0
	for i, base := range origin.Bases { // newest first
		for _, id := range compared.differing[base.Commit] {
			delete(undecided, id)
		}

		if len(undecided) == 0 || recordsRead == maxRecordsRead {
			break
		}
		if base.Pipeline == 0 {
			continue
		}

		recordsRead++
		record, err := earlier(ctx, base.Pipeline)
		if err != nil || !record.proves(base, origin.Coverage) {
			continue
		}
		found.bases[i] = base

		for _, id := range record.Pending {
			delete(undecided, id)
		}
		for _, id := range record.Passed {
			s := undecided[id]
			if s != nil && record.ranAfterAll(s.Target(), origin.Coverage) {
				found.passedIn[id] = base.Pipeline
				delete(undecided, id)
			}
		}
	}

	return found
}

// reuse splits the targets into those that are still to do, and those that have passed.
func reuse(targets []Selected, passedIn map[graph.ID]int64) (toDo []Selected, reused []Reused) {
	for _, s := range targets {
		if pipeline, passed := pipelineThatDid(s, passedIn); passed {
			reused = append(reused, Reused{ID: s.ID, Pipeline: pipeline})
		} else {
			toDo = append(toDo, s)
		}
	}

	slices.SortFunc(reused, func(a, b Reused) int { return cmp.Compare(a.ID, b.ID) })

	return toDo, reused
}

// pipelineThatDid returns the pipeline in which a target has passed. Steps stay
// together, because their manual jobs hang on the first: all go by that one.
func pipelineThatDid(s Selected, passedIn map[graph.ID]int64) (pipeline int64, passed bool) {
	t := s.Target()
	if t.Step.Name != "" && s.After == nil {
		return 0, false
	}

	pipeline, passed = passedIn[t.FirstStep()]

	return pipeline, passed
}

// withoutSelected leaves out the targets that are selected after all.
func withoutSelected(reused []Reused, selected []Selected) []Reused {
	byID := indexByID(selected)

	return filter(reused, func(r Reused) bool { return byID[r.ID] == nil })
}
