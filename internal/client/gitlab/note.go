package gitlab

import (
	"context"
	"errors"
	"fmt"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// ErrSuperseded means that the note holds a newer section, which was left in place.
var ErrSuperseded = errors.New("the comment already holds a later report")

// Publish puts a section into scoper's one note on a merge request, and keeps
// the other section. It returns the note's id.
func (c *Client) Publish(ctx context.Context, mergeRequest int64, section Section) (int64, error) {
	if len(section.Body) > MaxSectionBytes {
		return 0, fmt.Errorf("a report of %d bytes does not fit in a comment", len(section.Body))
	}

	writer, err := c.noteWriterFor(ctx, mergeRequest)
	if err != nil {
		return 0, err
	}

	// GitLab cannot make an edit conditional. So each write directly follows a
	// read, and a second pass repairs what a simultaneous pipeline did.
	const passes = 2
	var noteID int64
	for range passes {
		err := Converge(ctx, func() error {
			var err error
			noteID, err = writer.reconcile(ctx, section)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return noteID, nil
}

// noteWriter reads and writes scoper's notes on one merge request.
type noteWriter struct {
	*Client
	mergeRequest int64
	// author is the id of the token's user.
	author int64
}

func (c *Client) noteWriterFor(ctx context.Context, mergeRequest int64) (noteWriter, error) {
	if c.tokenVariable == jobTokenVariable {
		return noteWriter{}, fmt.Errorf("commenting is %w with %s, and %s is not set",
			ErrNotAllowed, jobTokenVariable, TokenVariable)
	}

	user, _, err := complete(c.api.Users.CurrentUser(api.WithContext(ctx)))
	if err != nil {
		return noteWriter{}, c.wrapError(err, "identifying the token's user")
	}
	return noteWriter{Client: c, mergeRequest: mergeRequest, author: user.ID}, nil
}

// reconcile leaves one note of scoper's, which holds the newest section of every
// part, and returns its id. There can be several to begin with: two pipelines may
// both have found none and posted. The error is ErrSuperseded if section is not
// the newest of its part.
func (w noteWriter) reconcile(ctx context.Context, section Section) (int64, error) {
	notes, err := w.listOwnNotes(ctx, noteMarker)
	if err != nil {
		return 0, err
	}

	content := sections{}
	for _, note := range notes {
		content.addFromNote(note.Body)
	}
	added := content.addUnlessOlder(section)

	if len(notes) == 0 {
		return w.create(ctx, content.String())
	}

	newest := notes[len(notes)-1]
	noteID, err := w.update(ctx, newest, content.String())
	if err != nil {
		return 0, err
	}
	w.deleteDuplicates(ctx, notes[:len(notes)-1])

	if !added {
		return 0, fmt.Errorf("%w, of pipeline %d", ErrSuperseded, content[section.Part].Pipeline)
	}
	return noteID, nil
}

// listOwnNotes returns scoper's notes that begin with a marker, oldest first.
func (w noteWriter) listOwnNotes(ctx context.Context, marker string) ([]*api.Note, error) {
	// In this order, a note that is posted meanwhile shifts no page.
	query := &api.ListMergeRequestNotesOptions{
		ListOptions: api.ListOptions{PerPage: perPage},
		OrderBy:     new("created_at"),
		Sort:        new("asc"),
	}
	list := func(options ...api.RequestOptionFunc) ([]*api.Note, *api.Response, error) {
		return w.api.Notes.ListMergeRequestNotes(w.project, w.mergeRequest, query, options...)
	}
	notes, err := listAll(ctx, list)
	if err != nil {
		return nil, w.wrapError(err, "listing the comments on merge request %d", w.mergeRequest)
	}

	var own []*api.Note
	for _, note := range notes {
		// Anyone can type or quote the marker, so the author counts too.
		writtenByUs := !note.System && note.Author.ID == w.author
		if writtenByUs && strings.HasPrefix(note.Body, marker) {
			own = append(own, note)
		}
	}
	return own, nil
}

// create posts a note and returns its id.
func (w noteWriter) create(ctx context.Context, body string) (int64, error) {
	request := &api.CreateMergeRequestNoteOptions{Body: &body}
	note, resp, err := complete(w.api.Notes.CreateMergeRequestNote(
		w.project, w.mergeRequest, request, withoutRetries(ctx)...))
	if err != nil {
		return 0, w.wrapWriteError(resp, err, "commenting on merge request %d", w.mergeRequest)
	}
	return note.ID, nil
}

// update gives a note the body, or posts another if that one has been deleted or
// may not be edited. It returns the id of the note that has the body.
func (w noteWriter) update(ctx context.Context, note *api.Note, body string) (int64, error) {
	if note.Body == body {
		return note.ID, nil
	}

	request := &api.UpdateMergeRequestNoteOptions{Body: &body}
	_, resp, err := complete(w.api.Notes.UpdateMergeRequestNote(
		w.project, w.mergeRequest, note.ID, request, withoutRetries(ctx)...))
	if err == nil {
		return note.ID, nil
	}

	err = w.wrapWriteError(resp, err, "editing the comment on merge request %d", w.mergeRequest)
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrNotAllowed) {
		return w.create(ctx, body)
	}
	return 0, err
}

// deleteDuplicates ignores errors. A duplicate that stays is untidy, but the
// report has been published all the same.
func (w noteWriter) deleteDuplicates(ctx context.Context, duplicates []*api.Note) {
	for _, note := range duplicates {
		_, _ = w.api.Notes.DeleteMergeRequestNote(
			w.project, w.mergeRequest, note.ID, api.WithContext(ctx))
	}
}
