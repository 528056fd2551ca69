package words_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/words"
)

func TestADurationReadsAsItWasWritten(t *testing.T) {
	for _, written := range []string{"500ms", "20s", "90s", "2m5s", "30m", "90m", "1h", "2h30m", "720h"} {
		parsed, err := time.ParseDuration(written)
		require.NoError(t, err)

		assert.Equal(t, written, words.Duration(parsed))
	}
}

func TestCount(t *testing.T) {
	assert.Equal(t, "1 target", words.Count(1, "target"))
	assert.Equal(t, "999 targets", words.Count(999, "target"))
	assert.Equal(t, "1,234,567 targets", words.Count(1234567, "target"))
}
