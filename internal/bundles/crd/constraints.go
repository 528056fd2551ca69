package crd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	crdifyconfig "sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/validations"
	"sigs.k8s.io/crdify/pkg/validations/property"
)

type constraints = apiextensionsv1.JSONSchemaProps

// fieldChange is the constraints of one field in two releases. crdify finds every change
// that could surprise a client. The methods keep those that make a stored object invalid.
type fieldChange struct {
	path          string
	before, after *constraints
	found         differences
}

// compareConstraints adds the ways in which next refuses a value that old accepts.
func (d differences) compareConstraints(path string, old, next node) {
	before, beforeErr := old.constraints()
	after, afterErr := next.constraints()
	if beforeErr != nil || afterErr != nil {
		return // the bundle's own target reports a schema that does not decode
	}
	c := fieldChange{path: path, before: before, after: after, found: d}

	if c.isFlaggedBy(&property.Nullable{NullableConfig: allowNull}) {
		d.add(forbidsNull, path, "")
	}

	// Of an enum, every value that an object may hold is known, and can be tried.
	if len(before.Enum) > 0 {
		c.checkEnumValues()
		return
	}

	if c.narrowsType(old) {
		d.add(changesType, path, typeName(before)+" to "+typeName(after))
		return
	}

	if c.isFlaggedBy(&property.Enum{}) {
		d.add(narrowsEnum, path, "now only "+summarize(rawTexts(after.Enum), "values"))
	}
	c.checkRequired(old, next)
	c.checkNumberBounds()
	c.checkSizeBounds()
	c.checkPattern()
	c.checkFormat()
	c.checkListType()
}

var allowNull = property.NullableConfig{AdditionPolicy: property.NullableAdditionPolicyAllow}

// crdifyCheck is one of crdify's validations of a field.
type crdifyCheck interface {
	validations.Validation
	validations.Comparator[constraints]
}

func (c fieldChange) isFlaggedBy(check crdifyCheck) bool {
	// A check clears the keyword that it has compared.
	before := *c.before
	after := *c.after

	check.SetEnforcement(crdifyconfig.EnforcementPolicyError)
	return !check.Compare(&before, &after).IsZero()
}

const (
	anyType     = "any type"
	intOrString = "integer or string"
)

func typeName(field *constraints) string {
	if field.XIntOrString {
		return intOrString
	}
	return cmp.Or(field.Type, anyType)
}

// narrowsType reports whether the new type refuses a value of the old one.
func (c fieldChange) narrowsType(old node) bool {
	from := typeName(c.before)

	// crdify sees only the keyword type, which neither of these has.
	if from == anyType && typeName(c.after) == intOrString {
		return true
	}
	if !c.isFlaggedBy(&property.Type{}) {
		return false
	}

	switch typeName(c.after) {
	case anyType:
		return false
	case intOrString:
		return from != "integer" && from != "string" && from != intOrString
	case "number":
		return from != "integer"
	// v1beta1 let a schema leave out a type that its other keywords make plain.
	case "object":
		isPlain := c.path == "" || old.keywords["properties"].Exists() || old.keywords["additionalProperties"].Exists()
		return from != anyType || !isPlain
	case "array":
		return from != anyType || !old.keywords["items"].Exists()
	default:
		return true
	}
}

// checkEnumValues tries each value of the old enum on the validator that OLM uses.
func (c fieldChange) checkEnumValues() {
	var schema apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(c.after, &schema, nil); err != nil {
		return
	}
	validator, _, err := validation.NewSchemaValidator(&schema)
	if err != nil {
		return
	}

	var refused []apiextensionsv1.JSON
	for _, allowed := range c.before.Enum {
		var value any
		err := utiljson.Unmarshal(allowed.Raw, &value)
		if err == nil && value != nil && !validator.Validate(value).IsValid() {
			refused = append(refused, allowed)
		}
	}

	if len(refused) > 0 {
		c.found.add(narrowsEnum, c.path, "no longer "+summarize(rawTexts(refused), "values"))
	}
}

func rawTexts(values []apiextensionsv1.JSON) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = cmp.Or(string(value.Raw), "null")
	}
	return texts
}

// checkRequired adds the newly required properties that an object may lack.
func (c fieldChange) checkRequired(old, next node) {
	if !c.isFlaggedBy(&property.Required{}) {
		return
	}

	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.after.Required))) {
		isAlwaysSet := slices.Contains(c.before.Required, name) ||
			old.hasDefault(name) ||
			next.hasDefault(name) ||
			(c.path == "" && belongsToKubernetes("."+name))
		if !isAlwaysSet {
			c.found.add(requires, c.path+"."+name, "")
		}
	}
}

// checkNumberBounds compares minimum, maximum and multipleOf. crdify knows no exclusive
// bound, so it gets the last value that each bound allows.
func (c fieldChange) checkNumberBounds() {
	before := c.before
	after := c.after
	isInteger := before.Type == "integer"

	oldLowest := lastAllowed(before.Minimum, before.ExclusiveMinimum, isInteger, upwards)
	newLowest := lastAllowed(after.Minimum, after.ExclusiveMinimum, isInteger, upwards)
	if property.MinVerification(oldLowest, newLowest) != nil {
		c.addBound(boundName("minimum", after.ExclusiveMinimum), *after.Minimum)
	}

	oldHighest := lastAllowed(before.Maximum, before.ExclusiveMaximum, isInteger, downwards)
	newHighest := lastAllowed(after.Maximum, after.ExclusiveMaximum, isInteger, downwards)
	if property.MaxVerification(oldHighest, newHighest) != nil {
		c.addBound(boundName("maximum", after.ExclusiveMaximum), *after.Maximum)
	}

	if after.MultipleOf == nil {
		return
	}

	step := before.MultipleOf
	if step == nil && isInteger {
		step = new(1.0)
	}
	if step == nil || !isMultiple(*step, *after.MultipleOf) {
		c.addBound("multipleOf", *after.MultipleOf)
	}
}

// isMultiple allows for the rounding of decimals, since 0.5 is a multiple of 0.1.
func isMultiple(value, of float64) bool {
	const tolerance = 1e-9

	quotient := value / of

	return math.Abs(quotient-math.Round(quotient)) < tolerance
}

// The directions in which the allowed values lie from a bound.
const (
	upwards   = 1.0
	downwards = -1.0
)

// lastAllowed returns the value nearest to a bound that it allows, or nil if there is no bound.
func lastAllowed(bound *float64, isExclusive, isInteger bool, direction float64) *float64 {
	if bound == nil {
		return nil
	}

	value := *bound
	if isExclusive {
		value = math.Nextafter(value, direction*math.MaxFloat64)
	}
	if isInteger {
		value = direction * math.Ceil(direction*value)
	}
	return &value
}

func boundName(keyword string, isExclusive bool) string {
	if isExclusive {
		return "exclusive " + keyword
	}
	return keyword
}

// checkSizeBounds compares the bounds on the length of a text, a list and a map.
func (c fieldChange) checkSizeBounds() {
	c.checkMinSize("minLength", c.before.MinLength, c.after.MinLength)
	c.checkMaxSize("maxLength", c.before.MaxLength, c.after.MaxLength)
	c.checkMinSize("minItems", c.before.MinItems, c.after.MinItems)
	c.checkMaxSize("maxItems", c.before.MaxItems, c.after.MaxItems)
	c.checkMinSize("minProperties", c.before.MinProperties, c.after.MinProperties)
	c.checkMaxSize("maxProperties", c.before.MaxProperties, c.after.MaxProperties)
}

func (c fieldChange) checkMinSize(keyword string, before, after *int64) {
	// crdify takes a new minimum of 0 for a constraint.
	if property.MinVerification(before, after) != nil && *after > 0 {
		c.addBound(keyword, float64(*after))
	}
}

func (c fieldChange) checkMaxSize(keyword string, before, after *int64) {
	if property.MaxVerification(before, after) != nil {
		c.addBound(keyword, float64(*after))
	}
}

func (c fieldChange) addBound(name string, value float64) {
	number, _ := json.Marshal(value) // it came from JSON, and %v would write 1e+06
	c.found.add(tightensBounds, c.path, fmt.Sprintf("%s %s", name, number))
}

// checkPattern adds a new pattern, unless it matches all that the old one did.
func (c fieldChange) checkPattern() {
	allowRemoval := property.PatternConfig{RemovalPolicy: property.PatternRemovalPolicyAllow}
	if !c.isFlaggedBy(&property.Pattern{PatternConfig: allowRemoval}) {
		return
	}

	example, isLost, err := findLostMatch(c.before.Pattern, c.after.Pattern)
	switch {
	case err != nil:
		c.found.add(narrowsPattern, c.path, "perhaps: the two cannot be compared")
	case isLost && c.before.Pattern == "":
		c.found.add(narrowsPattern, c.path, "it had none")
	case isLost:
		c.found.add(narrowsPattern, c.path, fmt.Sprintf("%q no longer matches", example))
	}
}

// checkFormat adds a new format that the API server enforces. It ignores one that it does not know.
func (c fieldChange) checkFormat() {
	from := c.before.Format
	to := c.after.Format
	if from == to {
		return
	}

	isEnforcedOnText := c.after.Type == "string" && to != "password" && strfmt.Default.ContainsName(to)
	if isEnforcedOnText || (from == "int64" && to == "int32") {
		c.found.add(changesFormat, c.path, to)
	}
}

// checkListType adds a list that becomes a set, whose items must differ.
func (c fieldChange) checkListType() {
	isSet := func(field *constraints) bool { return field.XListType != nil && *field.XListType == "set" }

	if isSet(c.after) && !isSet(c.before) {
		c.found.add(forbidsRepeats, c.path, "")
	}
}
