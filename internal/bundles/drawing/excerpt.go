package drawing

import "slices"

const (
	// maxFanOut is how many new, or removed, edges one field of a bundle shows. A bundle
	// that skips fifty others must leave room for the other changes.
	maxFanOut = 3
	// maxHeads is how many heads an invalid channel shows.
	maxHeads = 3
)

// excerpt is what one picture shows of some channels that change alike.
type excerpt struct {
	channels alike
	nodes    []node
	edges    []edge
}

// newExcerpt takes the head, the newest limit changes, and a little of what surrounds them.
func newExcerpt(channels alike, limit int) *excerpt {
	x := &excerpt{channels: channels}
	change := channels[0]

	for _, head := range first(change.heads, min(limit, maxHeads)) {
		x.addNode(head)
	}
	for _, e := range first(withinFanOut(change.changedEdges), limit) {
		x.addEdge(e)
	}

	// A bundle can come or go while no edge does.
	for _, bundle := range first(where(change.changedBundles, x.lacks), max(limit-len(x.edges), 0)) {
		x.addNode(bundle)
	}

	for _, e := range first(x.context(), limit/2) {
		x.addEdge(e)
	}

	return x
}

// withinFanOut leaves out the edges beyond maxFanOut.
func withinFanOut(edges []edge) []edge {
	counts := map[edge]int{}

	var kept []edge
	for _, e := range edges {
		fan := edge{from: e.from, field: e.field, exists: e.exists}
		counts[fan]++

		if counts[fan] <= maxFanOut {
			kept = append(kept, e)
		}
	}

	return kept
}

// context returns the unchanged edges that are worth showing, the best first: those between
// the nodes so far, those to a bundle that comes or goes, and one more step of replaces.
func (x *excerpt) context() []edge {
	var between, toChanged, steps []edge

	for _, e := range x.channels[0].edges {
		isApart := x.lacks(e.from) && x.lacks(e.to)
		if e.exists.hasChanged() || isApart || !x.isInEveryChannel(e) {
			continue
		}

		switch {
		case !x.lacks(e.from) && !x.lacks(e.to):
			between = append(between, e)
		case e.to.inChannel.hasChanged():
			toChanged = append(toChanged, e)
		case e.field == replaces:
			steps = append(steps, e)
		}
	}

	return slices.Concat(between, toChanged, steps)
}

func (x *excerpt) isInEveryChannel(e edge) bool {
	return !slices.ContainsFunc(x.channels, func(channel *overlay) bool { return !slices.Contains(channel.edges, e) })
}

func (x *excerpt) lacks(n node) bool { return !slices.Contains(x.nodes, n) }

func (x *excerpt) addNode(n node) {
	if x.lacks(n) {
		x.nodes = append(x.nodes, n)
	}
}

func (x *excerpt) addEdge(e edge) {
	x.addNode(e.from)
	x.addNode(e.to)
	x.edges = append(x.edges, e)
}

// span is a number that may differ between the channels.
type span struct {
	least int
	most  int
}

// count counts the bundles that match in each channel.
func (x *excerpt) count(matches func(node) bool) span {
	var counts []int
	for _, channel := range x.channels {
		counts = append(counts, len(where(channel.bundles, matches)))
	}

	return span{least: slices.Min(counts), most: slices.Max(counts)}
}

// hiddenEdges returns the changed edges that are not shown.
func (x *excerpt) hiddenEdges() []edge {
	return where(x.channels[0].changedEdges, func(e edge) bool { return !slices.Contains(x.edges, e) })
}

// cutEnds returns the shown bundles at which a chain of replaces goes on out of the
// picture, and those at which one comes back in.
func (x *excerpt) cutEnds() (out, in []node) {
	for _, e := range x.channels[0].edges {
		isInChannel := e.to.inChannel != presence{}
		if e.field != replaces || !isInChannel || x.lacks(e.from) == x.lacks(e.to) {
			continue
		}

		if x.lacks(e.to) {
			out = append(out, e.from)
		} else {
			in = append(in, e.to)
		}
	}

	return out, in
}

func first[T any](values []T, count int) []T { return values[:min(len(values), count)] }
