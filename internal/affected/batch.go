package affected

import (
	"fmt"

	"scoper/internal/graph"
)

// Batch is targets of a plan that people read of together.
type Batch struct {
	graph.Batch
	// Whole describes them like one target, with the batch's Name and all their reasons.
	// It has no Before or After.
	Whole Selected
}

// Batches is those of one plan, in the order of their kinds.
type Batches struct {
	All      []*Batch
	byTarget map[graph.ID]*Batch
}

// Of returns the batch of a target, or nil.
func (b Batches) Of(id graph.ID) *Batch { return b.byTarget[id] }

// Without returns the targets that are in no batch.
func (b Batches) Without(targets []Selected) []Selected {
	return filter(targets, func(s Selected) bool { return b.Of(s.ID) == nil })
}

// Batches asks each kind which of its targets are too many to list.
func (p *Plan) Batches() Batches {
	changesByKind := map[string][]graph.Change{}
	for _, s := range p.Targets {
		changesByKind[s.Kind] = append(changesByKind[s.Kind], graph.Change{Before: s.Before, After: s.After})
	}

	batches := Batches{byTarget: map[graph.ID]*Batch{}}

	for _, finder := range p.Tree.Finders {
		kind := finder.Kind
		if kind.Batches == nil {
			continue
		}

		for _, declared := range kind.Batches(changesByKind[kind.Name]) {
			batch := &Batch{Batch: declared, Whole: p.asOneTarget(declared)}

			batches.All = append(batches.All, batch)
			for _, id := range declared.Targets {
				batches.byTarget[id] = batch
			}
		}
	}

	return batches
}

// asOneTarget counts a batch as modified, unless all its targets are added or removed.
func (p *Plan) asOneTarget(batch graph.Batch) Selected {
	first := p.Find(batch.Targets[0])
	whole := Selected{ID: batch.Name, Kind: first.Kind, Change: first.Change}
	isKnown := map[string]bool{}

	for _, id := range batch.Targets {
		s := p.Find(id)
		if s.Change != whole.Change {
			whole.Change = Modified
		}

		for _, reason := range s.Reasons {
			if key := fmt.Sprint(reason); !isKnown[key] {
				isKnown[key] = true
				whole.Reasons = append(whole.Reasons, reason)
			}
		}
	}
	whole.Reasons = mergeReasons(whole.Reasons)

	return whole
}
