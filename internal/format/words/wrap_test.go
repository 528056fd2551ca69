package words_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/format/words"
)

func TestWidthCountsColumns(t *testing.T) {
	assert.Equal(t, 5, words.Width("a → b"))
	assert.Equal(t, 3, words.Width("\x1b[31mred\x1b[0m"))
	assert.Equal(t, 4, words.Width("日本"))
	assert.Equal(t, 4, words.Width("cafe\u0301"))
}

func TestWrap(t *testing.T) {
	tests := map[string]struct {
		line            string
		indent, columns int
		want            string
	}{
		"no width":                {"one two three", 2, 0, "one two three"},
		"an exact fit":            {"one two three", 2, 13, "one two three"},
		"a hanging indent":        {"  - one two three four", 4, 12, "  - one two\n    three\n    four"},
		"inner spaces stay":       {"a  b  c  dddd", 0, 8, "a  b  c\ndddd"},
		"a long path":             {"see addons/ember/addon.yaml now", 2, 10, "see\n  addons/ember/addon.yaml\n  now"},
		"a label keeps its word":  {"Base:  addons/ember/x y", 7, 10, "Base:  addons/ember/x\n       y"},
		"an indented first word":  {"    addons/ember/x y", 2, 10, "    addons/ember/x\n  y"},
		"a command":               {"so run `scoper run --all`, then", 0, 12, "so run\n`scoper run --all`,\nthen"},
		"a lone backtick":         {"a ` is one word", 0, 6, "a ` is\none\nword"},
		"colour takes no columns": {"\x1b[1mone\x1b[0m two six", 0, 7, "\x1b[1mone\x1b[0m two\nsix"},
		"wide characters":         {"日本 日本 日本", 0, 9, "日本 日本\n日本"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, words.Wrap(test.line, test.indent, test.columns))
		})
	}
}
