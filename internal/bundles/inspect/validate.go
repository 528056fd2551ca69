package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/encoding"
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	olmerrors "github.com/operator-framework/api/pkg/validation/errors"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// validate runs OLM's validators for the CSV and for the bundle as a whole.
func (r *reader) validate(files []bundles.File) error {
	if r.csv.typed == nil {
		return nil
	}
	whole := &manifests.Bundle{Name: r.Name, Package: r.Annotations.Package, CSV: r.csv.typed}
	for _, m := range r.manifests {
		whole.Objects = append(whole.Objects, m.stub)
		if m.crd != nil && m.crd.v1 != nil {
			whole.V1CRDs = append(whole.V1CRDs, m.crd.v1)
		} else if m.crd != nil && m.crd.v1beta1 != nil {
			whole.V1beta1CRDs = append(whole.V1beta1CRDs, m.crd.v1beta1)
		}
	}
	if err := r.measure(whole, files); err != nil {
		return err
	}
	r.validateCSV()
	for _, result := range validation.BundleValidator.Validate(whole) {
		for _, fault := range slices.Concat(result.Errors, result.Warnings) {
			if api, aboutCRD := fault.BadValue.(runtimeschema.GroupVersionKind); aboutCRD {
				r.report(r.aboutCRD(api, fault))
			} else {
				r.report(r.inCSV(fault))
			}
		}
	}
	return nil
}

// measure sets the sizes by which the validator tells whether the bundle fits
// the 1 MiB in which OLM unpacks it. Packing as OLM does is slow, so the layer's
// size stands in for a bundle that is nowhere near.
func (r *reader) measure(whole *manifests.Bundle, files []bundles.File) error {
	const surelyFits = 400 << 10
	for _, file := range files {
		whole.Size += int64(len(file.Data))
	}
	if r.Layer.Size() < surelyFits {
		whole.CompressedSize = r.Layer.Size()
		return nil
	}
	for _, file := range files {
		packed, err := encoding.GzipBase64Encode(file.Data)
		if err != nil {
			return err
		}
		whole.CompressedSize += int64(len(packed))
	}
	return nil
}

func (r *reader) validateCSV() {
	var unexampled []string
	for _, result := range validation.ClusterServiceVersionValidator.Validate(r.csv.typed) {
		for _, fault := range slices.Concat(result.Errors, result.Warnings) {
			if api, ok := fault.BadValue.(runtimeschema.GroupVersionKind); ok && fault.Level == olmerrors.LevelWarn {
				unexampled = append(unexampled, api.Kind)
			} else {
				r.report(r.inCSV(fault))
			}
		}
	}
	// The validator has a warning for each API, which would drown all else.
	if slices.Sort(unexampled); len(unexampled) > 0 {
		r.report(r.CSV.Warnf(bundles.RuleAdvice, examplesField, "alm-examples lacks an example of %s; consoles offer these to users",
			strings.Join(slices.Compact(unexampled), ", ")))
	}
}

const examplesField = "metadata.annotations.alm-examples"

// fieldHints places the validators' messages, most of which name no field.
var fieldHints = []struct{ word, field string }{
	{"metadata.name", "metadata.name"},
	{"spec.replaces", "spec.replaces"},
	{"example", examplesField},
	{"annotation", "metadata.annotations"},
	{"install mode", "spec.installModes"},
	{"installmode", "spec.installModes"},
	{"minkubeversion", "spec.minKubeVersion"},
	{"service account", "spec.install.spec.deployments"},
}

func (r *reader) inCSV(fault olmerrors.Error) finding.Finding {
	message, field := strings.TrimPrefix(fault.Detail, "("+r.Name+") "), fault.Field
	switch value := fault.BadValue.(type) {
	case runtimeschema.GroupVersionKind:
		message += fmt.Sprintf(": %s of %s", value.Kind, value.GroupVersion())
	case error:
		reason, _, _ := strings.Cut(value.Error(), "\n")
		message += ": " + reason
	case string:
		if strings.HasPrefix(value, "spec.") {
			field = value
		}
	}
	if fault.Type == olmerrors.ErrorFieldMissing {
		field = yamlNames(fault.Field)
		message = fmt.Sprintf("required field %s is missing; add it", field)
	}
	if strings.Contains(message, "minKubeVersion is not informed") {
		message = "spec.minKubeVersion is not set, so OLM installs the operator on any version of Kubernetes"
	}
	for _, hint := range fieldHints {
		if field == "" && strings.Contains(strings.ToLower(message), hint.word) {
			field = hint.field
		}
	}
	f := finding.Errorf(bundles.RuleManifest, r.CSV.Path, lineOf(r.csv.root, field), "%s", message)
	if f.Field = field; fault.Level == olmerrors.LevelWarn {
		f.Check, f.Severity = bundles.RuleAdvice, finding.Warning
	}
	return f
}

// yamlNames turns a path of Go fields, such as Spec.DisplayName, into the file's keys.
func yamlNames(goPath string) string {
	steps := strings.Split(strings.NewReplacer("ObjectMeta", "Metadata", "InstallStrategy", "Install", "StrategyName", "Strategy",
		"StrategySpec", "Spec", "DeploymentSpecs", "Deployments").Replace(goPath), ".")
	for i, step := range steps {
		steps[i] = strings.ToLower(step[:1]) + step[1:]
	}
	return strings.Join(steps, ".")
}

func (r *reader) aboutCRD(api runtimeschema.GroupVersionKind, fault olmerrors.Error) finding.Finding {
	const ownedField = "spec.customresourcedefinitions.owned"
	owned := r.csv.typed.Spec.CustomResourceDefinitions.Owned
	isAPI := func(d v1alpha1.CRDDescription) bool {
		return d.Kind == api.Kind && d.Version == api.Version && (strings.HasSuffix(d.Name, "."+api.Group) || d.Name == api.Group)
	}
	field, name := ownedField, fmt.Sprintf("%s of %s", api.Kind, api.GroupVersion())
	message := fmt.Sprintf("the bundle ships the CRD for %s, which the CSV does not own; list it here, or remove it", name)
	if i := slices.IndexFunc(owned, isAPI); strings.HasPrefix(fault.Detail, "duplicate") {
		message = fmt.Sprintf("the bundle ships the CRD for %s twice; remove one of the files", name)
	} else if i >= 0 {
		field = yamlfile.Item(ownedField, i)
		message = fmt.Sprintf("the CSV owns %s (%s), and the bundle does not ship it; add the CRD, or correct this entry", owned[i].Name, name)
		if slices.ContainsFunc(owned[i+1:], isAPI) {
			message = fmt.Sprintf("the CSV owns %s (%s) twice; remove one of the entries", owned[i].Name, name)
		}
	}
	f := finding.Errorf(bundles.RuleOwnedCRDs, r.CSV.Path, lineOf(r.csv.root, field), "%s", message)
	f.Field = field
	return f
}
