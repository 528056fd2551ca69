package gcpace

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyALargeHeapGrowsLessThanUsual(t *testing.T) {
	assert.Equal(t, usualGrowth, growthFor(0))
	assert.Equal(t, usualGrowth, growthFor(heapBudget/2))
	assert.Equal(t, 50, growthFor(heapBudget*2/3))
	assert.Equal(t, leastGrowth, growthFor(heapBudget*10))
}

func TestEveryCollectionIsNoticed(t *testing.T) {
	noticed := make(chan struct{}, 1)
	afterEachCollection(func() {
		select {
		case noticed <- struct{}{}:
		default:
		}
	})

	const maxCollections = 1000

	count := 0
	for i := 0; i < maxCollections && count < 3; i++ {
		runtime.GC()

		select {
		case <-noticed:
			count++
		default:
		}
	}

	assert.Equal(t, 3, count)
}
