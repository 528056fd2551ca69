package finding

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes the control and invisible characters in text from a
// repository, so that it stays on its line and cannot control a terminal.
// Bytes that are not UTF-8 are escaped too.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]

		isInvalidByte := r == utf8.RuneError && size == 1
		if isInvalidByte || !unicode.IsPrint(r) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		out.WriteString(character)
	}
	return out.String()
}
