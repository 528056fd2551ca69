package redact

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"regexp"
	"sync"
)

// maxEscapeDepth allows for a URL inside JSON that an error message has quoted.
const maxEscapeDepth = 3

// escapePattern matches one escape of URLs, of JSON and string literals, or of HTML.
var escapePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(%|\\x)[[:xdigit:]]{2}` +
		`|\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\["'/\\]` +
		`|&#?[[:alnum:]]{2,8};`)
})

// reading is a text with some levels of escapes undone.
type reading struct {
	text string
	// offsets has the place in the original of each byte of text, and then its end.
	offsets []int
}

// readingsOf returns text as it stands, and after each round of undoing escapes.
func readingsOf(text string) []reading {
	current := reading{text: text, offsets: make([]int, len(text)+1)}
	for i := range current.offsets {
		current.offsets[i] = i
	}

	readings := []reading{current}
	for range maxEscapeDepth {
		escapes := escapePattern().FindAllStringIndex(current.text, -1)
		if escapes == nil {
			break
		}
		current = current.without(escapes)
		readings = append(readings, current)
	}
	return readings
}

// without returns the reading in which the escapes at these places are undone.
func (r reading) without(escapes [][]int) reading {
	var text []byte
	var offsets []int

	copied := 0
	for _, escape := range escapes {
		start, end := escape[0], escape[1]
		text = append(text, r.text[copied:start]...)
		offsets = append(offsets, r.offsets[copied:start]...)

		for _, b := range unescape(r.text[start:end]) {
			text = append(text, b)
			offsets = append(offsets, r.offsets[start])
		}
		copied = end
	}

	text = append(text, r.text[copied:]...)
	offsets = append(offsets, r.offsets[copied:]...)
	return reading{text: string(text), offsets: offsets}
}

// unescape returns what one match of escapePattern stands for. The pattern has
// checked its syntax.
func unescape(escape string) []byte {
	switch {
	case escape[0] == '&':
		return []byte(html.UnescapeString(escape))

	case escape[0] == '%' || escape[1] == 'x':
		decoded, _ := hex.DecodeString(escape[len(escape)-2:])
		return decoded

	case escape[1] == 'u':
		var decoded string
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &decoded)
		return []byte(decoded)

	default:
		return []byte(escape[1:])
	}
}
