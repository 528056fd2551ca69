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
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)

	err := encoder.Encode(value)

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
