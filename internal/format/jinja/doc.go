// Package jinja expands Jinja templates as managed-tenants-cli does: an
// undefined name fails, and a block tag swallows its indentation and newline.
//
// Fill in a [Template] and call its Expand method, which returns an [Expansion]
// or an [*Error] with a file and a line.
//
// It makes two promises. A template gives the text that Python's Jinja 3.1 gives,
// or is refused; e2e/jinja holds it to that. And since planning runs templates,
// each is deterministic, reads only the files that it is given, and is stopped
// after a number of steps and bytes.
//
// Package syntax parses a template, python has the values and the meter that
// charges for them, and filters has what Jinja adds to Python. This package runs
// the statements: an expander holds the state of one expansion, and a frame the
// variables of one scope. A failure is a panic, which Expand recovers.
package jinja
