package inspect

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/bundles"
	"scoper/internal/bundles/crd"
	"scoper/internal/config"
	"scoper/internal/finding"
)

// RunScorecard returns what the named tests of operator-sdk's scorecard would find. As
// there, all but one of them know only the fields that the CSV's examples set.
func (b *Bundle) RunScorecard(tests []config.ScorecardTest) finding.List {
	csv, problems := b.decodeCSV()
	if csv == nil {
		return problems
	}
	examples := ownedExamples(csv)

	var findings finding.List
	for _, test := range tests {
		s := scorecard{Bundle: b, test: test}

		switch test {
		case config.ExamplesHaveSpec:
			findings = append(findings, eachExample(examples, s.checkHasSpec)...)
		case config.CRDsHaveValidation:
			findings = append(findings, eachExample(examples, s.checkValidation)...)
		case config.CRDsHaveResources:
			findings = append(findings, s.checkResources(csv.Spec.CustomResourceDefinitions.Owned)...)
		case config.SpecDescriptors:
			findings = append(findings, eachExample(examples, s.checkSpecDescriptors)...)
		case config.StatusDescriptors:
			findings = append(findings, eachExample(examples, s.checkStatusDescriptors)...)
		}
	}
	return findings.Sorted()
}

// example is an object of alm-examples.
type example struct {
	metav1.TypeMeta
	Spec   map[string]json.RawMessage `json:"spec"`
	Status map[string]json.RawMessage `json:"status"`

	// owned is the CSV's entry for the example's CRD.
	owned v1alpha1.CRDDescription
}

// ownedExamples returns the examples of the CRDs that a CSV owns. The default validators
// report examples that do not parse, and those of an API that the CSV does not provide.
func ownedExamples(csv *v1alpha1.ClusterServiceVersion) []example {
	var all []example
	// A spec that is no object stays nil, and the rest is still decoded.
	_ = json.Unmarshal([]byte(cmp.Or(csv.Annotations["alm-examples"], csv.Annotations["olm.examples"])), &all)

	var examples []example
	for _, e := range all {
		for _, owned := range csv.Spec.CustomResourceDefinitions.Owned {
			if describesAPI(owned, e.GroupVersionKind()) {
				e.owned = owned
				examples = append(examples, e)
				break
			}
		}
	}
	return examples
}

func eachExample(examples []example, check func(example) finding.List) finding.List {
	var findings finding.List
	for _, e := range examples {
		findings = append(findings, check(e)...)
	}
	return findings
}

// scorecard runs one test on one bundle.
type scorecard struct {
	*Bundle
	test config.ScorecardTest
}

// failure returns an error about a field of the CSV.
func (s scorecard) failure(field, format string, args ...any) finding.List {
	return finding.List{s.CSV.Errorf(bundles.RuleScorecard, field, string(s.test)+": "+format, args...)}
}

func (s scorecard) checkHasSpec(e example) finding.List {
	if e.Spec != nil {
		return nil
	}
	return s.failure(examplesField, "an example of %s has no spec; add one", e.Kind)
}

// checkValidation checks that the CRD's schema declares each field that the example sets.
func (s scorecard) checkValidation(e example) finding.List {
	i := slices.IndexFunc(s.CRDs, func(shipped CRD) bool { return shipped.Name == e.owned.Name })
	if i < 0 {
		return nil // the default validators report it
	}
	shipped := s.CRDs[i]

	definition, err := shipped.Object.Bytes()
	if err != nil {
		return finding.List{bundles.Unreadable(shipped.Path, err)}
	}

	inSpec, hasSchema := crd.Properties(definition, e.owned.Version, "spec")
	inStatus, _ := crd.Properties(definition, e.owned.Version, "status")
	if !hasSchema {
		return finding.List{finding.Warnf(bundles.RuleScorecard, shipped.Path, 1,
			"%s: the CRD serves no schema for version %s; add one", s.test, e.owned.Version)}
	}

	undeclared := slices.Concat(fieldsNotIn(inSpec, "spec.", e.Spec), fieldsNotIn(inStatus, "status.", e.Status))
	if len(undeclared) == 0 {
		return nil
	}
	return finding.List{finding.Errorf(bundles.RuleScorecard, shipped.Path, 1,
		"%s: the schema of version %s lacks %s, which an example sets; add that to the schema, or correct the example",
		s.test, e.owned.Version, strings.Join(undeclared, ", "))}
}

// fieldsNotIn lists, in order and after a prefix, the fields of an example that are not known.
func fieldsNotIn(known []string, prefix string, fields map[string]json.RawMessage) []string {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, name) {
			missing = append(missing, prefix+name)
		}
	}
	return missing
}

func (s scorecard) checkResources(owned []v1alpha1.CRDDescription) finding.List {
	var findings finding.List
	for _, entry := range owned {
		if len(entry.Resources) == 0 {
			findings = append(findings, s.failure(ownedCRDsField,
				"the owned %s of version %s has no resources; list the kinds that the operator creates for it",
				entry.Kind, entry.Version)...)
		}
	}
	return findings
}

func (s scorecard) checkSpecDescriptors(e example) finding.List {
	var described []string
	for _, descriptor := range e.owned.SpecDescriptors {
		described = append(described, descriptor.Path)
	}

	missing := fieldsNotIn(described, "", e.Spec)
	if len(missing) == 0 {
		return nil
	}
	return s.failure(ownedCRDsField, "the owned %s of version %s does not describe %s, which an example sets; add specDescriptors",
		e.Kind, e.owned.Version, strings.Join(missing, ", "))
}

func (s scorecard) checkStatusDescriptors(e example) finding.List {
	if len(e.Status) == 0 || len(e.owned.StatusDescriptors) > 0 {
		return nil
	}
	return s.failure(ownedCRDsField, "the owned %s of version %s does not describe the status that an example has; add statusDescriptors",
		e.Kind, e.owned.Version)
}
