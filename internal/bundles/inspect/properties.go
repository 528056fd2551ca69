package inspect

import (
	"encoding/json"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/property"
	"github.com/operator-framework/operator-registry/pkg/registry"

	"scoper/internal/bundles"
)

// deriveProperties has operator-registry compute what opm would render. It gets
// stubs, since it decodes each object again for every question it asks.
func (r *reader) deriveProperties() {
	bundle := registry.NewBundle(r.Name, &registry.Annotations{PackageName: r.Annotations.Package})
	for _, m := range r.manifests {
		if m.stub.Object["spec"] != nil {
			bundle.Add(m.stub)
		}
	}
	bundle.Dependencies, bundle.Properties = r.metadata.dependencies, r.declaredProperties()
	_, properties, err := registry.ObjectsAndPropertiesFromBundle(bundle)
	if err == nil {
		r.Properties = slices.DeleteFunc(properties, func(p property.Property) bool { return p.Type == property.TypeBundleObject })
		_, err = property.Parse(r.Properties)
	}
	if err != nil {
		r.reject(r.CSV.Errorf(bundles.RuleDependencies, "spec", "the bundle's APIs, dependencies and properties make no catalog entry: %v", err))
	}
}

// declaredProperties joins those of metadata/ and of the CSV's annotation, each once.
func (r *reader) declaredProperties() []registry.Property {
	// The package annotation outranks a package property in metadata/.
	declared := slices.DeleteFunc(r.metadata.properties, func(p registry.Property) bool { return p.Type == property.TypePackage })
	if text, set := r.csv.Metadata.Annotations[registry.PropertyKey]; set {
		var annotated []registry.Property
		if err := json.Unmarshal([]byte(text), &annotated); err != nil {
			r.report(r.CSV.Errorf(bundles.RuleDependencies, "metadata.annotations."+registry.PropertyKey,
				"%s must be a JSON list whose items have a type and a value: %v", registry.PropertyKey, err))
		}
		declared = append(declared, annotated...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(declared, func(p registry.Property) bool {
		repeated := seen[p.String()]
		seen[p.String()] = true
		return repeated
	})
}
