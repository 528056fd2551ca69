package markdown

import (
	"fmt"
	"strings"
	"unicode"
)

// MermaidText returns text for a quoted label of a Mermaid diagram. It writes as entity
// codes all that Mermaid or HTML could act on.
func MermaidText(text string) string {
	var out strings.Builder

	for _, r := range text {
		isSafe := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-()", r)
		if isSafe {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}

	// Mermaid takes any line that holds "direction TB" for that statement, quoted or not.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}
