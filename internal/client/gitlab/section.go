package gitlab

import (
	"fmt"
	"strings"
)

// Part names one section of scoper's note.
type Part string

// The parts of the note, which different pipelines write.
const (
	Review     Part = "review"     // the merge request's own pipeline
	Deployment Part = "deployment" // the default branch's pipeline, after the merge
)

// MaxSectionBytes is the maximum size of a section's Body in bytes. Two of them fit
// GitLab's limit of a million for a note.
const MaxSectionBytes = 490_000

// A marker starts the note and each of its sections. Markers are HTML comments,
// which GitLab stores and does not show.
const (
	markerPrefix        = "<!-- scoper:"
	noteMarker          = markerPrefix + "report v1 -->"
	sectionMarkerFormat = markerPrefix + "section %s pipeline=%d final=%t -->"
)

// Section is what one pipeline has to say in the note.
type Section struct {
	Part Part
	// Pipeline is the id of the top pipeline. A child's id would not do, since an
	// older pipeline may start its child after a newer one has begun.
	Pipeline int64
	// Final says that the jobs have ended.
	Final bool
	// Body is Markdown. No line of it may start with "/", which GitLab would run as
	// a quick action, or with "<!-- scoper:".
	Body string
}

// newerThan reports whether s comes from a later pipeline than other, or is the
// final section of the same pipeline while other is not.
func (s Section) newerThan(other Section) bool {
	if s.Pipeline != other.Pipeline {
		return s.Pipeline > other.Pipeline
	}
	return s.Final && !other.Final
}

// sections is the content of a note.
type sections map[Part]Section

// addUnlessOlder puts a section in the place of its part, unless a newer one is
// there. It reports whether it did.
func (s sections) addUnlessOlder(section Section) bool {
	if existing, ok := s[section.Part]; ok && existing.newerThan(section) {
		return false
	}

	section.Body = strings.TrimSpace(section.Body)
	s[section.Part] = section
	return true
}

// addFromNote calls addUnlessOlder for each section in the text of a note.
func (s sections) addFromNote(note string) {
	note = strings.ReplaceAll(note, "\r", "")
	for chunk := range strings.SplitSeq(note, "\n"+markerPrefix) {
		// The split has removed the prefix from the chunk's marker.
		if section, ok := parseSection(markerPrefix + chunk); ok {
			s.addUnlessOlder(section)
		}
	}
}

// parseSection reads a line with a section's marker, and the body after it. It
// reports false if the text starts with anything else.
func parseSection(text string) (Section, bool) {
	marker, body, _ := strings.Cut(text, "\n")

	section := Section{Body: body}
	_, err := fmt.Sscanf(marker, sectionMarkerFormat, &section.Part, &section.Pipeline, &section.Final)
	return section, err == nil
}

// String returns the note's text. The deployment happens later, so it is on top.
func (s sections) String() string {
	text := noteMarker
	for _, part := range []Part{Deployment, Review} {
		section, ok := s[part]
		if !ok {
			continue
		}
		marker := fmt.Sprintf(sectionMarkerFormat, part, section.Pipeline, section.Final)
		text += "\n\n" + marker + "\n\n" + section.Body
	}
	return text
}
