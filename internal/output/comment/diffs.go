package comment

import (
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/diff"
	"scoper/internal/output/markdown"
)

// maxPictures is how many pictures a comment has. GitLab draws the first few unasked,
// and each of the others after a click.
const maxPictures = 8

// diffs shows what the change does to the targets of the kinds that have a View.
func (w *writer) diffs(view *graph.View) string {
	items := itemsWhere(w.unbatched(), func(it *item) bool { return it.kind.View == view && !it.IsForced() })

	var diffs []diff.Diff
	itemByID := map[graph.ID]*item{}
	more := 0

	for i, it := range items {
		d := w.diffOf(it)
		if d.IsEmpty() {
			continue
		}

		// Diffs are costly, so none is made after the first that the page has no room for.
		joined := diff.Join(diffs, d)
		if w.page.Limit > 0 && len(joined) > w.page.Limit {
			w.page.Shortened = true
			more = len(items) - i

			break
		}

		diffs = joined
		itemByID[it.ID] = it
	}

	var blocks []string
	for _, d := range diffs {
		subjects := []*item{itemByID[d.Target.ID]}
		for _, other := range d.Also {
			subjects = append(subjects, itemByID[other.ID])
		}

		// The errors are among the findings.
		blocks = append(blocks, w.links(subjects), d.Note, w.pictures(d))
		if d.Hunks != "" {
			blocks = append(blocks, w.page.Fence("diff", d.Hunks))
		}
	}
	blocks = append(blocks, markdown.AndMore(more))

	return markdown.Folded("Changes to the "+view.Title, markdown.Paragraphs(blocks...))
}

// pictures shows each picture whole or not at all, since Mermaid cannot read a part of one.
func (w *writer) pictures(d diff.Diff) string {
	var blocks []string

	for i, picture := range d.Pictures {
		if w.page.Limit > 0 && w.picturesDrawn >= min(w.page.Limit, maxPictures) {
			w.page.Shortened = true
			blocks = append(blocks, "There is no room for "+words.Count(len(d.Pictures)-i, "more picture")+".")

			break
		}

		// Targets with the same diff may differ in the rest, which a picture counts.
		caption := w.page.Text(picture.Caption)
		if len(d.Also) > 0 {
			caption += ", as in " + w.page.Code(string(d.Target.ID))
		}

		blocks = append(blocks, caption+":", markdown.Fence("mermaid", picture.Mermaid))
		w.picturesDrawn++
		w.mermaidBytes += len(picture.Mermaid)
	}

	return markdown.Paragraphs(blocks...)
}

func (r *Report) diffOf(it *item) diff.Diff {
	d, _ := r.diffByID.Get(it.ID, func() (diff.Diff, error) {
		return diff.Of(r.Plan.Tree.Context(), *it.Selected), nil
	})

	return d
}
