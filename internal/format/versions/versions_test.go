package versions_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/format/versions"
)

func TestInName(t *testing.T) {
	for name, want := range map[string]string{
		"oak.v1.2.0":           "1.2.0",
		"oak.v2.0.0-rc.v2":     "2.0.0-rc.v2",
		"oak.v2.0.0-rc.v1.0.0": "2.0.0-rc.v1.0.0",
		"oak.vault.v1.2.0":     "1.2.0",
		"oak-4.1.0-dev.v1.2.0": "1.2.0",
		"oak.2.0.0-rc.v2":      "2.0.0-rc.v2",
		"oak-v1.2.0-1.0.0":     "1.2.0-1.0.0",
		"oak.v1.2":             "",
		"oak":                  "",
	} {
		assert.Equal(t, want, versions.InName(name), name)
	}
}
