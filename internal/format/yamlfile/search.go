package yamlfile

import (
	"bytes"
	"slices"
	"strings"
)

// MayContain reports whether a scalar of the file could equal word, without
// parsing the file. When in doubt it reports true.
func MayContain(data []byte, word string) bool {
	mayBeFoldedOrQuoted := strings.ContainsAny(word, " \t\n\u2028\u2029'")

	return bytes.Contains(data, []byte(word)) || mayBeFoldedOrQuoted || maySpellOtherwise(data)
}

// maySpellOtherwise reports whether a file may write a word with other bytes than the word's.
func maySpellOtherwise(data []byte) bool {
	hasEscapes := bytes.Contains(data, []byte(`\`))
	mayBeUTF16 := isUTF16(data) || bytes.Contains(data, []byte{0})
	hasTags := bytes.Contains(data, []byte("!!"))

	// After a second byte order mark, the library may drop the first character of a line.
	hasInnerMark := bytes.Contains(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\ufeff"))

	return hasEscapes || mayBeUTF16 || hasTags || hasInnerMark
}

// Search is MayContain for many words. It passes over a file once for all those that are
// names, as ids and namespaces are, so that its cost does not grow with their number.
type Search struct {
	names  map[string]bool
	others []string
}

// NewSearch returns the search for some words.
func NewSearch(words []string) Search {
	s := Search{names: map[string]bool{}}

	for _, word := range words {
		if word != "" && nameLength([]byte(word)) == len(word) {
			s.names[word] = true
		} else {
			s.others = append(s.others, word)
		}
	}

	return s
}

// MayMatch reports whether a scalar of the file could equal one of the words.
func (s Search) MayMatch(data []byte) bool {
	if slices.ContainsFunc(s.others, func(word string) bool { return MayContain(data, word) }) {
		return true
	}

	return len(s.names) > 0 && (maySpellOtherwise(data) || s.hasName(data))
}

// hasName looks up each run of a name's characters. YAML puts none of those next to a
// scalar, so a scalar that is a name is a whole run.
func (s Search) hasName(data []byte) bool {
	for start := 0; start < len(data); {
		end := start + nameLength(data[start:])
		if s.names[string(data[start:end])] {
			return true
		}
		start = end + 1
	}

	return false
}

// nameLength counts the characters of a name with which data starts.
func nameLength(data []byte) int {
	for i, b := range data {
		if !isOfName[b] {
			return i
		}
	}

	return len(data)
}

// isOfName is indexed by a byte. With the characters of base64, an icon is a single run.
var isOfName = func() [256]bool {
	table := isBase64
	for _, b := range []byte("-_.") {
		table[b] = true
	}

	return table
}()
