// Package fbc holds a file-based catalog as opm reads it, wherever it came from.
//
// [Of] makes a [Catalog] from bundles that package catalog has arranged, [Render] from a
// template, and [Load] from files. [WithRelease] adds a pending release to a template.
// A catalog can be validated as opm does, compared with another, outlined for a diff, and written.
//
// A Catalog is small. A [Bundle] that was read from a folder gets its manifests, or the
// metadata of its CSV, only while it is written.
package fbc
