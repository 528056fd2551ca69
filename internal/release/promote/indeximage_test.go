package promote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetIndexImageChangesNothingElse(t *testing.T) {
	const image = "quay.io/a/b@sha256:12"
	for name, c := range map[string]struct{ before, after string }{
		"comments":     {"# was old\nz: 1\n\nindexImage:   old # pinned\na:   [1,2]\n", "# was old\nz: 1\n\nindexImage:   NEW # pinned\na:   [1,2]\n"},
		"windows":      {"\ufeff---\r\nid: a\r\nindexImage: 'old'\r\n", "\ufeff---\r\nid: a\r\nindexImage: 'NEW'\r\n"},
		"nested twin":  {"a:\n  indexImage: old\nindexImage: old\n", "a:\n  indexImage: old\nindexImage: NEW\n"},
		"folded":       {"indexImage: >-\n  old\nid: a\n", "indexImage: >-\n  NEW\nid: a\n"},
		"alias":        {"a: &i old\nindexImage: *i\n", "a: &i old\nindexImage: NEW\n"},
		"merged":       {"<<: {indexImage: old}\n", "<<: {indexImage: old}\nindexImage: NEW\n"},
		"empty":        {"indexImage: # soon\nid: ''\n", "indexImage: NEW # soon\nid: ''\n"},
		"empty text":   {"indexImage: \"\"\n", "indexImage: \"NEW\"\n"},
		"json":         {`{"id": "a", "indexImage": "old"}`, `{"id": "a", "indexImage": "NEW"}`},
		"json without": {`{"id": "a"}`, `{"indexImage": "NEW","id": "a"}`},
		"absent":       {"id: a\r\nb: c", "id: a\r\nb: c\r\nindexImage: NEW\r\n"},
		"end marker":   {"id: a\n...\n", "indexImage: NEW\nid: a\n...\n"},
	} {
		t.Run(name, func(t *testing.T) {
			after, err := setIndexImage([]byte(c.before), image)
			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(c.after, "NEW", image), string(after))
		})
	}
}

func TestSetIndexImageRefuses(t *testing.T) {
	for _, file := range []string{"indexImage: &i old\ntestHarness: *i\n", "indexImage: a\nindexImage: b\n", "- a\n", ""} {
		_, err := setIndexImage([]byte(file), "new")
		assert.Error(t, err, file)
	}
}
