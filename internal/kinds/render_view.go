package kinds

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/graph"
	"scoper/internal/render"
)

// renderTexts shows both sides of a render as YAML documents, with the values of Secrets hidden.
func renderTexts(_ context.Context, change graph.Change) (before, after graph.Text) {
	oldObjects, oldErr := objectsOf(change.Before)
	newObjects, newErr := objectsOf(change.After)
	oldText, newText := render.MaskedTexts(oldObjects, newObjects)

	return graph.Text{Lines: oldText, Err: oldErr}, graph.Text{Lines: newText, Err: newErr}
}

// objectsOf returns no objects for a revision that does not have the target.
func objectsOf(t *graph.Target) ([]unstructured.Unstructured, error) {
	if t == nil {
		return nil, nil
	}

	in := renderOf(t)
	in.Spec = in.Spec.WithoutCopiesOfPullSecret()

	return in.Objects()
}
