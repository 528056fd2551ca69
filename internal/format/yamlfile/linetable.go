package yamlfile

import (
	"bytes"
	"strconv"
)

// lineTable holds the line of each field of a file. It is one text, since a map would take
// more memory than the file's values. Each entry is a field, then its line, between marks.
type lineTable struct {
	entries []byte
}

// These control characters are in no field that people write.
const (
	entryMark = "\x1e"
	lineMark  = "\x1f"
)

func (t *lineTable) set(field string, line int) {
	t.entries = append(t.entries, entryMark+field+lineMark...)
	t.entries = strconv.AppendInt(t.entries, int64(line), 10)
}

// trim frees the room that is left for more entries.
func (t *lineTable) trim() {
	t.entries = bytes.Clone(t.entries)
}

// get returns the line that was last set for a field. The table may be nil.
func (t *lineTable) get(field string) (line int, found bool) {
	if t == nil {
		return 0, false
	}

	key := []byte(entryMark + field + lineMark)
	at := bytes.LastIndex(t.entries, key)
	if at < 0 {
		return 0, false
	}

	digits, _, _ := bytes.Cut(t.entries[at+len(key):], []byte(entryMark))
	line, err := strconv.Atoi(string(digits))

	return line, err == nil
}
