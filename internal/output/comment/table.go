package comment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/markdown"
)

// table has a row for each addon and batch, and a legend with the counts.
func (w *writer) table() string {
	if len(w.items) == 0 {
		return ""
	}

	columns := w.columns()
	rows := [][]string{slices.Concat([]string{"Addon"}, columns)}

	addons, more := markdown.First(w.page, byAddon(w.unbatched()), markdown.Important)
	for _, addon := range addons {
		rows = append(rows, row(w.addonCell(addon), addon.items, columns, w.cell))
	}

	for _, batch := range w.batches.All {
		rows = append(rows, row(w.page.Code(string(batch.Name)), w.itemsOf(batch), columns, countingCell))
	}

	var legend []string
	for _, g := range byState(w.items) {
		legend = append(legend, fmt.Sprintf("%s %d %s", g.key.icon(), len(g.items), w.label(g.key)))
	}

	body := markdown.Paragraphs(markdown.Table(rows), markdown.AndMore(more), strings.Join(legend, " · "))

	return markdown.Titled("Addons", body)
}

// addonCell names an addon, with its folder's old name and the releases that change.
func (w *writer) addonCell(addon *group[string]) string {
	if addon.key == "" {
		return "across addons"
	}

	lines := []string{w.page.Code(addon.key)}
	addOnce := func(line string) {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}

	for _, it := range addon.items {
		if it.Change == affected.Renamed && it.Before.Addon != it.Addon {
			addOnce("renamed from " + w.page.Code(it.Before.Addon))
		}
	}

	for _, it := range addon.items {
		switch release := it.ReleaseChange(); {
		case release == "":
		case it.Environment == "":
			addOnce(w.page.Code(release))
		default:
			addOnce(w.page.Code(release) + " in " + w.page.Text(it.Environment))
		}
	}

	return strings.Join(lines, "<br>")
}

func columnOf(kind *graph.Kind) string { return cmp.Or(kind.Column.Title, kind.Name) }

// columns returns the titles of the columns that have items or are always shown,
// in the order of the kinds.
func (w *writer) columns() []string {
	hasItems := map[*graph.Kind]bool{}
	for _, it := range w.items {
		hasItems[it.kind] = true
	}

	var titles []string
	for _, finder := range w.Plan.Tree.Finders {
		kind := finder.Kind
		isShown := kind.Column.Always || hasItems[kind]

		if isShown && !slices.Contains(titles, columnOf(kind)) {
			titles = append(titles, columnOf(kind))
		}
	}

	return titles
}

// byAddon groups items by their addon. Addons in trouble come first, the worst at the top.
func byAddon(items []*item) []*group[string] {
	var addons grouping[string]
	worst := map[string]state{}

	for _, it := range items {
		addons.add(it.Addon, it)

		if _, seen := worst[it.Addon]; !seen {
			worst[it.Addon] = pending // anything better counts the same
		}
		worst[it.Addon] = min(worst[it.Addon], it.state)
	}

	return slices.SortedStableFunc(slices.Values(addons.groups), func(a, b *group[string]) int {
		return cmp.Compare(worst[a.key], worst[b.key])
	})
}

// row returns a name, and a cell for the items of each column.
func row(name string, items []*item, columns []string, cell func([]*item) string) []string {
	cells := []string{name}
	for _, column := range columns {
		cells = append(cells, cell(itemsWhere(items, func(it *item) bool { return columnOf(it.kind) == column })))
	}

	return cells
}

// countingCell counts the targets in each state.
func countingCell(items []*item) string {
	var lines []string
	for _, g := range byState(items) {
		lines = append(lines, countOf(g))
	}

	return strings.Join(lines, "<br>")
}

func countOf(g *group[state]) string {
	return g.key.icon() + " " + markdown.Link(words.Count(len(g.items), "target"), g.items[0].url)
}

// cell names each target, unless many share a state.
func (w *writer) cell(items []*item) string {
	const many = 4

	var lines []string
	for _, g := range byState(items) {
		if len(g.items) >= many {
			lines = append(lines, countOf(g))

			continue
		}

		for _, it := range g.items {
			lines = append(lines, g.key.icon()+" "+markdown.Link(w.page.Text(shortName(it)), it.url))
		}
	}

	return strings.Join(lines, "<br>")
}

// shortName is a target's id without the kind and the addon, which its column and row say.
func shortName(it *item) string {
	parts := strings.Split(string(it.ID), "/")
	if it.Addon != "" {
		index := it.kind.AddonIndex()
		parts = slices.Delete(parts, index, index+1)
	}

	return cmp.Or(strings.Join(parts[1:], "/"), it.Kind)
}
