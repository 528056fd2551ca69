package yamlfile

import "bytes"

// fieldTable holds a short text for each field of a file. It is one text itself, since a map
// would take more memory than the file's values. Each entry is a field, then its text, between marks.
type fieldTable struct {
	entries []byte
}

// These control characters are in no field that people write.
const (
	entryMark = "\x1e"
	textMark  = "\x1f"
)

func (t *fieldTable) set(field, text string) {
	t.entries = append(t.entries, entryMark+field+textMark...)
	t.entries = append(t.entries, text...)
}

// trim frees the room that is left for more entries.
func (t *fieldTable) trim() {
	t.entries = bytes.Clone(t.entries)
}

// get returns the text that was last set for a field. The table may be nil.
func (t *fieldTable) get(field string) (text string, found bool) {
	if t == nil {
		return "", false
	}

	key := []byte(entryMark + field + textMark)
	at := bytes.LastIndex(t.entries, key)
	if at < 0 {
		return "", false
	}

	entry, _, _ := bytes.Cut(t.entries[at+len(key):], []byte(entryMark))

	return string(entry), true
}
