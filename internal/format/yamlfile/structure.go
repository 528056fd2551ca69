package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

func (d *decoder) structure(n *yaml.Node, v reflect.Value, at string) {
	if n.Kind != yaml.MappingNode {
		d.mismatch(n, at, "a mapping")
		return
	}
	fields := d.schema.fields(v.Type())
	accounted := make([]bool, len(fields))
	var strangers []string
	for key, value := range Pairs(n) {
		name := Child(at, key.Value)
		d.origin.lines[name] = key.Line
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key.Value })
		if i < 0 {
			if !holdsAnchor(key, value) {
				strangers = append(strangers, key.Value)
			}
			continue
		}
		f, target := fields[i], v.FieldByIndex(fields[i].index)
		accounted[i] = true
		if isNull(value) && !f.required() && target.Type() != reflect.TypeFor[Nullable]() {
			continue
		}
		if hint := f.tag.Get("deprecated"); hint != "" {
			d.findings = append(d.findings, d.origin.Warnf(RuleDeprecated, name, "%s is deprecated; %s", name, hint))
		}
		before := len(d.findings)
		d.value(value, target, name, f.tag)
		// An empty value fits no format either, and that is not a second fault.
		if f.tag.Get("must") == "fill" && target.Len() == 0 && (len(d.findings) == before || d.findings[before].Check == RuleFormat) {
			d.findings = d.findings[:before]
			d.report(RuleSchema, name, "%s must not be empty", name)
		}
	}
	var absent []field
	for i, f := range fields {
		if !accounted[i] && (f.required() || strangers != nil) {
			absent = append(absent, f)
		}
	}
	d.reconcile(at, strangers, absent)
}

// holdsAnchor recognises an x- or .name key that exists only to be referred to.
func holdsAnchor(key, value *yaml.Node) bool {
	return (strings.HasPrefix(key.Value, "x-") || strings.HasPrefix(key.Value, ".")) && hasAnchor(value)
}

func hasAnchor(n *yaml.Node) bool { return n.Anchor != "" || slices.ContainsFunc(n.Content, hasAnchor) }

// reconcile reports the unknown keys of a mapping and its missing ones. A
// misspelt required key is one fault, and counts as the missing field: turning
// RuleUnknown off must not let that pass.
func (d *decoder) reconcile(at string, strangers []string, absent []field) {
	for _, key := range strangers {
		name := Child(at, key)
		f := d.origin.Errorf(RuleUnknown, name, "unknown field %s; remove it", name)
		meant := finding.Nearest(key, keys(absent))
		if i := slices.Index(keys(absent), meant); i >= 0 {
			f.Meant, f.Message = Child(at, meant), fmt.Sprintf("unknown field %s; did you mean %s?", name, meant)
			if absent[i].required() {
				f.Check, f.Field = RuleSchema, f.Meant
				absent = slices.Delete(absent, i, i+1)
			}
		}
		d.findings = append(d.findings, f)
	}
	for _, f := range absent {
		if f.required() {
			d.report(RuleSchema, Child(at, f.key), "required field %s is missing; add it", Child(at, f.key))
		}
	}
}
