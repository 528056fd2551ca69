package terminal

// This file finds the messages that are alike, so that one can stand for all.

import (
	"fmt"
	"regexp"
	"sync"

	"scoper/internal/format/words"
)

// particulars matches what is quoted, and words that look like a name, a version or a path.
var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|\S*(\d|\w[-/]\w)\S*`)
})

// gist returns a key that is equal for messages which say the same of different things.
func gist(message string) string { return particulars().ReplaceAllString(message, "*") }

func andMoreLikeIt(text string, more int) string {
	if more == 0 {
		return text
	}

	return fmt.Sprintf("%s (and %s more like it)", text, words.Number(more))
}
