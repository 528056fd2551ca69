//go:build e2e

package jinja

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// grammar has the choices for each symbol.
//
// In its files, [name] starts a symbol, and each line after that is one choice.
// $name in a choice stands for a symbol, and $$ for a dollar. If there is a symbol
// name0, it takes the place of name now and then, and always at the greatest depth.
type grammar map[string][]string

var (
	symbolHeading = regexp.MustCompile(`^\[([a-zA-Z]+0?)\]$`)
	symbolUse     = regexp.MustCompile(`\$(\$|[a-zA-Z]+0?)`)
	// invisibles lets the files show white space.
	invisibles = strings.NewReplacer("¶", "\n", "→", "\t", "␍", "\r", "⍽", "\u00a0", "␣", " ", "∅", "")
)

func readGrammar(t *testing.T) grammar {
	g := grammar{}

	var symbol string
	for line := range strings.SplitSeq(readFile(t, "values.grammar")+readFile(t, "tags.grammar"), "\n") {
		switch heading := symbolHeading.FindStringSubmatch(line); {
		case line == "" || strings.HasPrefix(line, "# "):
		case heading != nil:
			symbol = heading[1]
		default:
			g[symbol] = append(g[symbol], invisibles.Replace(line))
		}
	}

	return g
}

func readFile(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)

	return string(data)
}

// generator makes texts from a grammar.
type generator struct {
	grammar grammar
	random  *rand.Rand
}

// typed lists the symbols that are now and then replaced by a value of any type.
var typed = []string{"str", "int", "small", "bool", "list", "dict", "items"}

func (g generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// expand returns a text for a symbol. depth bounds the symbols with a simple form that may still nest.
func (g generator) expand(symbol string, depth int) string {
	if slices.Contains(typed, symbol) && g.oneIn(25) {
		return g.expand("any", depth-1)
	}

	if _, hasSimpleForm := g.grammar[symbol+"0"]; hasSimpleForm {
		if depth <= 0 || g.oneIn(5) {
			symbol += "0"
		}
		depth--
	}

	choices := g.grammar[symbol]
	if choices == nil {
		panic("the grammar has no symbol " + symbol)
	}

	return symbolUse.ReplaceAllStringFunc(choices[g.random.IntN(len(choices))], func(use string) string {
		if use == "$$" {
			return "$"
		}

		return g.expand(use[1:], depth)
	})
}

// damage removes, repeats or swaps a character, as a slip of the hand would.
func (g generator) damage(text string) string {
	characters := []rune(text)
	at := g.random.IntN(len(characters) - 1)

	before := string(characters[:at])
	first := string(characters[at])
	second := string(characters[at+1])
	after := string(characters[at+2:])

	slips := []string{second, first + first + second, second + first, first + " " + second}

	return before + slips[g.random.IntN(len(slips))] + after
}
