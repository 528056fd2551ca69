package checks

import (
	"crypto/sha256"
	"encoding/json"

	"scoper/internal/memo"
	"scoper/internal/render"
	"scoper/internal/render/admission"
)

// RenderCache validates equal renders once. That is the slowest offline rule, and an addon's
// environments often differ only in their index image. The zero value is ready to use.
type RenderCache struct {
	problems memo.Map[[sha256.Size]byte, []admission.Problem]
}

// problemsOf returns the problems of every object of a render. The caller must not change them.
func (cache *RenderCache) problemsOf(spec render.Spec) []admission.Problem {
	data, _ := json.Marshal(spec) // a Spec is a target's input, and so has JSON

	problems, _ := cache.problems.Get(sha256.Sum256(data), func() ([]admission.Problem, error) {
		var found []admission.Problem
		for _, object := range spec.Objects() {
			found = append(found, admission.Validate(object)...)
		}
		return found, nil
	})
	return problems
}
