package terminal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/output/diff"
	"scoper/internal/output/terminal"
)

func TestADiffIsColouredOnlyByScoper(t *testing.T) {
	diffs := []diff.Diff{{
		Target: affected.Selected{ID: "a/b", Change: affected.Modified},
		Hunks:  "@@ -1,2 +1,2 @@\n same\n-old\n+new\x1b[2J\n",
	}}

	text := terminal.Style{Colour: true}.Diffs(diffs)

	assert.Contains(t, text, "\x1b[36m@@ -1,2 +1,2 @@\x1b[0m\n same\n\x1b[31m-old\x1b[0m\n\x1b[32m+new\\x1b[2J\x1b[0m\n")
}
