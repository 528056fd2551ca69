// Package shell writes text for a POSIX shell, so that users' names stay text.
package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns text as one word. It holds no control character but the newline, since
// a job's log repeats its commands.
func Quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, needsQuotes) {
		return word
	}

	var out strings.Builder
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		isInvalidByte := r == utf8.RuneError && size == 1

		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r == '\n':
			out.WriteRune(r) // $(...) would drop it
		case isInvalidByte || !unicode.IsPrint(r):
			// The command is written into YAML, which cannot hold an invalid byte.
			out.WriteString(`'"$(printf '` + octal(word[:size]) + `')"'`)
		default:
			out.WriteRune(r)
		}

		word = word[size:]
	}

	return "'" + out.String() + "'"
}

// octal writes each byte as an escape for printf.
func octal(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&out, `\%03o`, b)
	}

	return out.String()
}

func needsQuotes(r rune) bool {
	if r >= unicode.MaxASCII {
		return true
	}

	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./,:@+=", r)
}

// Program joins commands into one program, which stops at the first that fails.
func Program(commands []string) string {
	var program strings.Builder
	program.WriteString("set -e\n")
	program.WriteString("if (set -o pipefail) 2>/dev/null; then set -o pipefail; fi\n")

	for _, command := range commands {
		program.WriteString(command + "\n")
		// set -e alone goes on after `a && b` has failed.
		program.WriteString("scoper_status=$?; [ $scoper_status = 0 ] || exit $scoper_status\n")
	}

	return program.String()
}
