package terminal

// This file counts things that are too many to list.

import (
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// number sets off the thousands: 10,400.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}

	return digits
}

// counted is words.Count for numbers that may be large.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}

	return number(n) + " " + noun
}

// groupBy returns the values that share a key, the largest group first. Otherwise
// groups and values keep their order.
func groupBy[T any](values []T, keyOf func(T) string) [][]T {
	var groups [][]T
	indexByKey := map[string]int{}

	for _, value := range values {
		key := keyOf(value)

		i, isKnown := indexByKey[key]
		if !isKnown {
			i = len(groups)
			indexByKey[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], value)
	}

	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })

	return groups
}

// particulars matches what is quoted, and words that look like a name, a version or a path.
var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|\S*(\d|\w[-/]\w)\S*`)
})

// gist returns a key that is equal for messages which say the same of different things.
func gist(message string) string { return particulars().ReplaceAllString(message, "*") }
