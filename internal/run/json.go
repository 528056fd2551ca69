package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
)

// Marshal returns a value as scoper writes JSON: indented, with no HTML escapes, and
// with a final newline.
func Marshal(value any) ([]byte, error) {
	var out indenter
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)

	err := encoder.Encode(value)

	return out.indented.Bytes(), err
}

// indenter takes a whole value in one write, as an Encoder gives it. The Encoder's own
// indenting would copy a large plan many times.
type indenter struct {
	indented bytes.Buffer
}

func (w *indenter) Write(compact []byte) (int, error) {
	return len(compact), json.Indent(&w.indented, compact, "", "  ")
}

// readJSON decodes a file of root. The error for a missing file is fs.ErrNotExist.
func readJSON(root *os.Root, name string, into any) error {
	data, err := root.ReadFile(name)
	if err != nil {
		return err
	}

	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path.Join(root.Name(), name), err)
	}

	return nil
}
