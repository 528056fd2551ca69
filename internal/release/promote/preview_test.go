package promote_test

import (
	"io"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	"scoper/internal/release/promote"
)

// halfListed lists the root folder, and then fails.
type halfListed struct {
	fstest.MapFS
}

func (h halfListed) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := h.MapFS.ReadDir(name)
	if name == "." {
		return entries, io.ErrUnexpectedEOF
	}
	return entries, err
}

func TestAListingThatFailsHalfwayIsAnError(t *testing.T) {
	files := halfListed{fstest.MapFS{edgeFile: {Data: []byte(edgeYAML)}}}

	_, err := promote.Preview(t.Context(), files, "addons", newRelease("1.1.0", "a"), "stage", []string{"cedar-edge"})

	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
