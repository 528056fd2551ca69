package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	root := new(app).rootCommand()

	for _, command := range append(root.Commands(), root) {
		assert.Contains(t, command.Example, command.CommandPath())
	}
}
