package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
)

// parse reads "a:bc b: c:", in which a waits for b and c.
func parse(text string) *graph.Graph[string] {
	g := new(graph.Graph[string])
	for entry := range strings.FieldsSeq(text) {
		node, needs, _ := strings.Cut(entry, ":")
		g.Add(node, strings.Split(needs, "")...)
	}
	return g
}

func TestOrder(t *testing.T) {
	for text, want := range map[string]string{
		"a: b: c:":          "abc",
		"a:c b: c:":         "cab",
		"a:bc b:d c:d d:":   "dbca",
		"a:x b:b":           "ab", // x was never added, and b cannot wait for itself
		"a:b b: c: a:c a:b": "bca",
	} {
		order, err := parse(text).Order()
		require.NoError(t, err, text)
		assert.Equal(t, want, strings.Join(order, ""), text)
	}
}

func TestACycleIsNamed(t *testing.T) {
	_, err := parse("a:b b:c c:d d:b").Order()
	assert.EqualError(t, err, "these wait for each other: b -> c -> d -> b")
}

func TestChainIsTheShortest(t *testing.T) {
	g := parse("a:bd b:c c:e d:e e:a f:")
	is := func(want string) func(string) bool { return func(n string) bool { return n == want } }
	assert.Equal(t, []string{"e", "d", "a"}, g.Chain("a", is("e")))
	assert.Nil(t, g.Chain("a", is("f")))
	assert.Nil(t, g.Chain("a", is("a")))
}
