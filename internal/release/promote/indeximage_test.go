package promote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetIndexImageChangesNothingElse(t *testing.T) {
	const image = "quay.io/a/b@sha256:12"
	tests := map[string]struct {
		before string
		after  string // with NEW for the image
	}{
		"comments": {
			before: "# was old\nz: 1\n\nindexImage:   old # pinned\na:   [1,2]\n",
			after:  "# was old\nz: 1\n\nindexImage:   NEW # pinned\na:   [1,2]\n",
		},
		"windows": {
			before: "\ufeff---\r\nid: a\r\nindexImage: 'old'\r\n",
			after:  "\ufeff---\r\nid: a\r\nindexImage: 'NEW'\r\n",
		},
		"nested key of the same name": {
			before: "a:\n  indexImage: old\nindexImage: old\n",
			after:  "a:\n  indexImage: old\nindexImage: NEW\n",
		},
		"folded": {
			before: "indexImage: >-\n  old\nid: a\n",
			after:  "indexImage: >-\n  NEW\nid: a\n",
		},
		"alias": {
			before: "a: &i old\nindexImage: *i\n",
			after:  "a: &i old\nindexImage: NEW\n",
		},
		"merged": {
			before: "<<: {indexImage: old}\n",
			after:  "<<: {indexImage: old}\nindexImage: NEW\n",
		},
		"empty": {
			before: "indexImage: # soon\nid: ''\n",
			after:  "indexImage: NEW # soon\nid: ''\n",
		},
		"empty text": {
			before: "indexImage: \"\"\n",
			after:  "indexImage: \"NEW\"\n",
		},
		"json": {
			before: `{"id": "a", "indexImage": "old"}`,
			after:  `{"id": "a", "indexImage": "NEW"}`,
		},
		"json without": {
			before: `{"id": "a"}`,
			after:  `{"id": "a", "indexImage": "NEW"}`,
		},
		"absent": {
			before: "id: a\r\nb: c",
			after:  "id: a\r\nb: c\r\nindexImage: NEW",
		},
		"end marker": {
			before: "id: a\n...\n",
			after:  "id: a\nindexImage: NEW\n...\n",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			after, err := setIndexImage("addon.yaml", []byte(test.before), image)

			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(test.after, "NEW", image), string(after))
		})
	}
}

func TestSetIndexImageRefuses(t *testing.T) {
	files := []string{
		"indexImage: &i old\ntestHarness: *i\n",
		"indexImage: a\nindexImage: b\n",
		"- a\n",
		"",
	}

	for _, file := range files {
		_, err := setIndexImage("addon.yaml", []byte(file), "new")

		assert.Error(t, err, file)
	}
}
