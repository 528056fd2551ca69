package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"scoper/internal/output/markdown"
)

func TestText(t *testing.T) {
	wantByMessage := map[string]string{
		"Hive deletes Namespace redhat-ember.":    "Hive deletes Namespace `redhat-ember`.",
		`the addon's version "1.4" (of 3) is new`: "the addon's version \"`1.4`\" (of 3) is new",
		"ask @all about #1, !2 and 0a1b2c3":       "ask `@all` about `#1`, `!2` and `0a1b2c3`",
		"a\n/close\n<img src=x> :tada:":           "a `/close` `<img` `src=x>` `:tada`:",
		"run `base64 < icon.png`.":                "run `base64 < icon.png`.",
		"`` größe":                                "``` `` ``` größe",
	}

	for message, want := range wantByMessage {
		assert.Equal(t, want, markdown.Text(message))
	}
}

func TestLink(t *testing.T) {
	assert.Equal(t, "job", markdown.Link("job", "javascript:alert(1)"))
	assert.Equal(t, "[job](https://example.com/a%29%0A/close#L1)",
		markdown.Link("job", "https://example.com/a)\n/close#L1"))
}

func TestTable(t *testing.T) {
	rows := [][]string{{"A"}, {markdown.Code("a|b")}}

	assert.Equal(t, "| A |\n|---|\n| `a\\x7cb` |", markdown.Table(rows))
}

// awkwardText draws a text from pieces that mean something to Markdown, GitLab or scoper.
func awkwardText(t *rapid.T) string {
	pieces := []string{
		"`", "```", "\n", "\r", " ", "/close", "@all", "#1", "<!-- scoper:",
		"a", "(", ")", "\"", ":", "\\", "$", "\u2028", "\xff",
	}

	return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
}

// outsideCode drops code spans by CommonMark's rule: a span ends at the next run
// of as many backticks. A span that is never closed leaves one backtick.
func outsideCode(text string) string {
	var outside strings.Builder
	opening := 0 // the number of backticks that opened the current span

	for text != "" {
		backticks := len(text) - len(strings.TrimLeft(text, "`"))

		switch {
		case backticks == 0 && opening == 0:
			outside.WriteByte(text[0])
		case opening == 0:
			opening = backticks
		case opening == backticks:
			opening = 0
		}

		text = text[max(backticks, 1):]
	}

	if opening > 0 {
		outside.WriteString("`")
	}

	return outside.String()
}

func TestNothingActiveIsLeftOutsideCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText(t)

		assert.Empty(t, outsideCode(markdown.Code(text)))
		assert.Empty(t, strings.Trim(outsideCode(markdown.Text(text)), `ascoper ()":`))
		assert.NotRegexp(t, "[\r\n]", markdown.Code(text)+markdown.Text(text))
	})
}

func TestAFenceHoldsItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block := markdown.Fence("", awkwardText(t))

		fence, _, _ := strings.Cut(block, "\n")
		assert.Equal(t, 2, strings.Count(block, fence))
		assert.NotRegexp(t, "\r|\n[/<]", block)
	})
}
