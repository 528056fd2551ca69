// Package jinja expands Jinja templates as managed-tenants-cli does: an
// undefined name fails, and a block tag swallows its indentation and newline.
//
// Fill in a [Template] and call its Expand method, which returns an [Expansion]
// or an [*Error] with a file and a line.
//
// The template engine is gonja, and this package adapts it in two ways. First,
// planning runs templates, so they are held to limits, are deterministic, and
// read nothing but the files they are given. Second, where gonja would give
// other text than Python's Jinja, it is corrected.
//
// Both are done mostly by replacing gonja's tags, filters and methods. Where gonja
// has no hook, as for operators, the template's text is rewritten before gonja
// parses it, so that it calls filters of this package. An expander holds the
// state of one expansion, and ends it with a panic when a limit is exceeded.
package jinja
