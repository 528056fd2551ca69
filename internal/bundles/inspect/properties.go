package inspect

import (
	"encoding/json"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/property"
	"github.com/operator-framework/operator-registry/pkg/registry"

	"scoper/internal/bundles"
)

// deriveProperties sets the properties that opm would render for the bundle, apart
// from the embedded manifests. It rejects a bundle for which opm would fail.
func (r *reader) deriveProperties() {
	// operator-registry decodes each object again for every question it asks, so it
	// gets only the stubs, and only those of the CSV and the CRDs, which have a spec.
	bundle := registry.NewBundle(r.Name, &registry.Annotations{PackageName: r.Annotations.Package})
	for _, m := range r.manifests {
		if m.stub.Object["spec"] != nil {
			bundle.Add(m.stub)
		}
	}
	bundle.Dependencies = r.metadata.dependencies
	bundle.Properties = r.declaredProperties()

	properties, err := renderProperties(bundle)
	if err != nil {
		r.reject(r.CSV.Errorf(bundles.RuleDependencies, "spec",
			"the bundle's APIs, dependencies and properties make no catalog entry: %v", err))
		return
	}
	r.Properties = properties
}

// renderProperties has operator-registry compute a bundle's properties, and checks
// that they parse. It leaves out those that embed objects.
func renderProperties(bundle *registry.Bundle) ([]property.Property, error) {
	_, properties, err := registry.ObjectsAndPropertiesFromBundle(bundle)
	if err != nil {
		return nil, err
	}
	properties = slices.DeleteFunc(properties, func(p property.Property) bool {
		return p.Type == property.TypeBundleObject
	})

	if _, err := property.Parse(properties); err != nil {
		return nil, err
	}
	return properties, nil
}

// declaredProperties returns the properties in metadata/ and in the CSV's
// olm.properties annotation, each once. It reports an annotation that is not valid.
func (r *reader) declaredProperties() []registry.Property {
	// The package annotation takes precedence over a package property in metadata/.
	declared := slices.DeleteFunc(r.metadata.properties, func(p registry.Property) bool {
		return p.Type == property.TypePackage
	})

	if text, ok := r.csv.Metadata.Annotations[registry.PropertyKey]; ok {
		var annotated []registry.Property
		if err := json.Unmarshal([]byte(text), &annotated); err != nil {
			field := "metadata.annotations." + registry.PropertyKey
			r.report(r.CSV.Errorf(bundles.RuleDependencies, field,
				"%s must be a JSON list whose items have a type and a value: %v",
				registry.PropertyKey, err))
		}
		declared = append(declared, annotated...)
	}

	return withoutDuplicates(declared)
}

// withoutDuplicates returns the first of each set of equal properties, in their order.
func withoutDuplicates(properties []registry.Property) []registry.Property {
	var unique []registry.Property
	seen := map[string]bool{}
	for _, p := range properties {
		key := p.String()
		if !seen[key] {
			seen[key] = true
			unique = append(unique, p)
		}
	}
	return unique
}
