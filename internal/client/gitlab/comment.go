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

	marker := markerPrefix + "note " + url.QueryEscape(strings.ReplaceAll(key, "-", "_")) + " -->"
	return Converge(ctx, func() error {
		notes, err := writer.listOwnNotes(ctx, marker)
		if err != nil || len(notes) > 0 {
			return err
		}

		_, err = writer.create(ctx, marker+"\n"+body)
		return err
	})
}
