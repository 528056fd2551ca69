package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/graph"
)

type embedded struct{ Name string }

type inputs struct {
	embedded
	Object  map[string]any
	Next    *inputs
	Comment string `json:"-"`

	cache string
}

func TestDigestSeesWhatJSONLoses(t *testing.T) {
	object := func(key string, value any) inputs { return inputs{Object: map[string]any{key: value, "z": 1}} }

	pairs := map[string][2]inputs{
		"a whole number":    {object("a", int64(1)), object("a", 1.0)},
		"which one is":      {object("a", []any{int64(1), 1.0}), object("a", []any{1.0, int64(1)})},
		"bytes in a text":   {object("a", "\xfe"), object("a", "\xff")},
		"bytes in a key":    {object("\xfe", ""), object("\xff", "")},
		"behind a pointer":  {{Next: new(object("a", int64(2)))}, {Next: new(object("a", 2.0))}},
		"an embedded field": {{embedded: embedded{Name: "\xfe"}}, {embedded: embedded{Name: "\xff"}}},
	}

	for name, pair := range pairs {
		assert.Equal(t, graph.JSONDigest(pair[0]), graph.JSONDigest(pair[1]), name)
		assert.NotEqual(t, graph.Digest(pair[0]), graph.Digest(pair[1]), name)
	}
}

func TestDigestIgnoresWhatJSONLeavesOut(t *testing.T) {
	object := map[string]any{"a": 1, "b": 1.0, "c": 2, "d": 2.0, "e": "\xff"}

	plain := inputs{Object: object}
	annotated := inputs{Object: object, Comment: "\xfe", cache: "\xfe"}

	assert.Equal(t, graph.Digest(plain), graph.Digest(annotated))
}
