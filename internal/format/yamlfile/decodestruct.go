package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// decodeStruct fills a struct from a mapping, and reports the keys that are unknown
// or missing.
func (d *decoder) decodeStruct(n *yaml.Node, target reflect.Value, field string) {
	if n.Kind != yaml.MappingNode {
		d.reportWrongType(n, field, "a mapping")
		return
	}

	properties := d.schema.properties(target.Type())
	present := make([]bool, len(properties))
	var unknownKeys []string
	for key, value := range Pairs(n) {
		child := Child(field, key.Value)
		d.origin.setLine(child, key.Line)

		i := slices.IndexFunc(properties, func(p property) bool { return p.key == key.Value })
		if i >= 0 {
			present[i] = true
			d.decodeProperty(value, target.FieldByIndex(properties[i].index), child, properties[i])
		} else if !isAnchorHolder(key, value) {
			unknownKeys = append(unknownKeys, key.Value)
		}
	}

	var absent []property
	for i, p := range properties {
		// An optional key matters only as what an unknown key may be a misspelling of.
		matters := p.required() || len(unknownKeys) > 0
		if !present[i] && matters {
			absent = append(absent, p)
		}
	}
	d.reportUnknownAndMissing(field, unknownKeys, absent)
}

// decodeProperty fills one field of a struct, and applies its must and deprecated tags.
func (d *decoder) decodeProperty(n *yaml.Node, target reflect.Value, field string, p property) {
	countsAsAbsent := isNull(n) && !p.required() && target.Type() != reflect.TypeFor[Nullable]()
	if countsAsAbsent {
		d.noteSpelling(n, field)
		return
	}

	if hint := p.tag.Get("deprecated"); hint != "" {
		warning := d.origin.Warnf(RuleDeprecated, field, "%s is deprecated; %s", field, hint)
		d.findings = append(d.findings, warning)
	}

	earlier := len(d.findings)
	d.decode(n, target, field, p.tag)
	if !p.mustNotBeEmpty() || target.Len() > 0 {
		return
	}

	// An empty value gets one finding. If it is empty because it has the wrong type, that
	// finding stays. That it fits no format is not worth saying, and is dropped.
	added := d.findings[earlier:]
	if len(added) == 0 || added[0].Check == RuleFormat {
		d.findings = d.findings[:earlier]
		d.report(RuleSchema, field, "%s must not be empty", field)
	}
}

// isAnchorHolder recognises an x-name or .name key that exists only so that aliases can
// refer to its value.
func isAnchorHolder(key, value *yaml.Node) bool {
	hasPrefix := strings.HasPrefix(key.Value, "x-") || strings.HasPrefix(key.Value, ".")
	return hasPrefix && containsAnchor(value)
}

func containsAnchor(n *yaml.Node) bool {
	return n.Anchor != "" || slices.ContainsFunc(n.Content, containsAnchor)
}

// reportUnknownAndMissing reports the unknown keys of the mapping at field, and those of
// its absent properties that are required.
//
// A misspelt required key is one problem, not two. It is reported as the missing field,
// under RuleSchema, so that turning RuleUnknown off does not let it pass.
func (d *decoder) reportUnknownAndMissing(field string, unknownKeys []string, absent []property) {
	for _, key := range unknownKeys {
		child := Child(field, key)
		problem := d.origin.Errorf(RuleUnknown, child, "unknown field %s; remove it", child)

		candidates := keysOf(absent)
		meant := finding.Nearest(key, candidates)
		if i := slices.Index(candidates, meant); i >= 0 {
			problem.IntendedField = Child(field, meant)
			problem.Message = fmt.Sprintf("unknown field %s; did you mean %s?", child, meant)
			if absent[i].required() {
				problem.Check = RuleSchema
				problem.Field = problem.IntendedField
				absent = slices.Delete(absent, i, i+1)
			}
		}
		d.findings = append(d.findings, problem)
	}

	for _, p := range absent {
		if p.required() {
			child := Child(field, p.key)
			d.report(RuleSchema, child, "%s", p.describeMissing(child))
		}
	}
}
