// Package terminal writes text for a person at a terminal.
//
// A [Style] says whether to use colour and where to wrap, and has a method for each thing
// that a command shows, such as [Style.Plan] and [Style.Results]. Each is in a file of its
// own and returns a string. [Progress] alone writes as a run goes on.
//
// Whatever comes from a repository or from a result passes through
// finding.Printable, so that it cannot send control codes to the terminal.
package terminal
