package checks

import (
	"regexp"

	"scoper/internal/memo"
)

var compiledPatterns memo.Map[string, *regexp.Regexp]

// compileOnce is regexp.Compile with a cache, since many addons have the same patterns.
func compileOnce(pattern string) (*regexp.Regexp, error) {
	return compiledPatterns.Get(pattern, func() (*regexp.Regexp, error) {
		return regexp.Compile(pattern)
	})
}

// matchesPolicy reports whether text matches a pattern of the policy. Loading the
// configuration has already checked that the pattern compiles.
func matchesPolicy(pattern, text string) bool {
	compiled, err := compileOnce(pattern)
	return err == nil && compiled.MatchString(text)
}
