package comment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/output/markdown"
	"scoper/internal/target"
)

// column is a heading and the kinds of target under it.
type column struct {
	title string
	kinds []string
	// optional columns appear only when they have something to show.
	optional bool
}

func (c column) holds(it item) bool { return slices.Contains(c.kinds, it.Kind) }

func (w *writer) columns() []column {
	return slices.DeleteFunc([]column{
		{"Check", []string{target.Check, target.Unique}, false},
		{"Index", []string{target.Bundle, target.Index}, false},
		{"Render", []string{target.Render}, false},
		{"Tasks", []string{target.Task}, true},
		{"Promote", []string{target.Promote}, true},
		{"Deploy", []string{target.Deploy}, false},
		{"Migrate", []string{target.Migrate}, true},
	}, func(c column) bool { return c.optional && !slices.ContainsFunc(w.items, c.holds) })
}

// table has a row for each addon, the worst first, and a legend with the counts.
func (w *writer) table() string {
	if len(w.items) == 0 {
		return ""
	}
	columns := w.columns()
	rows := [][]string{{"Addon"}}
	for _, c := range columns {
		rows[0] = append(rows[0], c.title)
	}
	addons := groupBy(w.items, func(it item) []string { return []string{it.Addon} })
	slices.SortStableFunc(addons, func(a, b group[string]) int {
		return cmp.Compare(min(worstFirst(a.items)[0].state, pending), min(worstFirst(b.items)[0].state, pending))
	})
	addons, more := first(w, addons, 2)
	for _, addon := range addons {
		row := []string{"across addons"}
		if addon.key != "" {
			row[0] = w.code(addon.key)
		}
		for _, c := range columns {
			row = append(row, w.cell(slices.DeleteFunc(slices.Clone(addon.items), func(it item) bool { return !c.holds(it) })))
		}
		rows = append(rows, row)
	}
	var legend []string
	for _, g := range byState(w.items) {
		legend = append(legend, fmt.Sprintf("%s %d %s", g.key.icon(), len(g.items), g.key.label(w.Plan.Origin.Purpose)))
	}
	return titled("Addons", paragraphs(markdown.Table(rows), andMore(more), strings.Join(legend, " · ")))
}

// cell names each target, unless many share a state.
func (w *writer) cell(items []item) string {
	const many = 4
	var lines []string
	for _, g := range byState(items) {
		if len(g.items) >= many {
			lines = append(lines, g.key.icon()+" "+markdown.Link(fmt.Sprintf("%d targets", len(g.items)), g.items[0].url))
			continue
		}
		for _, it := range g.items {
			lines = append(lines, g.key.icon()+" "+markdown.Link(w.text(shortName(it)), it.url))
		}
	}
	return strings.Join(lines, "<br>")
}

// shortName is a target's id without what its row and column say.
func shortName(it item) string {
	parts := strings.Split(string(it.ID), "/")[1:]
	at := 0
	if it.Kind == target.Task {
		at = 1
	}
	if it.Addon != "" {
		parts = slices.Delete(parts, at, at+1)
	}
	return cmp.Or(strings.Join(parts, "/"), it.Kind)
}
