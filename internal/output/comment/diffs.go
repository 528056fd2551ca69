package comment

import (
	"scoper/internal/graph"
	"scoper/internal/output/diff"
	"scoper/internal/output/markdown"
)

// diffs shows what the change does to the targets of a kind that has a View.
func (w *writer) diffs(kind *graph.Kind) string {
	items := itemsWhere(w.unbatched(), func(it item) bool { return it.kind == kind && !it.IsForced() })

	var blocks []string
	for i, it := range items {
		// Diffs are costly, so none is made beyond those that the page has room for.
		if w.page.Limit > 0 && len(blocks) == w.page.Limit {
			w.page.Shortened = true
			blocks = append(blocks, markdown.AndMore(len(items)-i))

			break
		}

		d := w.diffOf(it)
		if d.IsEmpty() {
			continue
		}

		// The errors are among the findings.
		block := markdown.Paragraphs(w.link(it), d.Note)
		if d.Hunks != "" {
			block = markdown.Paragraphs(block, w.page.Fence("diff", d.Hunks))
		}

		blocks = append(blocks, block)
	}

	return markdown.Folded("Changes to the "+kind.View.Title, markdown.Paragraphs(blocks...))
}

func (r *Report) diffOf(it item) diff.Diff {
	d, _ := r.diffByID.Get(it.ID, func() (diff.Diff, error) {
		return diff.Of(r.Plan.Tree.Context(), it.Selected), nil
	})

	return d
}
