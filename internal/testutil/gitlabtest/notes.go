package gitlabtest

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// maxNoteLength is GitLab's limit, in characters.
const maxNoteLength = 1_000_000

// Note is a comment on a merge request.
type Note struct {
	ID           int64
	MergeRequest int64
	Author       int64
	Body         string
}

// AddNote adds a comment as if a user had typed it.
func (s *Server) AddNote(mergeRequest, author int64, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.notes = append(s.notes, &Note{
		ID:           s.nextID(),
		MergeRequest: mergeRequest,
		Author:       author,
		Body:         body,
	})
}

// Notes returns the comments on a merge request, oldest first.
func (s *Server) Notes(mergeRequest int64) []Note {
	s.mu.Lock()
	defer s.mu.Unlock()

	var notes []Note
	for _, note := range s.notes {
		if note.MergeRequest == mergeRequest {
			notes = append(notes, *note)
		}
	}
	return notes
}

// QuickActions returns the lines of notes and descriptions that were taken for
// commands, such as /merge. It is stricter than GitLab, which ignores those in
// code blocks.
func (s *Server) QuickActions() []string {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.quickActions)
}

// runQuickActions records the lines that start with "/", and returns the rest of
// the text, which is what GitLab would store.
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

func (s *Server) listNotes(w http.ResponseWriter, r *http.Request) {
	mr := s.findMergeRequest(pathID(r, "iid"))
	if mr == nil {
		writeError(w, http.StatusNotFound)
		return
	}

	var found []api.Note
	for _, note := range s.notes {
		if note.MergeRequest == mr.IID {
			found = append(found, apiNote(note))
		}
	}
	if r.URL.Query().Get("sort") != "asc" {
		slices.Reverse(found)
	}
	writePage(w, r, found)
}

func (s *Server) createNote(w http.ResponseWriter, r *http.Request) {
	mr := s.findMergeRequest(pathID(r, "iid"))
	if mr == nil {
		writeError(w, http.StatusNotFound)
		return
	}

	note := &Note{ID: s.nextID(), MergeRequest: mr.IID, Author: BotID}
	body, ok := s.noteBodyOrRespond(w, r)
	if !ok {
		return
	}

	note.Body = body
	s.notes = append(s.notes, note)
	writeJSON(w, http.StatusCreated, apiNote(note))
}

func (s *Server) updateNote(w http.ResponseWriter, r *http.Request) {
	note := s.ownNoteOrReject(w, r)
	if note == nil {
		return
	}
	body, ok := s.noteBodyOrRespond(w, r)
	if !ok {
		return
	}

	note.Body = body
	writeJSON(w, http.StatusOK, apiNote(note))
}

func (s *Server) deleteNote(w http.ResponseWriter, r *http.Request) {
	note := s.ownNoteOrReject(w, r)
	if note == nil {
		return
	}

	s.notes = slices.DeleteFunc(s.notes, func(other *Note) bool { return other == note })
	w.WriteHeader(http.StatusNoContent)
}

// noteBodyOrRespond runs the quick actions in a request, and returns the text to
// store. If the text is invalid, or nothing of it is left, it answers the request
// itself and returns false.
func (s *Server) noteBodyOrRespond(w http.ResponseWriter, r *http.Request) (string, bool) {
	var sent struct{ Body string }
	if !decodeOrReject(w, r, &sent) {
		return "", false
	}
	if sent.Body == "" || utf8.RuneCountInString(sent.Body) > maxNoteLength {
		writeError(w, http.StatusBadRequest)
		return "", false
	}

	body := s.runQuickActions(sent.Body)
	if body == "" {
		writeJSON(w, http.StatusAccepted, struct{}{})
		return "", false
	}
	return body, true
}

// ownNoteOrReject returns the note that a request names. If there is none, or
// another user wrote it, it answers 404 or 403 and returns nil.
func (s *Server) ownNoteOrReject(w http.ResponseWriter, r *http.Request) *Note {
	i := slices.IndexFunc(s.notes, func(note *Note) bool {
		return note.ID == pathID(r, "id") && note.MergeRequest == pathID(r, "iid")
	})
	if i < 0 {
		writeError(w, http.StatusNotFound)
		return nil
	}

	note := s.notes[i]
	if note.Author != BotID {
		writeError(w, http.StatusForbidden)
		return nil
	}
	return note
}

// apiNote returns a note as the API shows it.
func apiNote(note *Note) api.Note {
	return api.Note{ID: note.ID, Body: note.Body, Author: api.NoteAuthor{ID: note.Author}}
}
