package hive

import (
	"encoding/json"
	"errors"

	"k8s.io/client-go/rest"

	"scoper/internal/format/redact"
)

// errIncomplete is for a reply that has null where the API server never has. It
// must not pass for a fact, such as that no cluster has anything to lose.
var errIncomplete = errors.New("the answer is incomplete")

// decode unmarshals the JSON body of a response, or returns the request's error.
func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return redact.Error(err)
	}
	body, _ := result.Raw() // its error is the one checked above
	return redact.Error(json.Unmarshal(body, into))
}

// notNull is a field that may be left out, but may not be null.
type notNull[T any] struct {
	value T
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *notNull[T]) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return errIncomplete
	}
	return json.Unmarshal(text, &n.value)
}
