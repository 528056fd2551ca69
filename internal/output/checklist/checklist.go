// Package checklist is the answer of `scoper doctor`: a [List] of things that must
// hold, each a [Line] that has passed, has failed, or could not be checked.
package checklist

import "fmt"

// Version is the format of a List's JSON.
const Version = 1

// Status says what became of one check.
type Status string

// Only Failed means that something is known to be wrong.
const (
	Passed    Status = "passed"
	Failed    Status = "failed"
	Unchecked Status = "unchecked"
)

// List holds lines in the order in which they are shown.
type List struct {
	Version int    `json:"version"`
	Lines   []Line `json:"checks"`
}

// Line is the result of one check.
type Line struct {
	Section string `json:"section"`
	// Name says what was checked. No two lines of a list have the same.
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Message says what was found, or why nothing was.
	Message string `json:"message"`
	// Details are the items behind the message, such as a server's complaints.
	Details []string `json:"details,omitempty"`
	// Fix says how to make a failed check pass, or an unchecked one possible.
	Fix string `json:"fix,omitempty"`
}

// Pass returns a line that has passed.
func Pass(format string, args ...any) Line {
	return Line{Status: Passed, Message: fmt.Sprintf(format, args...)}
}

// Fail returns a line that has failed. Give it a fix with WithFix.
func Fail(format string, args ...any) Line {
	return Line{Status: Failed, Message: fmt.Sprintf(format, args...)}
}

// Skip returns a line that could not be checked. Give it a fix with WithFix.
func Skip(format string, args ...any) Line {
	return Line{Status: Unchecked, Message: fmt.Sprintf(format, args...)}
}

// WithFix returns a copy of the line that has a Fix.
func (l Line) WithFix(format string, args ...any) Line {
	l.Fix = fmt.Sprintf(format, args...)

	return l
}

// WithDetails returns a copy of the line that has Details.
func (l Line) WithDetails(details ...string) Line {
	l.Details = details

	return l
}

// Count returns the number of lines that have a status.
func (l List) Count(status Status) int {
	count := 0
	for _, line := range l.Lines {
		if line.Status == status {
			count++
		}
	}

	return count
}
