package crd

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Package regexp, which the API server uses, must agree with every answer.
func TestFindLostMatchAgreesWithRegexp(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "b", "A", "-", ".", "[a-c]", "[^a]", `\d`, "a*", "b+", "c?", "(ab|c)", "|", "^", "$", `\b`, "(?i:k)", "a{2}",
	})
	patterns := rapid.Map(rapid.SliceOfN(pieces, 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	texts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("abcAkK1- \n")), 0, 4, -1), 50, 50)

	rapid.Check(t, func(t *rapid.T) {
		before := regexp.MustCompile(patterns.Draw(t, "before"))
		after := regexp.MustCompile(patterns.Draw(t, "after"))
		isLost := func(text string) bool { return before.MatchString(text) && !after.MatchString(text) }

		example, found, err := findLostMatch(before.String(), after.String())
		require.NoError(t, err)

		if found {
			require.True(t, isLost(example), "%q", example)
			return
		}
		for _, text := range texts.Draw(t, "texts") {
			require.False(t, isLost(text), "%q", text)
		}
	})
}
