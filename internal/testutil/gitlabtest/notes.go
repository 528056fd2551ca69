package gitlabtest

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

const maxNote = 1_000_000

// Note is a comment on a merge request.
type Note struct {
	ID           int64
	MergeRequest int64
	Author       int64
	Body         string
}

// AddNote adds a comment as if a user had typed it.
func (s *Server) AddNote(mergeRequest, author int64, body string) {
	defer s.lock()()
	s.notes = append(s.notes, &Note{ID: s.nextID(), MergeRequest: mergeRequest, Author: author, Body: body})
}

// Notes returns the comments on a merge request, oldest first.
func (s *Server) Notes(mergeRequest int64) []Note {
	defer s.lock()()
	var notes []Note
	for _, n := range s.notes {
		if n.MergeRequest == mergeRequest {
			notes = append(notes, *n)
		}
	}
	return notes
}

// QuickActions returns the lines of notes and descriptions that were taken for
// commands. It is stricter than GitLab, which spares those in code blocks.
func (s *Server) QuickActions() []string {
	defer s.lock()()
	return slices.Clone(s.quickActions)
}

// runQuickActions returns the text as GitLab would store it.
func (s *Server) runQuickActions(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "")) {
		if strings.HasPrefix(line, "/") {
			s.quickActions = append(s.quickActions, strings.TrimSpace(line))
		} else {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

func (s *Server) routeNotes() {
	s.handle("GET ~/merge_requests/{iid}/notes", always, s.listNotes)
	s.handle("POST ~/merge_requests/{iid}/notes", never, s.createNote)
	s.handle("PUT ~/merge_requests/{iid}/notes/{id}", never, func(w http.ResponseWriter, r *http.Request) {
		if note := s.ownNote(w, r); note != nil && s.readBody(w, r, note) {
			reply(w, http.StatusOK, note.wire())
		}
	})
	s.handle("DELETE ~/merge_requests/{iid}/notes/{id}", never, func(w http.ResponseWriter, r *http.Request) {
		if note := s.ownNote(w, r); note != nil {
			s.notes = slices.DeleteFunc(s.notes, func(n *Note) bool { return n == note })
			w.WriteHeader(http.StatusNoContent)
		}
	})
}

func (n *Note) wire() api.Note {
	return api.Note{ID: n.ID, Body: n.Body, Author: api.NoteAuthor{ID: n.Author}}
}

func (s *Server) listNotes(w http.ResponseWriter, r *http.Request) {
	m := s.mergeRequest(w, r)
	if m == nil {
		return
	}
	var found []api.Note
	for _, n := range s.notes {
		if n.MergeRequest == m.IID {
			found = append(found, n.wire())
		}
	}
	if r.URL.Query().Get("sort") != "asc" {
		slices.Reverse(found)
	}
	replyPage(w, r, found)
}

func (s *Server) createNote(w http.ResponseWriter, r *http.Request) {
	m := s.mergeRequest(w, r)
	if m == nil {
		return
	}
	if note := (&Note{ID: s.nextID(), MergeRequest: m.IID, Author: BotID}); s.readBody(w, r, note) {
		s.notes = append(s.notes, note)
		reply(w, http.StatusCreated, note.wire())
	}
}

// readBody sets the note's text, or answers the request itself.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request, note *Note) bool {
	var sent struct{ Body string }
	if !decode(w, r, &sent) {
		return false
	}
	if sent.Body == "" || utf8.RuneCountInString(sent.Body) > maxNote {
		refuse(w, http.StatusBadRequest)
		return false
	}
	body := s.runQuickActions(sent.Body)
	if body == "" {
		reply(w, http.StatusAccepted, struct{}{})
		return false
	}
	note.Body = body
	return true
}

// ownNote answers the request itself when it returns nil.
func (s *Server) ownNote(w http.ResponseWriter, r *http.Request) *Note {
	i := slices.IndexFunc(s.notes, func(n *Note) bool { return n.ID == number(r, "id") && n.MergeRequest == number(r, "iid") })
	switch {
	case i < 0:
		refuse(w, http.StatusNotFound)
	case s.notes[i].Author != BotID:
		refuse(w, http.StatusForbidden)
	default:
		return s.notes[i]
	}
	return nil
}
