// Package finding holds what scoper has to say about a place in a repository.
package finding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Severity says whether a finding fails its target.
type Severity string

// Only an Error fails a target.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one message for the author of a file.
type Finding struct {
	// Check is the name of the rule that speaks.
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	// Path is relative to the repository's root.
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Field string `json:"field"`
	// Meant is the absent field of which Field is most likely a misspelling.
	Meant string `json:"-"`
	// Message names the fault and the fix. It holds no line number, so that a
	// finding keeps its identity when lines move.
	Message string `json:"message"`
	// Answer is set if the finding rests on a question to a server.
	Answer Answer `json:"answer,omitempty"`
	// Baselined marks an error that only warns, because the baseline lists it.
	Baselined bool `json:"baselined,omitempty"`
}

// Answer is what came of a question to a registry or to OCM.
type Answer string

// Only NotFound says that something is absent.
const (
	NotFound    Answer = "not-found"
	NotAllowed  Answer = "not-allowed"
	CouldNotAsk Answer = "could-not-ask"
	NotAsked    Answer = "not-asked"
)

// Identity is the same for a fault before and after lines or list items move
// around it, and whatever its severity.
func (f Finding) Identity() string {
	text := strings.Join([]string{f.Check, f.Path, listIndex().ReplaceAllString(f.Field+"\x00"+f.Message, "[]")}, "\x00")
	return strings.ToValidUTF8(text, "\uFFFD")
}

var listIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })

// Errorf returns an error at a line of a file. An unknown line, 0, becomes 1.
func Errorf(check, path string, line int, format string, args ...any) Finding {
	return Finding{Check: check, Severity: Error, Path: path, Line: max(line, 1), Message: fmt.Sprintf(format, args...)}
}

// Warnf is Errorf for a warning.
func Warnf(check, path string, line int, format string, args ...any) Finding {
	f := Errorf(check, path, line, format, args...)
	f.Severity = Warning
	return f
}

// String gives the one-line form that editors and terminals link from.
func (f Finding) String() string {
	prefix := ""
	if f.Baselined {
		prefix = "warning (in the baseline): "
	} else if f.Severity == Warning {
		prefix = "warning: "
	}
	return fmt.Sprintf("%s:%d: %s%s [%s]", Printable(f.Path), f.Line, prefix, Printable(f.Message), f.Check)
}

// List is the findings of one piece of work.
type List []Finding

// Errors returns the findings that fail a target.
func (l List) Errors() List {
	return l.Where(func(f Finding) bool { return f.Severity == Error })
}

// Failed reports whether any finding is an error.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Where returns the findings that keep accepts.
func (l List) Where(keep func(Finding) bool) List {
	var kept List
	for _, f := range l {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Sorted returns a copy in file order, without repeats.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Check, b.Check),
			cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Severity, b.Severity))
	})
	return slices.Compact(sorted)
}

// String gives one finding per line.
func (l List) String() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Skip records that a rule could not be judged. A skipped rule has not passed.
type Skip struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
}

// Printable escapes the control and invisible characters in text from a
// repository, so that it stays on its line and cannot drive a terminal.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}
