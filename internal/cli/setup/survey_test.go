package setup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/cli/setup"
	"scoper/internal/config"
)

func TestOnlyFlatBundlesRequireABaseImage(t *testing.T) {
	flat := setup.Survey{HasBundles: true, HasFlatBundles: true}
	settings := new(config.Config)

	assert.Len(t, flat.SettingSteps(settings), 1)
	assert.Empty(t, setup.Survey{HasBundles: true}.SettingSteps(settings))

	settings.IndexBaseImage = "registry.example.com/opm"
	assert.Empty(t, flat.SettingSteps(settings))
}
