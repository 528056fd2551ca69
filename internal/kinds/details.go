package kinds

import (
	"encoding/json"

	"scoper/internal/graph"
)

// detailsOf gives the Details of an outcome their type again, after they have
// been read from a result.json. What does not fit stays zero.
func detailsOf[T any](outcome graph.Outcome) T {
	var details T
	if data, err := json.Marshal(outcome.Details); err == nil {
		_ = json.Unmarshal(data, &details)
	}

	return details
}
