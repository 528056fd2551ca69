package gitlab

import (
	"context"
	"errors"
	"net/url"
	"strings"
)

// CommentOnCommit posts a note of its own on the merge request that brought a commit to
// a branch, unless one with that key is there. Unlike an edit of the report, that notifies
// people. A commit that was pushed directly gets none.
func (c *Client) CommentOnCommit(ctx context.Context, commit, branch, key, body string) error {
	merged, err := c.MergedBy(ctx, commit, branch)
	if errors.Is(err, errPushedDirectly) {
		return nil
	}
	if err != nil {
		return err
	}

	writer, err := c.noteWriterFor(ctx, merged.IID)
	if err != nil {
		return err
	}

	// An HTML comment must not hold two hyphens in a row.
	escapedKey := strings.ReplaceAll(url.QueryEscape(key), "-", "%2D")
	marker := markerPrefix + "note " + escapedKey + " -->"

	return Converge(ctx, func() error { return writer.createOnce(ctx, marker, body) })
}

// createOnce leaves one note that begins with the marker.
func (w noteWriter) createOnce(ctx context.Context, marker, body string) error {
	notes, err := w.listOwnNotes(ctx, marker)
	if err != nil || len(notes) > 0 {
		return err
	}

	if _, err := w.create(ctx, marker+"\n"+body); err != nil {
		return err
	}

	// The shards of a wave work at once, so another may have found none too. All keep the oldest.
	notes, err = w.listOwnNotes(ctx, marker)
	if err == nil && len(notes) > 1 {
		w.deleteDuplicates(ctx, notes[1:])
	}
	return nil
}
