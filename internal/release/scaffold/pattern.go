package scaffold

import (
	"path"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// fitImage returns the image if it matches a valid pattern, and else one like it that
// does. If it finds none, it returns the image and false.
func fitImage(image, pattern string) (string, bool) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return image, false
	}

	word := path.Base(image)
	example := exampleOf(parsed, word)

	// A pattern may give only the start of an image, or only its end.
	for _, candidate := range []string{image, example, example + word, example + "/" + word, image + example} {
		matches, _ := regexp.MatchString(pattern, candidate)
		reference, err := name.ParseReference(candidate)
		isWhole := err == nil && strings.HasPrefix(candidate, reference.Context().RegistryStr()+"/") &&
			path.Clean(candidate) == candidate
		if matches && isWhole {
			return candidate, true
		}
	}
	return image, false
}

// exampleOf returns a short text that a pattern matches, with word wherever that may stand.
func exampleOf(pattern *syntax.Regexp, word string) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return strings.ToLower(string(pattern.Rune))

	case syntax.OpCapture, syntax.OpAlternate:
		return exampleOf(pattern.Sub[0], word)

	case syntax.OpConcat:
		var parts []string
		for _, part := range pattern.Sub {
			parts = append(parts, exampleOf(part, word))
		}
		return strings.Join(parts, "")

	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		if found := firstMatch(pattern, word, "example"); found != "" || pattern.Op == syntax.OpStar {
			return found
		}
		return strings.Repeat(exampleOf(pattern.Sub[0], word), max(pattern.Min, 1))

	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		// An unescaped dot in a host's name is far likelier than one that means any character.
		return "."

	case syntax.OpCharClass:
		return firstMatch(pattern, strings.Split(word+"a0/:.-_", "")...)

	default:
		return ""
	}
}

// firstMatch returns the first of the texts that a pattern matches whole, or "".
func firstMatch(pattern *syntax.Regexp, texts ...string) string {
	for _, text := range texts {
		if matches, _ := regexp.MatchString("^(?:"+pattern.String()+")$", text); matches {
			return text
		}
	}
	return ""
}
