package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/graph"
	"scoper/internal/output/markdown"
	"scoper/internal/render"
)

// previewRenders shows the diff of each render that a change has selected.
func previewRenders(page *markdown.Page, planned []graph.Planned) string {
	renders := slices.DeleteFunc(slices.Clone(planned), func(p graph.Planned) bool { return p.Forced })

	var blocks []string
	for i, target := range renders {
		// Diffs are costly, so none is made beyond those that the page has room for.
		if page.Limit > 0 && len(blocks) == page.Limit {
			page.Shortened = true
			blocks = append(blocks, markdown.AndMore(len(renders)-i))

			break
		}

		if diff := renderDiff(page, target.Change); diff != "" {
			name := markdown.Link(page.Code(string(target.ID)), target.URL)
			blocks = append(blocks, markdown.Paragraphs(name, diff))
		}
	}

	return markdown.Folded("Changes to the SelectorSyncSets", markdown.Paragraphs(blocks...))
}

// renderDiff returns "" if both revisions render the same objects.
func renderDiff(page *markdown.Page, change graph.Change) string {
	after, err := objectsOf(change.After)
	if err != nil {
		return "It does not render with this change."
	}

	before, beforeErr := objectsOf(change.Before) // no objects if it fails
	diff := render.Diff(before, after)

	switch {
	case beforeErr != nil:
		return markdown.Paragraphs("It did not render before, so all of it is shown.", page.Fence("diff", diff))
	case diff == "":
		return ""
	default:
		return page.Fence("diff", diff)
	}
}

// objectsOf returns no objects for a revision that does not have the target.
func objectsOf(t *graph.Target) ([]unstructured.Unstructured, error) {
	if t == nil {
		return nil, nil
	}

	return renderOf(t).Objects()
}
