package inspect

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	olmerrors "github.com/operator-framework/api/pkg/validation/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/finding"
)

// RunValidators returns what the named optional validators of operator-framework/api find.
func (b *Bundle) RunValidators(names []config.Validator) finding.List {
	csv, problems := b.decodeCSV()
	if csv == nil {
		return problems
	}
	// The library reads the first icon of a list that may be empty.
	if len(csv.Spec.Icon) == 0 {
		csv.Spec.Icon = nil
	}

	// With no other object, operatorhubv2 finds no removed API. Those have a rule of their
	// own, which knows the bundle's range.
	bundle := &manifests.Bundle{Name: b.Name, CSV: csv}

	var findings finding.List
	for _, name := range names {
		var results []olmerrors.ManifestResult

		switch name {
		case config.OperatorHubValidator:
			results = validation.OperatorHubV2Validator.Validate(bundle)
		case config.CapabilitiesValidator:
			results = validation.StandardCapabilitiesValidator.Validate(bundle)
		case config.CategoriesValidator:
			results = validation.StandardCategoriesValidator.Validate(bundle)
		case config.GoodPracticesValidator:
			results = validateGoodPractices(*bundle, b.Annotations.Channels)
		case config.ObjectsValidator:
			findings = append(findings, b.validateObjects()...)
		}

		for _, problem := range problemsOf(results) {
			message := problemMessage(problem, b.Name)
			isGivenByDefault := strings.Contains(strings.ToLower(message), "minkubeversion")
			if !isGivenByDefault {
				findings = append(findings, b.locate(validatorFinding(name, problem.Level, message)))
			}
		}
	}
	return findings.Sorted()
}

// decodeCSV reads the CSV again, which is too large to keep for policies that are mostly
// off. It returns nil and no finding for one that does not decode, as the bundle has that already.
func (b *Bundle) decodeCSV() (*v1alpha1.ClusterServiceVersion, finding.List) {
	data, err := b.CSVObject.Bytes()
	if err != nil {
		return nil, finding.List{bundles.Unreadable(b.CSV.Path, err)}
	}

	csv := new(v1alpha1.ClusterServiceVersion)
	if err := json.Unmarshal(data, csv); err != nil {
		return nil, nil
	}
	return csv, nil
}

// validateGoodPractices gives the validator one channel at a time, since it lists several
// in an order that changes from run to run. The results repeat its other findings.
func validateGoodPractices(bundle manifests.Bundle, channels []string) []olmerrors.ManifestResult {
	results := validation.GoodPracticesValidator.Validate(&bundle)
	for _, channel := range channels {
		bundle.Channels = []string{channel}
		results = append(results, validation.GoodPracticesValidator.Validate(&bundle)...)
	}
	return results
}

// validateObjects checks the bundle's budgets, priority classes and roles.
func (b *Bundle) validateObjects() finding.List {
	var findings finding.List
	for _, other := range b.otherObjects {
		data, err := other.json.Bytes()
		if err != nil {
			return finding.List{bundles.Unreadable(other.path, err)}
		}

		var object unstructured.Unstructured
		if err := object.UnmarshalJSON(data); err != nil {
			continue // it has no valid apiVersion, which is reported already
		}

		for _, problem := range problemsOf(validation.ObjectValidator.Validate(&object)) {
			if mistakesPercentageForZero(problem, object) {
				continue
			}

			f := validatorFinding(config.ObjectsValidator, problem.Level, problemMessage(problem, b.Name))
			f.Path = other.path
			findings = append(findings, f)
		}
	}
	return findings
}

// mistakesPercentageForZero recognizes the library's complaint about a maxUnavailable such as 25%.
func mistakesPercentageForZero(problem olmerrors.Error, object unstructured.Unstructured) bool {
	percentage, _, _ := unstructured.NestedString(object.Object, "spec", "maxUnavailable")
	return strings.HasPrefix(problem.Detail, "maxUnavailable") && percentage != "" && percentage != "0%"
}

func problemsOf(results []olmerrors.ManifestResult) []olmerrors.Error {
	var problems []olmerrors.Error
	for _, result := range results {
		problems = slices.Concat(problems, result.Errors, result.Warnings)
	}
	return problems
}

// validatorFinding has yet to be given its place.
func validatorFinding(name config.Validator, level olmerrors.Level, message string) finding.Finding {
	if level == olmerrors.LevelWarn {
		return finding.Warnf(bundles.RuleValidators, "", 1, "%s: %s", name, message)
	}
	return finding.Errorf(bundles.RuleValidators, "", 1, "%s: %s", name, message)
}

// optionalHints are the fieldHints of the optional validators.
var optionalHints = []fieldHint{
	{phrase: "csv.spec.provider", field: "spec.provider"},
	{phrase: "csv.spec.maintainers", field: "spec.maintainers"},
	{phrase: "csv.spec.links", field: "spec.links"},
	{phrase: "csv.spec.icon", field: "spec.icon"},
	{phrase: "csv.spec.version", field: "spec.version"},
	{phrase: "csv.metadata.name", field: "metadata.name"},
	{phrase: "annotations.capabilities", field: "metadata.annotations.capabilities"},
	{phrase: "categories", field: "metadata.annotations.categories"},
	{phrase: "empty description", field: "spec.customresourcedefinitions"},
	{phrase: "permissions to create crd", field: "spec.install.spec"},
	{phrase: "resource requests", field: deploymentsField},
	{phrase: "find a deployment", field: deploymentsField},
}

// locate puts a validator's finding where its message points.
func (b *Bundle) locate(f finding.Finding) finding.Finding {
	origin := b.CSV
	f.Field = guessField(f.Message, optionalHints)

	if strings.Contains(f.Message, "channel(s)") {
		origin = b.Annotations.Origin
		f.Field = bundles.AnnotationField(bundles.ChannelsKey)
	}

	f.Path = origin.Path
	f.Line = origin.Line(f.Field)
	return f
}
