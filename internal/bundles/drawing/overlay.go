package drawing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
)

// presence says on which revisions something is so.
type presence struct {
	before bool
	after  bool
}

func (p presence) hasChanged() bool { return p.before != p.after }

// String returns "" if nothing has changed.
func (p presence) String() string {
	switch {
	case !p.hasChanged():
		return ""
	case p.after:
		return "new"
	default:
		return "removed"
	}
}

// node is a bundle, a name that is not in the channel, or a skipRange. A range is
// one node, since an edge to each of its bundles would bury the rest.
type node struct {
	name      string
	isRange   bool
	inChannel presence
	isHead    presence
}

func (n node) hasChanged() bool { return n.inChannel.hasChanged() || n.isHead.hasChanged() }

// The fields of a channel's entry that make edges.
const (
	replaces  = "replaces"
	skips     = "skips"
	skipRange = "skipRange"
)

// edge reads as in the catalog, from the newer bundle: from replaces to.
type edge struct {
	from   node
	field  string
	to     node
	exists presence
}

// link is an edge on one revision.
type link struct {
	from  string
	field string
	to    string
}

// revision is a channel on one side of the change.
type revision struct {
	bundles map[string]bool
	links   map[link]bool
	// superseded holds the names that an entry replaces or skips.
	superseded map[string]bool
	// ranges holds the skipRange of each bundle that has one.
	ranges map[string]string
}

func newRevision(entries []declcfg.ChannelEntry) revision {
	r := revision{
		bundles:    map[string]bool{},
		links:      map[link]bool{},
		superseded: map[string]bool{},
		ranges:     map[string]string{},
	}

	for _, entry := range entries {
		r.bundles[entry.Name] = true

		if entry.Replaces != "" {
			r.links[link{from: entry.Name, field: replaces, to: entry.Replaces}] = true
			r.superseded[entry.Replaces] = true
		}
		for _, name := range entry.Skips {
			r.links[link{from: entry.Name, field: skips, to: name}] = true
			r.superseded[name] = true
		}
		if entry.SkipRange != "" {
			r.links[link{from: entry.Name, field: skipRange, to: entry.SkipRange}] = true
			r.ranges[entry.Name] = entry.SkipRange
		}
	}

	return r
}

// isHead goes by opm's rule, in which a skipRange does not count.
func (r revision) isHead(name string) bool { return r.bundles[name] && !r.superseded[name] }

// overlay is both revisions of a channel. Its lists have the newest bundle first.
type overlay struct {
	channelID
	exists   presence
	versions versions
	before   revision
	after    revision

	// bundles are those of either revision.
	bundles []node
	edges   []edge

	// The change itself.
	heads          []node
	changedBundles []node
	changedEdges   []edge
}

func newOverlay(id channelID, before, after []declcfg.ChannelEntry, known versions) *overlay {
	o := &overlay{
		channelID: id,
		exists:    presence{before: len(before) > 0, after: len(after) > 0},
		versions:  known,
		before:    newRevision(before),
		after:     newRevision(after),
	}

	for _, name := range slices.SortedFunc(maps.Keys(union(o.before.bundles, o.after.bundles)), known.newestFirst) {
		o.bundles = append(o.bundles, o.bundle(name))
	}

	o.edges = slices.Concat(o.declaredEdges(), o.edgesWithinRanges())
	slices.SortFunc(o.edges, o.compareEdges)

	o.heads = where(o.bundles, func(n node) bool { return n.isHead.after })
	o.changedBundles = where(o.bundles, node.hasChanged)
	o.changedEdges = where(o.edges, func(e edge) bool { return e.exists.hasChanged() })

	return o
}

func (o *overlay) bundle(name string) node {
	return node{
		name:      name,
		inChannel: presence{before: o.before.bundles[name], after: o.after.bundles[name]},
		isHead:    presence{before: o.before.isHead(name), after: o.after.isHead(name)},
	}
}

func (o *overlay) declaredEdges() []edge {
	var edges []edge

	for l := range union(o.before.links, o.after.links) {
		to := o.bundle(l.to)
		if l.field == skipRange {
			to = node{name: l.to, isRange: true}
		}

		exists := presence{before: o.before.links[l], after: o.after.links[l]}
		edges = append(edges, edge{from: o.bundle(l.from), field: l.field, to: to, exists: exists})
	}

	return edges
}

// edgesWithinRanges gives each bundle that only a skipRange leads up from an edge from
// the newest bundle with such a range. Without one it would look like a dead end.
func (o *overlay) edgesWithinRanges() []edge {
	withRange := where(o.bundles, func(n node) bool { return o.after.ranges[n.name] != "" })

	var edges []edge
	for _, to := range o.bundles {
		if o.after.superseded[to.name] {
			continue
		}

		i := slices.IndexFunc(withRange, func(from node) bool {
			return from != to && o.versions.covers(o.after.ranges[from.name], to.name)
		})
		if i < 0 {
			continue
		}

		from := withRange[i]
		existed := to.inChannel.before && o.versions.covers(o.before.ranges[from.name], to.name)
		edges = append(edges, edge{from: from, field: skipRange, to: to, exists: presence{before: existed, after: true}})
	}

	return edges
}

func (o *overlay) compareEdges(a, b edge) int {
	if a.from != b.from {
		return o.versions.newestFirst(a.from.name, b.from.name)
	}
	if a.field != b.field {
		return strings.Compare(a.field, b.field)
	}

	// A range comes before the bundles within it.
	switch {
	case a.to.isRange && b.to.isRange:
		return cmp.Compare(a.to.name, b.to.name)
	case a.to.isRange:
		return -1
	case b.to.isRange:
		return 1
	default:
		return o.versions.newestFirst(a.to.name, b.to.name)
	}
}

func (o *overlay) hasChanged() bool { return len(o.changedBundles) > 0 || len(o.changedEdges) > 0 }

func (o *overlay) changesLike(other *overlay) bool {
	return o.pkg == other.pkg &&
		slices.Equal(o.heads, other.heads) &&
		slices.Equal(o.changedBundles, other.changedBundles) &&
		slices.Equal(o.changedEdges, other.changedEdges)
}

func union[K comparable](a, b map[K]bool) map[K]bool {
	both := maps.Clone(a)
	maps.Copy(both, b)

	return both
}

// where returns a new list of the values that keep accepts.
func where[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}
