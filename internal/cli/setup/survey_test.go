package setup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/cli/setup"
	"scoper/internal/config"
)

func TestOnlyLegacyBundlesRequireABaseImage(t *testing.T) {
	legacy := setup.Survey{HasBundles: true, HasLegacyBundles: true}
	settings := new(config.Config)

	assert.Len(t, legacy.SettingSteps(settings), 1)
	assert.Empty(t, setup.Survey{HasBundles: true}.SettingSteps(settings))

	settings.IndexBaseImage = "registry.example.com/opm"
	assert.Empty(t, legacy.SettingSteps(settings))
}
