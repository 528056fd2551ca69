package yamlfile

import (
	"encoding/json"
	"slices"

	"scoper/internal/finding"
)

// Problems are findings that travel with inputs. They reach JSON, and so
// comparisons and hashes, without their lines.
type Problems finding.List

// MarshalJSON leaves out the lines, and the order that follows from them.
func (p Problems) MarshalJSON() ([]byte, error) {
	bare := finding.List(slices.Clone(p))
	for i := range bare {
		bare[i].Line = 0
	}
	return json.Marshal(append(finding.List{}, bare.Sorted()...))
}
