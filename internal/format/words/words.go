// Package words holds the turns of phrase that every form of output shares.
package words

import "fmt"

// Count writes a number with its noun: "1 target", "2 targets".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}

	return fmt.Sprintf("%d %ss", n, noun)
}
