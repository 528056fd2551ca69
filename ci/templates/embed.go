// Package templates holds what users include in .gitlab-ci.yml.
package templates

import _ "embed" // for the template

// Scoper is the include that generates and triggers the child pipeline.
//
//go:embed scoper.yml
var Scoper string
