// Package finding holds what scoper has to say about a place in a repository.
//
// A Finding is one error or warning that a rule reports about a line of a file,
// and a List holds those of one piece of work. A Skip says that a rule could not
// be checked, which is not the same as passing it. A Known is an error as a baseline
// holds it, and List.Recognize finds those again.
//
// The package also has helpers for writing messages: DidYouMean suggests a word
// for a mistyped one, and Printable makes text from a repository safe to print.
package finding

import (
	"fmt"
	"regexp"
	"sync"
)

// Severity says whether a finding fails its target.
type Severity string

// Only an Error fails a target.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Answer is the result of a request to a registry or to OCM.
type Answer string

// Only NotFound says that something is absent.
const (
	NotFound    Answer = "not-found"
	NotAllowed  Answer = "not-allowed"
	CouldNotAsk Answer = "could-not-ask"
	NotAsked    Answer = "not-asked"
)

// Finding is one message for the author of a file.
type Finding struct {
	// Check is the name of the rule that reports it.
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	// Path is relative to the repository's root.
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Field string `json:"field"`
	// IntendedField is the absent field of which Field is most likely a misspelling.
	IntendedField string `json:"-"`
	// Message names the problem and then, after a semicolon, the fix. It holds no line
	// number, so that a finding keeps its Identity when lines move.
	Message string `json:"message"`
	// Values is the text that was filled into Message. By it a baseline recognizes
	// an error that has been reworded.
	Values string `json:"-"`
	// Answer is set if the finding depends on a request to a server.
	Answer Answer `json:"answer,omitempty"`
	// Baselined marks an error that only warns, because the baseline lists it.
	Baselined bool `json:"baselined,omitempty"`
	// Blocks marks an error that keeps a render or an index from being made. No baseline
	// records or excuses it.
	Blocks bool `json:"-"`
}

// Errorf returns an error at a line of a file. An unknown line, 0, becomes 1.
func Errorf(check, path string, line int, format string, args ...any) Finding {
	return Finding{
		Check:    check,
		Severity: Error,
		Path:     path,
		Line:     max(line, 1),
		Message:  fmt.Sprintf(format, args...),
		Values:   fmt.Sprintln(args...),
	}
}

// Warnf is Errorf for a warning.
func Warnf(check, path string, line int, format string, args ...any) Finding {
	f := Errorf(check, path, line, format, args...)
	f.Severity = Warning
	return f
}

// listIndex matches the index of a list item, such as the [2] of env[2].value.
var listIndex = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[\d+\]`)
})

func withoutIndexes(text string) string { return listIndex().ReplaceAllString(text, "[]") }

// Identity returns a key by which the same problem is recognized in another
// revision. It does not change when lines or list items move, or with the severity.
func (f Finding) Identity() string {
	const separator = "\x00"

	return toValidUTF8(f.Check + separator + f.Path + separator + withoutIndexes(f.Field+separator+f.Message))
}

// String gives the one-line form that editors and terminals link from.
func (f Finding) String() string {
	var prefix string
	switch {
	case f.Baselined:
		prefix = "warning (in the baseline): "
	case f.Severity == Warning:
		prefix = "warning: "
	}

	return fmt.Sprintf("%s:%d: %s%s [%s]", Printable(f.Path), f.Line, prefix, Printable(f.Message), f.Check)
}

// Skip records that a rule could not be checked. A skipped rule has not passed.
type Skip struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
	// AfterError says that an error which is reported anyway has kept the rule from running.
	AfterError bool `json:"-"`
}
