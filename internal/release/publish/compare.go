package publish

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/conversion"

	"scoper/internal/client/ocm"
)

// difference is the top-level fields in which OCM's body is not the wanted one.
type difference struct {
	// fields are their names, in the order of the body.
	fields []string
	// held has the values that OCM has, and patch those that take their place.
	held  ocm.Patch
	patch ocm.Patch
}

// sameMeaning compares values as OCM means them. It may leave out an empty list, false
// or 0, or give one where none was sent.
var sameMeaning = sync.OnceValue(func() conversion.Equalities {
	equalities := conversion.EqualitiesOrDie()

	err := equalities.AddFuncs(
		absentIsZero[bool](equalities),
		absentIsZero[int](equalities),
		absentIsZero[string](equalities),
		absentIsZero[ocm.Parameters](equalities),
		absentIsZero[ocm.MetricsFederation](equalities),
		absentIsZero[ocm.MonitoringStack](equalities),
	)
	if err != nil {
		panic(err) // each has the signature that is asked for
	}

	return equalities
})

func absentIsZero[T any](equalities conversion.Equalities) func(a, b *T) bool {
	return func(a, b *T) bool { return equalities.DeepEqual(*cmp.Or(a, new(T)), *cmp.Or(b, new(T))) }
}

// differenceOf compares two bodies. A field that only OCM has is patched with an empty
// value, since a PATCH leaves alone what it does not name.
func differenceOf[Body ocm.Addon | ocm.Version](held, wanted Body) difference {
	heldFields := fieldsOf(held)
	wantedFields := fieldsOf(wanted)

	d := difference{held: ocm.Patch{}, patch: ocm.Patch{}}

	for field, heldValue := range reflect.ValueOf(held).Fields() {
		wantedValue := reflect.ValueOf(wanted).FieldByIndex(field.Index)
		if sameMeaning().DeepEqual(heldValue.Interface(), wantedValue.Interface()) {
			continue
		}

		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		d.fields = append(d.fields, name)

		if value, isHeld := heldFields[name]; isHeld {
			d.held[name] = value
		}

		d.patch[name] = wantedFields[name]
		if d.patch[name] == nil {
			d.patch[name] = emptied(heldFields[name])
		}
	}

	return d
}

// fieldsOf returns the top-level fields that are sent of a body.
func fieldsOf(body any) ocm.Patch {
	var fields ocm.Patch

	// A body always encodes.
	encoded, _ := json.Marshal(body)
	_ = json.Unmarshal(encoded, &fields)

	return fields
}

// emptied returns the empty value of an optional field's type. OCM takes no null.
func emptied(value json.RawMessage) json.RawMessage {
	switch value[0] {
	case '"':
		return json.RawMessage(`""`)
	case '[':
		return json.RawMessage(`[]`)
	case '{':
		return json.RawMessage(`{}`)
	default:
		return json.RawMessage(`false`)
	}
}

// alignAddon returns OCM's addon without the differences that are OCM's own doing.
func alignAddon(held, wanted ocm.Addon) ocm.Addon {
	held.Config = alignConfig(held.Config, wanted.Config)
	held.Namespaces = inOrderOf(held.Namespaces, wanted.Namespaces, func(n ocm.Namespace) string { return n.Name })

	// Where a version carries these, git does not decide the addon's.
	if wanted.Requirements == nil {
		held.Requirements = nil
	}
	if wanted.SubOperators == nil {
		held.SubOperators = nil
	}

	switch {
	case wanted.Parameters == nil:
		held.Parameters = nil
	case held.Parameters != nil:
		held.Parameters = new(alignParameters(*held.Parameters, *wanted.Parameters))
	}

	return held
}

// alignVersion returns OCM's version without the differences that are OCM's own doing.
func alignVersion(held, wanted ocm.Version) ocm.Version {
	held.Config = alignConfig(held.Config, wanted.Config)
	held.Parameters = alignParameters(held.Parameters, wanted.Parameters)

	held.Catalogs = slices.Clone(held.Catalogs)
	for i := range held.Catalogs {
		held.Catalogs[i].ID = strconv.Itoa(i)
	}

	return held
}

// unknownValue stands for a variable's value that only OCM has.
const unknownValue = "(hidden: not in git)"

// alignConfig gives the items the ids that were sent, since OCM may have replaced them. It
// hides the values that git lacks: one that was set by hand may be a secret.
func alignConfig(c, wanted ocm.Config) ocm.Config {
	c.Variables = slices.Clone(c.Variables)
	for i, variable := range c.Variables {
		c.Variables[i].ID = strconv.Itoa(i)

		if !slices.ContainsFunc(wanted.Variables, func(v ocm.Variable) bool { return v.Value == variable.Value }) {
			c.Variables[i].Value = unknownValue
		}
	}

	c.Secrets = slices.Clone(c.Secrets)
	for i := range c.Secrets {
		c.Secrets[i].ID = strconv.Itoa(i)
	}

	return c
}

// alignParameters makes the order count once. Where both sides number a parameter, its
// number says where it stands. The clusters service documents no such field, and may
// leave it out; then the place in the list does.
func alignParameters(held, wanted ocm.Parameters) ocm.Parameters {
	lacksOrder := func(p ocm.Parameter) bool { return p.Order == nil }

	items := slices.Clone(held.Items)
	if !slices.ContainsFunc(slices.Concat(items, wanted.Items), lacksOrder) {
		return ocm.Parameters{Items: inOrderOf(items, wanted.Items, func(p ocm.Parameter) string { return p.ID })}
	}

	for i := range min(len(items), len(wanted.Items)) {
		if lacksOrder(items[i]) || lacksOrder(wanted.Items[i]) {
			items[i].Order = wanted.Items[i].Order
		}
	}

	return ocm.Parameters{Items: items}
}

// inOrderOf sorts a list whose order means nothing as another is sorted. Items that
// the other lacks come first.
func inOrderOf[T any](list, other []T, keyOf func(T) string) []T {
	placeOf := func(item T) int {
		return slices.IndexFunc(other, func(o T) bool { return keyOf(o) == keyOf(item) })
	}

	sorted := slices.Clone(list)
	slices.SortStableFunc(sorted, func(a, b T) int { return cmp.Compare(placeOf(a), placeOf(b)) })

	return sorted
}
