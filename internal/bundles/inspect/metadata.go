package inspect

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/pkg/registry"
	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// metadata is what the files in metadata/ declare.
type metadata struct {
	annotations  *bundles.Annotations
	dependencies []*registry.Dependency
	properties   []registry.Property
	// maxOpenShift are those of the properties that are olm.maxOpenShiftVersion.
	maxOpenShift []maxOpenShift
}

// addMetadata reads a file of metadata/. As OLM does, it recognizes a file by its
// content rather than its name, and takes the annotations, the dependencies and
// the properties each from the first file that has them.
func (r *reader) addMetadata(file bundles.File) {
	root, findings := r.loadDocument(file)
	r.report(findings...)
	if root == nil {
		return
	}

	if r.metadata.annotations == nil {
		r.metadata.annotations = bundles.DecodeAnnotations(file.Path, root)
	}
	if r.metadata.dependencies == nil {
		r.addDependencies(file.Path, root)
	}
	if r.metadata.properties == nil {
		properties, problems := decodeTypedValues(file.Path, root, "properties", nil)
		r.metadata.properties = properties
		r.metadata.maxOpenShift = maxOpenShiftInMetadata(file.Path, root)
		r.report(problems...)
	}
}

// addDependencies reads the dependencies of a file, if it has any, and records
// the line of each for later warnings.
func (r *reader) addDependencies(file string, root *yaml.Node) {
	list := yamlfile.Get(root, "dependencies")
	if list == nil {
		return
	}

	items, problems := decodeTypedValues(file, root, "dependencies", checkDependency)
	r.report(problems...)
	for _, item := range items {
		dependency := registry.Dependency(item)
		r.metadata.dependencies = append(r.metadata.dependencies, &dependency)
	}

	r.requiredAt = map[string]position{}
	for _, item := range list.Content {
		name := yamlfile.Get(item, "value", "packageName")
		if name == nil {
			name = yamlfile.Get(item, "value", "kind")
		}
		if name != nil {
			r.requiredAt[name.Value] = position{path: file, line: item.Line}
		}
	}
}

// decodeTypedValues decodes the list under key, whose items each have a type and a
// value. An item that lacks either is reported and left out. An item that fails
// check, which may be nil, is reported and kept.
func decodeTypedValues(
	file string, root *yaml.Node, key string, check func(registry.Dependency) error,
) ([]registry.Property, finding.List) {
	list := yamlfile.Get(root, key)
	if list == nil {
		return nil, nil
	}

	items, err := decodeProperties(list)
	if err != nil {
		return nil, finding.List{finding.Errorf(bundles.RuleDependencies, file, list.Line,
			"%s must be a list whose items have a type and a value", key)}
	}

	invalidItem := func(i int, reason string) finding.Finding {
		return finding.Errorf(bundles.RuleDependencies, file, list.Content[i].Line,
			"%s is not valid: %s", yamlfile.Item(key, i), strings.ReplaceAll(reason, "\n", "; "))
	}

	var kept []registry.Property
	var findings finding.List
	for i, item := range items {
		hasValue := item.Value != nil && string(item.Value) != "null"
		if item.Type == "" || !hasValue {
			findings = append(findings, invalidItem(i, "it needs a type and a value"))
			continue
		}
		kept = append(kept, item)

		if check == nil {
			continue
		}
		if err := check(registry.Dependency(item)); err != nil {
			findings = append(findings, invalidItem(i, err.Error()))
		}
	}
	return kept, findings
}

// decodeProperties converts a YAML list by way of JSON, in which a property keeps its value.
func decodeProperties(list *yaml.Node) ([]registry.Property, error) {
	data, err := json.Marshal(kubernetesValue(list))
	if err != nil {
		return nil, err
	}

	var items []registry.Property
	err = json.Unmarshal(data, &items)
	return items, err
}

// checkDependency returns an error unless OLM knows the dependency's type, and
// the value fits that type.
func checkDependency(dependency registry.Dependency) error {
	switch typed := dependency.GetTypeValue().(type) {
	case registry.GVKDependency:
		return errors.Join(typed.Validate()...)
	case registry.PackageDependency:
		return errors.Join(typed.Validate()...)
	case registry.LabelDependency:
		return errors.Join(typed.Validate()...)
	case registry.CelConstraint:
		if typed.Cel == nil {
			return checkNonCELConstraint(dependency.Value)
		}
		return errors.Join(typed.Validate()...)
	default:
		return errors.New("the type must be olm.package, olm.gvk, olm.label or olm.constraint, " +
			"with a value that fits it; quote a version such as 1.0")
	}
}

// checkNonCELConstraint checks an olm.constraint that has no CEL expression. opm's
// validator knows only CEL, but OLM takes these constraints too.
func checkNonCELConstraint(value json.RawMessage) error {
	c, err := constraints.Parse(value)
	if err != nil {
		return err
	}

	isEmpty := c.Package == nil && c.GVK == nil && c.All == nil && c.Any == nil && c.Not == nil
	if isEmpty {
		return errors.New("a constraint needs one of cel, package, gvk, all, any and not")
	}
	return nil
}
