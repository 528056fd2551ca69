// Package health reads from the metrics how an addon is doing on each cluster. It
// writes nothing.
//
// Before a migration that is OLM's csv_succeeded, and after one it is addon-operator's
// health. Both stay 1 while an old CSV still runs, so a [Subject] whose version is known
// is healthy only where the CSV of that version has succeeded.
//
// [Summarize] gives the health now, for a record and for the end of a migration. A [Gate]
// decides whether a release has run healthily for long enough to reach the next wave.
package health
