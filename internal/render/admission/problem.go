package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Problem is one reason why an object is rejected. Only Object holds a Secret's values.
type Problem struct {
	// Object is the rejected one: the object that was validated, or a resource of it.
	Object unstructured.Unstructured
	// Within is where a resource stands in its set, as in "spec.resources[2]". It is
	// empty if the set itself is rejected.
	Within string
	// Field is the place in Object, as in "metadata.labels[tier]". It is empty if the
	// object is rejected as a whole.
	Field string
	// Value is the rejected text, if there is one that may be shown.
	Value string
	// Reason says what is wrong.
	Reason string
}

// Path returns the place of the problem in the object that was validated.
func (p Problem) Path() string { return joinPath(p.Within, p.Field) }

// String names the object, the field and the reason.
func (p Problem) String() string {
	const maxNameLength = 80

	subject := cmp.Or(p.Object.GetKind(), "an object")
	if name := p.Object.GetName(); name != "" {
		subject += " " + shorten(name, maxNameLength)
	}

	if p.Field == "" {
		return fmt.Sprintf("%s: %s", subject, p.Reason)
	}
	return fmt.Sprintf("%s: %s: %s", subject, p.Field, p.Reason)
}

func joinPath(parent, child string) string {
	if parent == "" || child == "" {
		return parent + child
	}
	return parent + "." + child
}

// problemsOf returns one Problem for each rejected value, in the order of the fields.
// Kubernetes reports in the random order of maps, and often twice for one mistake.
func problemsOf(object unstructured.Unstructured, errs field.ErrorList) []Problem {
	var problems []Problem
	for _, err := range errs {
		value, _ := err.BadValue.(string)
		problems = append(problems, Problem{Object: object, Field: err.Field, Value: value, Reason: reasonOf(*err)})
	}

	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.CompactFunc(problems, func(a, b Problem) bool {
		return a.Field == b.Field && a.Value == b.Value
	})
}

// reasonOf words an error as Kubernetes does, but without long values and regular expressions.
func reasonOf(err field.Error) string {
	const maxValueLength = 80

	switch value := err.BadValue.(type) {
	case string:
		err.BadValue = shorten(value, maxValueLength)
	case int, int32, int64:
	default:
		err.BadValue = noValue
	}

	err.Detail, _, _ = strings.Cut(err.Detail, " (e.g. ")
	return err.ErrorBody()
}

func shorten(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "..."
}
