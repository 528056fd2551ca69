//go:build e2e

// Package jinja holds scoper's templates to Python's Jinja: each gives the same
// text, or is refused. Run it with `make test-e2e`.
//
// Debian's Jinja and PyYAML are real, and have the settings of managed-tenants-cli.
// scoper's side is the package that the binary uses, called directly for speed.
//
// The templates are made at random from the grammars in testdata, with a fixed
// seed. To search further:
//
//	go test -tags e2e ./e2e/jinja -v -templates 50000 -seed 7
package jinja
