package versions

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOpenShiftRangesAdmit(t *testing.T) {
	candidates := []string{"v4.1", "v4.5", "v4.9", "v4.10", "v4.12", "v5.0"}

	for text, want := range map[string][]string{
		"v4.10":         {"v4.10", "v4.12", "v5.0"},
		"4.10":          {"v4.10", "v4.12", "v5.0"},
		"=v4.10":        {"v4.10"},
		"v4.9-v4.10":    {"v4.9", "v4.10"},
		"v4.9 - 4.12":   {"v4.9", "v4.10", "v4.12"},
		"v4.12-v4.12":   {"v4.12"},
		"v4.6,v4.5":     {"v4.5", "v4.9", "v4.10", "v4.12", "v5.0"},
		"v4.5, v4.6":    {"v4.5", "v4.9", "v4.10", "v4.12", "v5.0"},
		"v4.100-v4.101": nil,
	} {
		parsed, err := ParseOpenShiftRange(text)
		require.NoError(t, err, text)

		var admitted []string
		for _, candidate := range candidates {
			version, err := ParseOpenShift(candidate)
			require.NoError(t, err)

			if parsed.Admits(version) {
				admitted = append(admitted, version.String())
			}
		}
		assert.Equal(t, want, admitted, text)
	}
}

func TestOpenShiftRangesThatDoNotParse(t *testing.T) {
	for _, text := range []string{
		"", "banana", "v4", "v4.12.1", ">=v4.12", "v4.12-", "=v4.12-v4.14", "v4.14-v4.12", "v4.6,v4.7", "v4.5,v4.6,v4.7",
	} {
		_, err := ParseOpenShiftRange(text)
		assert.Error(t, err, text)
	}
}
