package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	root := new(app).root()
	for _, command := range append(root.Commands(), root) {
		assert.Contains(t, command.Example, command.CommandPath())
	}
}
