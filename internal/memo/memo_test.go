package memo_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/memo"
)

func TestAValueIsComputedOnceUntilItIsForgotten(t *testing.T) {
	var results memo.Map[string, int64]
	var calls atomic.Int64

	failure := errors.New("kept too")
	compute := func() (int64, error) { return calls.Add(1), failure }

	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			value, err := results.Get("oak", compute)
			assert.EqualValues(t, 1, value)
			assert.ErrorIs(t, err, failure)
		})
	}
	callers.Wait()

	results.Forget("oak")
	value, err := results.Get("oak", compute)
	require.ErrorIs(t, err, failure)
	assert.EqualValues(t, 2, value)
}

func TestEveryCallerGetsAPanic(t *testing.T) {
	var results memo.Map[string, int]

	assert.PanicsWithValue(t, "first", func() { _, _ = results.Get("oak", func() (int, error) { panic("first") }) })
	assert.PanicsWithValue(t, "first", func() { _, _ = results.Get("oak", func() (int, error) { return 1, nil }) })
}
