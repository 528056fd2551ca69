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
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)

	if err := encoder.Encode(value); err != nil {
		return nil, err
	}

	// The encoder's own indenting would copy a large plan many times.
	var out bytes.Buffer
	err := json.Indent(&out, compact.Bytes(), "", "  ")

	return out.Bytes(), err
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
