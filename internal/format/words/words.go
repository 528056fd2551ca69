// Package words holds the turns of phrase that every form of output shares.
package words

import (
	"fmt"
	"strings"
)

// Count writes a number with its noun: "1 target", "2 targets".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}

	return fmt.Sprintf("%d %ss", n, noun)
}

// Join writes a list with a conjunction before its last item: "a, b or c".
func Join(items []string, conjunction string) string {
	last := len(items) - 1
	if last <= 0 {
		return strings.Join(items, "")
	}

	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// JoinFew is Join with "and" for a list that may be long. It counts what it does not name:
// "a, b, c and 4 more".
func JoinFew(items []string) string {
	const few = 3

	if len(items) > few+1 {
		items = append(items[:few:few], fmt.Sprintf("%d more", len(items)-few))
	}

	return Join(items, "and")
}
