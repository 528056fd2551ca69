package gitlab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// ErrSuperseded means that the note holds newer news, which was left in place.
var ErrSuperseded = errors.New("the comment already holds a later report")

// Publish puts a section into scoper's one note on a merge request, and keeps
// the other section. It returns the note's id.
//
// GitLab cannot make an edit conditional. So each write directly follows a read,
// and is followed by another that repairs what a simultaneous pipeline did.
func (c *Client) Publish(ctx context.Context, mergeRequest int64, section Section) (int64, error) {
	if len(section.Body) > MaxSection {
		return 0, fmt.Errorf("a report of %d bytes does not fit in a comment", len(section.Body))
	}
	if c.variable == jobTokenVariable {
		return 0, fmt.Errorf("commenting is %w with %s, and %s is not set", ErrNotAllowed, jobTokenVariable, TokenVariable)
	}
	user, _, err := c.api.Users.CurrentUser(api.WithContext(ctx))
	if err != nil {
		return 0, c.explain(err, "identifying the token's user")
	}
	p := publication{Client: c, mergeRequest: mergeRequest, author: user.ID, section: section}
	for range 2 {
		if err := Converge(ctx, func() error { return p.step(ctx) }); err != nil {
			return 0, err
		}
	}
	return p.note, nil
}

// publication is one call of Publish.
type publication struct {
	*Client
	mergeRequest int64
	author       int64
	section      Section
	// note is the id of the note that holds section, once one does.
	note int64
}

// step makes the newest of scoper's notes hold the newest of every section, and
// deletes the others: two pipelines may both have found none and posted.
func (p *publication) step(ctx context.Context) error {
	notes, err := p.ownNotes(ctx)
	if err != nil {
		return err
	}
	content := sections{}
	for _, note := range notes {
		content.read(note.Body)
	}
	current := content.offer(p.section)
	if len(notes) == 0 {
		return p.create(ctx, content.String())
	}
	newest := notes[len(notes)-1]
	if err := p.update(ctx, newest, content.String()); err != nil {
		return err
	}
	for _, spare := range notes[:len(notes)-1] {
		// A spare that stays is untidy, but no reason to call the report lost.
		_, _ = p.api.Notes.DeleteMergeRequestNote(p.project, p.mergeRequest, spare.ID, api.WithContext(ctx))
	}
	if !current {
		return fmt.Errorf("%w, of pipeline %d", ErrSuperseded, content[p.section.Part].Pipeline)
	}
	return nil
}

// ownNotes returns scoper's notes, oldest first. Anyone can type or quote the
// mark, so the author counts too.
func (p *publication) ownNotes(ctx context.Context) ([]*api.Note, error) {
	// In this order, a note that arrives meanwhile shifts no page.
	query := &api.ListMergeRequestNotesOptions{ListOptions: api.ListOptions{PerPage: perPage}, OrderBy: new("created_at"), Sort: new("asc")}
	notes, err := all(ctx, func(options ...api.RequestOptionFunc) ([]*api.Note, *api.Response, error) {
		return p.api.Notes.ListMergeRequestNotes(p.project, p.mergeRequest, query, options...)
	})
	return slices.DeleteFunc(notes, func(n *api.Note) bool {
		return n.System || n.Author.ID != p.author || !strings.HasPrefix(n.Body, noteMark)
	}), p.explain(err, "listing the comments on merge request %d", p.mergeRequest)
}

func (p *publication) create(ctx context.Context, body string) error {
	note, resp, err := p.api.Notes.CreateMergeRequestNote(p.project, p.mergeRequest, &api.CreateMergeRequestNoteOptions{Body: &body}, once(ctx)...)
	if err != nil {
		return p.explainWrite(resp, err, "commenting on merge request %d", p.mergeRequest)
	}
	p.note = note.ID
	return nil
}

// update posts anew if the note has gone or may no longer be edited.
func (p *publication) update(ctx context.Context, note *api.Note, body string) error {
	p.note = note.ID
	if note.Body == body {
		return nil
	}
	_, resp, err := p.api.Notes.UpdateMergeRequestNote(p.project, p.mergeRequest, note.ID, &api.UpdateMergeRequestNoteOptions{Body: &body}, once(ctx)...)
	err = p.explainWrite(resp, err, "editing the comment on merge request %d", p.mergeRequest)
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrNotAllowed) {
		return p.create(ctx, body)
	}
	return err
}
