package finding

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word that a mistyped one most likely means, or "" if
// none is close. It ignores case. Of equally close words, the first wins.
func Nearest(word string, known []string) string {
	// A typo is up to two edits, or a third of a longer word.
	maxDistance := max(2, len(word)/3)

	nearest := ""
	nearestDistance := maxDistance + 1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		// Without this, any two letters would be close to a word as short as "id".
		resembles := distance < len(candidate)
		if resembles && distance < nearestDistance {
			nearest = candidate
			nearestDistance = distance
		}
	}
	return nearest
}

// DidYouMean returns "; did you mean X?" for the Nearest word, or "" if there is none.
func DidYouMean(word string, known []string) string {
	nearest := Nearest(word, known)
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}
