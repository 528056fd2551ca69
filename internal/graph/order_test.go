package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
)

// parse reads a graph such as "a:bc b: c:", in which a waits for b and c.
func parse(text string) *graph.Graph[string] {
	g := new(graph.Graph[string])
	for entry := range strings.FieldsSeq(text) {
		node, needs, _ := strings.Cut(entry, ":")
		g.Add(node, strings.Split(needs, "")...)
	}

	return g
}

// is returns a function that accepts only one node.
func is(want string) func(string) bool {
	return func(node string) bool { return node == want }
}

func TestOrder(t *testing.T) {
	cases := []struct {
		graph string
		want  string
	}{
		{graph: "a: b: c:", want: "abc"},
		{graph: "a:c b: c:", want: "cab"},
		{graph: "a:bc b:d c:d d:", want: "dbca"},
		{graph: "a:x b:b", want: "ab"}, // x was never added, and b cannot wait for itself
		{graph: "a:b b: c: a:c a:b", want: "bca"},
	}

	for _, c := range cases {
		order, err := parse(c.graph).Order()

		require.NoError(t, err, c.graph)
		assert.Equal(t, c.want, strings.Join(order, ""), c.graph)
	}
}

func TestACycleIsNamed(t *testing.T) {
	_, err := parse("a:b b:c c:d d:b").Order()

	assert.EqualError(t, err, "these wait for each other: b -> c -> d -> b")
}

func TestChainIsTheShortest(t *testing.T) {
	g := parse("a:bd b:c c:e d:e e:a f:")

	assert.Equal(t, []string{"e", "d", "a"}, g.Chain("a", is("e")))
	assert.Nil(t, g.Chain("a", is("f")))
	assert.Nil(t, g.Chain("a", is("a")))
}
