package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	olmerrors "github.com/operator-framework/api/pkg/validation/errors"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Fields of a CSV that the findings of this file point at.
const (
	examplesField  = "metadata.annotations.alm-examples"
	ownedCRDsField = "spec.customresourcedefinitions.owned"
)

// runOLMValidators reports what OLM's validators find in the CSV, and in the
// bundle's files taken together. They cannot run on a CSV that did not decode.
func (r *reader) runOLMValidators(files []bundles.File) error {
	if r.csv.typed == nil {
		return nil
	}

	bundle, err := r.validatorInput(files)
	if err != nil {
		return err
	}
	r.validateCSV()
	r.validateBundle(bundle)
	return nil
}

// validatorInput returns the bundle in the form that OLM's bundle validator takes.
func (r *reader) validatorInput(files []bundles.File) (*manifests.Bundle, error) {
	compressedSize, err := r.estimateCompressedSize(files, r.Layer.Size())
	if err != nil {
		return nil, err
	}

	bundle := &manifests.Bundle{
		Name:           r.Name,
		Package:        r.Annotations.Package,
		CSV:            r.csv.typed,
		CompressedSize: compressedSize,
	}
	for _, file := range files {
		bundle.Size += int64(len(file.Data))
	}

	for _, m := range r.manifests {
		bundle.Objects = append(bundle.Objects, m.stub)
		if m.crd == nil {
			continue
		}
		if m.crd.v1 != nil {
			bundle.V1CRDs = append(bundle.V1CRDs, m.crd.v1)
		}
		if m.crd.v1beta1 != nil {
			bundle.V1beta1CRDs = append(bundle.V1beta1CRDs, m.crd.v1beta1)
		}
	}
	return bundle, nil
}

// estimateCompressedSize returns the size by which the validator tells whether a
// bundle fits the 1 MiB in which OLM unpacks it. Compressing as OLM does is slow,
// so the size of the image's layer serves for a bundle that is far below that limit.
func (r *reader) estimateCompressedSize(files []bundles.File, layerSize int64) (int64, error) {
	const farBelowLimit = 400 << 10 // 400 KiB
	if layerSize < farBelowLimit {
		return layerSize, nil
	}

	var size int64
	for _, file := range files {
		compressed, err := r.compressedSize(file)
		if err != nil {
			return 0, err
		}
		size += compressed
	}
	return size, nil
}

// validateCSV reports what OLM's CSV validator finds. The validator warns once for
// each API without an example, which would bury all else, so those warnings
// become one.
func (r *reader) validateCSV() {
	var kindsWithoutExample []string
	for _, result := range validation.ClusterServiceVersionValidator.Validate(r.csv.typed) {
		for _, problem := range slices.Concat(result.Errors, result.Warnings) {
			api, isAboutAPI := problem.BadValue.(runtimeschema.GroupVersionKind)
			if isAboutAPI && problem.Level == olmerrors.LevelWarn {
				kindsWithoutExample = append(kindsWithoutExample, api.Kind)
			} else {
				r.report(r.csvFinding(problem))
			}
		}
	}
	if len(kindsWithoutExample) == 0 {
		return
	}

	slices.Sort(kindsWithoutExample)
	kinds := strings.Join(slices.Compact(kindsWithoutExample), ", ")
	r.report(r.CSV.Warnf(bundles.RuleAdvice, examplesField,
		"alm-examples lacks an example of %s; consoles offer these to users", kinds))
}

// validateBundle reports what OLM's bundle validator finds. A problem that names
// an API is about the CRDs that the CSV owns.
func (r *reader) validateBundle(bundle *manifests.Bundle) {
	for _, result := range validation.BundleValidator.Validate(bundle) {
		for _, problem := range slices.Concat(result.Errors, result.Warnings) {
			if api, ok := problem.BadValue.(runtimeschema.GroupVersionKind); ok {
				r.report(r.ownedCRDFinding(api, problem))
			} else {
				r.report(r.csvFinding(problem))
			}
		}
	}
}

// csvFinding turns a validator's error or warning into a finding in the CSV.
func (r *reader) csvFinding(problem olmerrors.Error) finding.Finding {
	message := problemMessage(problem, r.Name)
	field := problemField(problem)
	if field == "" {
		field = guessField(message, fieldHints)
	}

	f := errorAtField(bundles.RuleManifest, r.CSV.Path, r.csv.root, field, message)
	if problem.Level == olmerrors.LevelWarn {
		f.Check = bundles.RuleAdvice
		f.Severity = finding.Warning
	}
	return f
}

// problemMessage words a validator's problem for the author of the CSV named csvName.
func problemMessage(problem olmerrors.Error, csvName string) string {
	if problem.Type == olmerrors.ErrorFieldMissing {
		return describeMissing(yamlField(problem.Field))
	}

	message := strings.TrimPrefix(problem.Detail, "("+csvName+") ")
	switch value := problem.BadValue.(type) {
	case runtimeschema.GroupVersionKind:
		message += fmt.Sprintf(": %s of %s", value.Kind, value.GroupVersion())
	case error:
		firstLine, _, _ := strings.Cut(value.Error(), "\n")
		message += ": " + firstLine
	}

	for _, advice := range rewordedAdvice {
		if strings.Contains(message, advice.phrase) {
			return advice.message
		}
	}
	return message
}

// rewordedAdvice gives the validators' commonest warnings a cause and a fix.
var rewordedAdvice = []struct{ phrase, message string }{
	{
		phrase: "minKubeVersion is not informed",
		message: "spec.minKubeVersion is not set, so OLM installs the operator on any version of Kubernetes; " +
			"set the oldest that it supports, such as 1.28.0",
	},
	{
		phrase:  "found olm.properties annotation",
		message: "the annotation olm.properties is the older way to give a bundle properties; move them to metadata/properties.yaml",
	},
	{
		// The validator says this of a CSV without examples, and of one without any annotations.
		phrase:  "annotations not found",
		message: "the CSV has no alm-examples, which consoles offer to users; add an example of each API that it owns, or []",
	},
	{
		phrase:  "both `alm-examples` and `olm.examples` are present",
		message: "the CSV has both alm-examples and olm.examples, and only the first is checked; remove olm.examples",
	},
}

// problemField returns the field of the CSV that a validator's problem names, or "".
func problemField(problem olmerrors.Error) string {
	if problem.Type == olmerrors.ErrorFieldMissing {
		return yamlField(problem.Field)
	}

	// Some problems give the field in place of its value.
	if value, ok := problem.BadValue.(string); ok && strings.HasPrefix(value, "spec.") {
		return value
	}
	return problem.Field
}

// fieldHint says that a message which contains phrase is about field.
type fieldHint struct {
	phrase string
	field  string
}

// fieldHints are tried in order. Their phrases are in lower case.
var fieldHints = []fieldHint{
	{phrase: "metadata.name", field: "metadata.name"},
	{phrase: "spec.replaces", field: "spec.replaces"},
	{phrase: "example", field: examplesField},
	{phrase: "annotation", field: "metadata.annotations"},
	{phrase: "install mode", field: "spec.installModes"},
	{phrase: "installmode", field: "spec.installModes"},
	{phrase: "minkubeversion", field: "spec.minKubeVersion"},
	{phrase: "service account", field: deploymentsField},
}

// guessField returns the field that a validator's message is most likely about, or
// "". Most of the validators' problems name no field.
func guessField(message string, hints []fieldHint) string {
	message = strings.ToLower(message)
	for _, hint := range hints {
		if strings.Contains(message, hint.phrase) {
			return hint.field
		}
	}
	return ""
}

// yamlField turns a path of Go fields, such as Spec.DisplayName, into the file's
// keys, such as spec.displayName.
func yamlField(goPath string) string {
	// These fields differ from their keys in more than the first letter.
	renamed := strings.NewReplacer(
		"ObjectMeta", "Metadata",
		"InstallStrategy", "Install",
		"StrategyName", "Strategy",
		"StrategySpec", "Spec",
		"DeploymentSpecs", "Deployments",
	).Replace(goPath)

	steps := strings.Split(renamed, ".")
	for i, step := range steps {
		steps[i] = strings.ToLower(step[:1]) + step[1:]
	}
	return strings.Join(steps, ".")
}

// ownedCRDFinding says how the CRDs that the bundle ships and those that its CSV
// owns disagree about an API.
func (r *reader) ownedCRDFinding(api runtimeschema.GroupVersionKind, problem olmerrors.Error) finding.Finding {
	apiName := fmt.Sprintf("%s of %s", api.Kind, api.GroupVersion())
	owned := r.csv.typed.Spec.CustomResourceDefinitions.Owned
	isThisAPI := func(entry v1alpha1.CRDDescription) bool { return describesAPI(entry, api) }
	i := slices.IndexFunc(owned, isThisAPI)

	field := ownedCRDsField
	var message string
	switch {
	case strings.HasPrefix(problem.Detail, "duplicate"):
		message = fmt.Sprintf("the bundle ships the CRD for %s twice; remove one of the files", apiName)
	case i < 0:
		message = fmt.Sprintf("the bundle ships the CRD for %s, which the CSV does not own; "+
			"list it here, or remove it", apiName)
	case slices.ContainsFunc(owned[i+1:], isThisAPI):
		field = yamlfile.Item(ownedCRDsField, i)
		message = fmt.Sprintf("the CSV owns %s (%s) twice; remove one of the entries", owned[i].Name, apiName)
	default:
		field = yamlfile.Item(ownedCRDsField, i)
		message = fmt.Sprintf("the CSV owns %s (%s), and the bundle does not ship it; "+
			"add the CRD, or correct this entry", owned[i].Name, apiName)
	}
	return errorAtField(bundles.RuleOwnedCRDs, r.CSV.Path, r.csv.root, field, message)
}

// describesAPI reports whether an entry among a CSV's owned CRDs is for the given API.
func describesAPI(entry v1alpha1.CRDDescription, api runtimeschema.GroupVersionKind) bool {
	// The name should be <plural>.<group>. The validator takes one without a dot for the group.
	isInGroup := strings.HasSuffix(entry.Name, "."+api.Group) || entry.Name == api.Group
	return isInGroup && entry.Kind == api.Kind && entry.Version == api.Version
}
