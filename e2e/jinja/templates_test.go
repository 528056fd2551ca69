//go:build e2e

package jinja

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/rangetable"

	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
)

var (
	seed         = flag.Uint64("seed", 1, "the seed of the generated templates")
	templates    = flag.Int("templates", 10_000, "how many templates to generate")
	showRefusals = flag.Bool("refusals", false, "list the templates that only scoper refuses")
)

// family is one sort of generated template.
type family struct {
	name string
	// percent is its share of all templates.
	percent int
	// files has the symbol of each file.
	files map[string]string
	// yaml is the symbol of the variable m, or "" for testdata/values.yaml.
	yaml      string
	isDamaged bool
	// maxRefused is the percentage of Jinja's texts that scoper may refuse.
	maxRefused int
}

var (
	expressionFiles = map[string]string{"main": "expression"}
	programFiles    = map[string]string{"main": "program", "part": "part", "library": "library"}
	childFiles      = map[string]string{
		"main": "child", "middle": "middle", "parent": "parent", "part": "part", "library": "library",
	}
)

var families = []family{
	{name: "expressions", percent: 48, files: expressionFiles, maxRefused: 5},
	{name: "white space", percent: 12, files: map[string]string{"main": "spacing", "text": "piece0"}, maxRefused: 1},
	{name: "scopes", percent: 15, files: programFiles, maxRefused: 4},
	{name: "inheritance", percent: 5, files: childFiles, maxRefused: 8},
	{name: "YAML", percent: 5, files: map[string]string{"main": "printYAML"}, yaml: "yaml", maxRefused: 14},
	{name: "damaged expressions", percent: 7, files: expressionFiles, isDamaged: true, maxRefused: 8},
	{name: "damaged tags", percent: 6, files: programFiles, isDamaged: true, maxRefused: 8},
	{name: "merge keys", percent: 2, files: map[string]string{"main": "printOrder"}, yaml: "merges"},
}

func (f family) generate(g generator, values string) example {
	e := example{Files: map[string]string{}, YAML: values}

	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		e.Files[name] = g.expand(f.files[name], 1+g.random.IntN(3))
	}
	if f.yaml != "" {
		e.YAML = g.expand(f.yaml, 1)
	}
	if f.isDamaged {
		e.Files["main"] = g.damage(e.Files["main"])
	}

	return e
}

func TestGeneratedTemplatesGiveJinjasTextOrAreRefused(t *testing.T) {
	rules := readGrammar(t)
	values := readFile(t, "values.yaml")

	for i, f := range families {
		t.Run(f.name, func(t *testing.T) {
			g := generator{grammar: rules, random: rand.New(rand.NewPCG(*seed, uint64(i)))}

			examples := make([]example, *templates*f.percent/100)
			for i := range examples {
				examples[i] = f.generate(g, values)
			}

			counts := compare(t, examples)
			if *showRefusals {
				t.Log(strings.Join(counts.refusedByScoper, "\n"))
			}

			// Neither refusing nor a grammar of mistakes may pass for agreement.
			refused := len(counts.refusedByScoper) + counts.pastLimits
			assert.LessOrEqual(t, 100*refused, f.maxRefused*(refused+counts.equal), "scoper refuses too many; see -refusals")
			assert.Greater(t, counts.equal, len(examples)/5, "too few templates give text")
		})
	}
}

func TestTheGrammarHasEveryFunction(t *testing.T) {
	text := readFile(t, "values.grammar") + readFile(t, "tags.grammar")
	has := func(before, name string) bool {
		return regexp.MustCompile(`(?m)(` + before + `)` + regexp.QuoteMeta(name) + `(\W|$)`).MatchString(text)
	}

	for _, name := range filters.Names(false) {
		assert.True(t, name == "random" || has(`\| `, name), "the filter %s", name)
	}
	for _, name := range filters.Names(true) {
		assert.True(t, has(`^|is |'`, name), "the test %s", name)
	}
	for _, name := range python.MethodNames() {
		assert.True(t, has(`^|\.`, name), "the method %s", name)
	}
}

// Go and Python each have their own tables of characters.
func TestCharactersHavePythonsClassesAndCases(t *testing.T) {
	const (
		charactersPerTemplate = 20

		cases   = `{{ [c] }} {{ c.upper() }} {{ c.lower() }} {{ c.casefold() }} {{ (c ~ 'a').title() }}`
		classes = `[c.isalnum(), c.isalpha(), c.isdecimal(), c.isspace(), c.islower(), c.isupper(), c.istitle()]`
	)

	// Python 3.11 has Unicode 14. Unicode 15 added characters, and made these lower case.
	inBoth := rangetable.Assigned("13.0.0")
	changed := []rune{0x10fc, 0xab69}

	var characters []rune
	rangetable.Visit(inBoth, func(r rune) {
		isOneOfMany := unicode.In(r, unicode.Han, unicode.Hangul, unicode.Co, unicode.Cs)
		if r > unicode.MaxASCII && !isOneOfMany && !slices.Contains(changed, r) {
			characters = append(characters, r)
		}
	})

	var examples []example
	for chunk := range slices.Chunk(characters, charactersPerTemplate) {
		text := fmt.Sprintf("{%% for c in '%s' %%}%s {{ %s | map('int') | join }}\n{%% endfor %%}", string(chunk), cases, classes)
		examples = append(examples, example{Files: map[string]string{"main": text}, YAML: "{}"})
	}

	assert.Len(t, examples, compare(t, examples).equal)
}

// Each line of the file is a template that the grammars do not make.
func TestCorners(t *testing.T) {
	values := readFile(t, "values.yaml")

	var examples []example
	for line := range strings.Lines(readFile(t, "corners.txt")) {
		examples = append(examples, example{Files: map[string]string{"main": line}, YAML: values})
	}

	counts := compare(t, examples)
	if *showRefusals {
		t.Log(strings.Join(counts.refusedByScoper, "\n"))
	}
	assert.Greater(t, counts.equal, len(examples)/3)
}
