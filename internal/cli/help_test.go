package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/format/words"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	root := new(app).rootCommand()

	for _, command := range append(root.Commands(), root) {
		assert.Contains(t, command.Example, command.CommandPath())
	}
}

func TestHelpFitsItsWidth(t *testing.T) {
	root := new(app).rootCommand()

	for _, command := range append(root.Commands(), root) {
		for line := range strings.SplitSeq(help(command), "\n") {
			assert.LessOrEqual(t, words.Width(line), helpWidth, "%s: %s", command.Name(), line)
		}
	}
}
