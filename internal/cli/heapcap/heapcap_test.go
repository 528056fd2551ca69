package heapcap

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLimitLeavesRoomForAnyHeap(t *testing.T) {
	assert.EqualValues(t, budget, limitFor(0))
	assert.EqualValues(t, budget, limitFor(budget*3/4))
	assert.EqualValues(t, budget*3/2, limitFor(budget))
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
