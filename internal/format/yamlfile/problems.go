package yamlfile

import (
	"encoding/json"

	"scoper/internal/finding"
)

// Problems are findings that are kept with a target's inputs. Inputs are compared and
// hashed as JSON, which leaves out the lines: a problem that only moves is no change.
type Problems finding.List

// MarshalJSON leaves out the lines, and the order that follows from them.
func (p Problems) MarshalJSON() ([]byte, error) {
	if len(p) == 0 {
		return []byte("[]"), nil
	}

	withoutLines := make(finding.List, len(p))
	for i, problem := range p {
		problem.Line = 0
		withoutLines[i] = problem
	}
	return json.Marshal(withoutLines.Sorted())
}
