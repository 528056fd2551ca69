// Package crd says how the next release of a CustomResourceDefinition breaks the
// objects and the users of the one before.
//
// [Compare] takes two definitions, v1 or v1beta1, as JSON. It walks their schemas side by
// side, and passes over every part whose bytes are equal, so that it decodes only the
// fields that have changed. sigs.k8s.io/crdify compares the constraints of each such field.
package crd

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the kind of the objects that this package reads.
const Kind = "CustomResourceDefinition"

// Change is one way in which a definition breaks what the one before allowed.
type Change struct {
	// Text finishes the sentence "the CRD …".
	Text string
	// Advice says what follows from it, and what to do.
	Advice string
}

const (
	lossAdvice      = "restore it, or migrate the objects that use it first"
	narrowingAdvice = "OLM refuses the upgrade where an object does not fit, so undo it, or migrate such objects first"
	immutableAdvice = "Kubernetes refuses that change, so undo it, or give the CRD a new name"
)

// Compare lists the versions and fields that after lacks, the constraints that it
// tightens, and the immutable values that it changes.
func Compare(before, after []byte) []Change {
	oldSpec := readSpec(before)
	nextSpec := readSpec(after)
	if oldSpec.Raw == nextSpec.Raw {
		return nil
	}

	old := readDefinition(oldSpec.Map())
	next := readDefinition(nextSpec.Map())

	var changes []Change
	if old.scope != next.scope {
		changes = append(changes, Change{
			Text:   fmt.Sprintf("changes its scope from %s to %s", old.scope, next.scope),
			Advice: immutableAdvice,
		})
	}
	if old.kind != next.kind {
		changes = append(changes, Change{
			Text:   fmt.Sprintf("changes its kind from %s to %s", old.kind, next.kind),
			Advice: immutableAdvice,
		})
	}

	for _, version := range slices.Sorted(maps.Keys(old.schemas)) {
		schema, isServed := next.schemas[version]
		if !isServed {
			changes = append(changes, Change{Text: "no longer serves version " + version, Advice: lossAdvice})
			continue
		}

		found := differences{}
		found.compare("", old.schemas[version], schema)
		changes = append(changes, found.changes(version)...)
	}
	return changes
}

// Properties names, in order, what a version's schema declares under a top-level field
// such as spec. It reports false if that version has no schema, or is not served.
func Properties(definition []byte, version, field string) ([]string, bool) {
	root := readDefinition(readSpec(definition).Map()).schemas[version]
	if !root.IsObject() {
		return nil, false
	}

	declared := root.Get("properties").Get(gjson.Escape(field)).Get("properties").Map()
	return slices.Sorted(maps.Keys(declared)), true
}

// definition is what Compare reads of a CRD.
type definition struct {
	scope string
	kind  string
	// schemas has an entry for each served version. It is no object if the version has no schema.
	schemas map[string]gjson.Result
}

// readSpec returns a definition's spec with empty descriptions. They are most of its bytes,
// which each level of the walk would scan again, and most of what changes between releases.
func readSpec(data []byte) gjson.Result {
	const opening = `"description":"`

	var stripped strings.Builder
	for {
		start := bytes.Index(data, []byte(opening))
		if start < 0 {
			stripped.Write(data)
			return gjson.Get(stripped.String(), "spec")
		}

		text := data[start+len(opening):]
		stripped.Write(data[:start+len(opening)])
		data = text[closingQuote(text):]
	}
}

// closingQuote returns the index at which the JSON string that text is the inside of ends.
func closingQuote(text []byte) int {
	for from := 0; ; {
		offset := bytes.IndexByte(text[from:], '"')
		if offset < 0 {
			return len(text)
		}

		quote := from + offset
		backslashes := quote - len(bytes.TrimRight(text[:quote], `\`))
		if backslashes%2 == 0 {
			return quote
		}
		from = quote + 1
	}
}

func readDefinition(spec map[string]gjson.Result) definition {
	read := definition{
		scope:   cmp.Or(spec["scope"].Str, "Namespaced"), // the default of v1beta1
		kind:    spec["names"].Get("kind").Str,
		schemas: map[string]gjson.Result{},
	}

	// A v1beta1 definition may name a single version, and its versions may share a schema.
	shared := spec["validation"].Get("openAPIV3Schema")
	versions := spec["versions"].Array()
	if name := spec["version"].Str; name != "" && len(versions) == 0 {
		read.schemas[name] = shared
	}

	for _, item := range versions {
		version := item.Map()
		if version["served"].Type != gjson.True {
			continue
		}

		schema := shared
		if own := version["schema"]; own.IsObject() {
			schema = own.Get("openAPIV3Schema")
		}
		read.schemas[version["name"].Str] = schema
	}
	return read
}

// verb is what a release does to a field. It starts the Text of a Change.
type verb string

const (
	drops          verb = "drops"
	prunes         verb = "no longer keeps unknown fields of"
	forbidsRepeats verb = "no longer allows repeated items in"
	requires       verb = "now requires"
	changesType    verb = "changes the type of"
	narrowsEnum    verb = "allows fewer values for"
	tightensBounds verb = "tightens the bounds of"
	narrowsPattern verb = "narrows the pattern of"
	changesFormat  verb = "demands another format of"
	forbidsNull    verb = "no longer allows null for"
)

// differences holds the fields of one version that a release breaks, each with any detail.
type differences map[verb][]string

// add records a field by its path, such as .spec.ports[].name.
func (d differences) add(v verb, path, detail string) {
	field := cmp.Or(strings.TrimPrefix(path, "."), "the object")
	if detail != "" {
		field += " (" + detail + ")"
	}
	d[v] = append(d[v], field)
}

// changes gives one Change for each verb, since a generator may change hundreds of fields alike.
func (d differences) changes(version string) []Change {
	var changes []Change
	for _, v := range slices.Sorted(maps.Keys(d)) {
		fields := summarize(d[v], "fields")
		change := Change{Text: fmt.Sprintf("%s %s in version %s", v, fields, version), Advice: narrowingAdvice}

		if v == drops {
			change.Text = fmt.Sprintf("%s %s from version %s", v, fields, version)
		}
		if v == drops || v == prunes {
			change.Advice = lossAdvice
		}

		changes = append(changes, change)
	}
	return changes
}

// summarize names the first few items, and counts the rest.
func summarize(items []string, noun string) string {
	const maxNamed = 5
	if len(items) <= maxNamed {
		return strings.Join(items, ", ")
	}

	named := strings.Join(items[:maxNamed], ", ")
	return fmt.Sprintf("%s and %d more %s", named, len(items)-maxNamed, noun)
}
