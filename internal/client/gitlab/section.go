package gitlab

import (
	"cmp"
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

// MaxSection is the most bytes in one section. Two of them fit GitLab's limit of
// a million for a note.
const MaxSection = 490_000

// The marks are HTML comments, which GitLab stores and does not show.
const (
	markPrefix  = "<!-- scoper:"
	noteMark    = markPrefix + "report v1 -->"
	sectionMark = markPrefix + "section %s pipeline=%d final=%t -->"
)

// Section is what one pipeline has to say in the note.
type Section struct {
	Part Part
	// Pipeline is the id of the top pipeline. A child's id would not do, since an
	// older pipeline may start its child after a newer one has begun.
	Pipeline int64
	// Final says that the jobs have ended.
	Final bool
	// Body is Markdown. No line of it may start with "/" or "<!-- scoper:".
	Body string
}

// compare orders the sections of one part from older to newer.
func (s Section) compare(other Section) int {
	if s.Pipeline != other.Pipeline || s.Final == other.Final {
		return cmp.Compare(s.Pipeline, other.Pipeline)
	}
	if s.Final {
		return 1
	}
	return -1
}

// sections is the content of a note.
type sections map[Part]Section

// offer takes a section unless a newer one is held, and reports whether it did.
func (s sections) offer(next Section) bool {
	if held, ok := s[next.Part]; ok && held.compare(next) > 0 {
		return false
	}
	next.Body = strings.TrimSpace(next.Body)
	s[next.Part] = next
	return true
}

// read offers the sections of a note's text.
func (s sections) read(note string) {
	for chunk := range strings.SplitSeq(strings.ReplaceAll(note, "\r", ""), "\n"+markPrefix) {
		var next Section
		var mark string
		mark, next.Body, _ = strings.Cut(markPrefix+chunk, "\n")
		if _, err := fmt.Sscanf(mark, sectionMark, &next.Part, &next.Pipeline, &next.Final); err == nil {
			s.offer(next)
		}
	}
}

// String gives the note's text. The deployment is the later news, so it is on top.
func (s sections) String() string {
	text := noteMark
	for _, part := range []Part{Deployment, Review} {
		if section, ok := s[part]; ok {
			text += "\n\n" + fmt.Sprintf(sectionMark, part, section.Pipeline, section.Final) + "\n\n" + section.Body
		}
	}
	return text
}
