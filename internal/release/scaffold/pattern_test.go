package scaffold

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFitImage(t *testing.T) {
	const image = "quay.io/example/oak2"

	for pattern, want := range map[string]string{
		``:                                image,
		`^quay\.io/[^/@]+/[^/@]+$`:        image,
		`^quay\.io/osd-addons/[a-z-]+$`:   "quay.io/osd-addons/example",
		`^quay.io/osd-addons/`:            "quay.io/osd-addons/oak2",
		`^images\.example/(ab|cd)/.+$`:    "images.example/ab/oak2",
		`^images\.example/\w+:v[0-9]{2}$`: "images.example/oak2:v22",
		`:latest$`:                        image + ":latest",
	} {
		got, fits := fitImage(image, pattern)

		assert.True(t, fits, pattern)
		assert.Equal(t, want, got, pattern)
	}

	_, fits := fitImage(image, `^[A-Z ]$`)
	assert.False(t, fits)
}
