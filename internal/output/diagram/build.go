package diagram

import (
	"slices"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

// OfPlan draws the chains from changed files to selected targets.
func OfPlan(plan *affected.Plan) *Diagram {
	d := newDiagram()
	for _, s := range plan.Targets {
		d.addNode(Node{
			ID:          string(s.ID),
			Kind:        s.Kind,
			Addon:       s.Addon,
			Environment: s.Environment,
			Change:      s.Change,
		})
	}

	d.addOrderEdges(plan.Work())

	for _, s := range plan.Targets {
		for _, reason := range s.Reasons {
			if !reason.Forced {
				d.addChain(reason, s.ID)
			}
		}
	}

	return d
}

// addChain draws the way from a reason's file to a target, with every node on that way.
func (d *Diagram) addChain(reason affected.Reason, target graph.ID) {
	d.addNode(Node{ID: reason.Path, Kind: fileKind})

	from := reason.Path
	for _, id := range append(slices.Clone(reason.Via), target) {
		d.addNode(Node{ID: string(id), Kind: id.Kind()})
		d.addEdge(from, string(id), Input)
		from = string(id)
	}
}

// OfGraph draws every target of a plan's head. If the plan is narrowed, it draws
// the selected targets and those that they depend on directly, so that none of
// their edges is hidden.
func OfGraph(plan *affected.Plan) *Diagram {
	targets := graph.Link(plan.Tree.AllTargets())

	complete := ofTargets(targets)
	if !plan.Narrows() {
		return complete
	}

	isSelected := map[string]bool{}
	for _, s := range plan.Targets {
		isSelected[string(s.ID)] = true
	}

	isDependency := map[string]bool{}
	for _, edge := range complete.Edges {
		if isSelected[edge.To] {
			isDependency[edge.From] = true
		}
	}

	kept := slices.DeleteFunc(targets, func(t graph.Target) bool {
		return !isSelected[string(t.ID)] && !isDependency[string(t.ID)]
	})

	return ofTargets(kept)
}

// ofTargets draws targets that graph.Link has linked.
func ofTargets(targets []graph.Target) *Diagram {
	d := newDiagram()
	for _, t := range targets {
		d.addNode(Node{
			ID:          string(t.ID),
			Kind:        t.ID.Kind(),
			Addon:       t.Addon,
			Environment: t.Environment,
		})
	}

	// The first edge between two nodes stays, so Order wins over Input.
	d.addOrderEdges(targets)
	d.addInputEdges(targets)

	return d
}

// addOrderEdges leads to each target from those that run before it.
func (d *Diagram) addOrderEdges(targets []graph.Target) {
	for _, t := range targets {
		for _, earlier := range slices.Concat(t.Needs, t.After) {
			d.addEdge(string(earlier), string(t.ID), Order)
		}
	}
}

// addInputEdges leads to each target from those through which it gets its inputs.
func (d *Diagram) addInputEdges(targets []graph.Target) {
	for _, t := range targets {
		for _, source := range t.Inputs.Sources() {
			if len(source.Via) == 0 {
				continue
			}

			nearest := source.Via[len(source.Via)-1]
			d.addEdge(string(nearest), string(t.ID), Input)
		}
	}
}
