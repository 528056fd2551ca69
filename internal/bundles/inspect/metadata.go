package inspect

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/pkg/registry"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// metadata is what metadata/ declares. OLM knows each file there by its
// content, and takes the first of each sort.
type metadata struct {
	annotations  *bundles.Annotations
	dependencies []*registry.Dependency
	properties   []registry.Property
}

func (r *reader) addMetadata(file bundles.File) {
	root, findings := firstDocument(file)
	if r.report(findings...); root == nil {
		return
	}
	if r.metadata.annotations == nil {
		r.metadata.annotations = bundles.DecodeAnnotations(file.Path, root)
	}
	if r.metadata.dependencies == nil {
		for _, item := range r.typedValues(file.Path, root, "dependencies", checkDependency) {
			r.metadata.dependencies = append(r.metadata.dependencies, new(registry.Dependency(item)))
		}
		r.locateRequirements(file.Path, yamlfile.Get(root, "dependencies"))
	}
	if r.metadata.properties == nil {
		r.metadata.properties = r.typedValues(file.Path, root, "properties", nil)
	}
}

// typedValues reads a list whose items have a type and a value.
func (r *reader) typedValues(file string, root *yaml.Node, key string, check func(registry.Dependency) error) []registry.Property {
	list := yamlfile.Get(root, key)
	if list == nil {
		return nil
	}
	var items []registry.Property
	data, err := json.Marshal(plain(list))
	if err != nil || json.Unmarshal(data, &items) != nil {
		r.report(finding.Errorf(bundles.RuleDependencies, file, list.Line, "%s must be a list whose items have a type and a value", key))
		return nil
	}
	var whole []registry.Property
	for i, item := range items {
		var fault error
		if item.Type == "" || item.Value == nil || string(item.Value) == "null" {
			fault = errors.New("it needs a type and a value")
		} else if whole = append(whole, item); check != nil {
			fault = check(registry.Dependency(item))
		}
		if fault != nil {
			r.report(finding.Errorf(bundles.RuleDependencies, file, list.Content[i].Line, "%s is not valid: %s",
				yamlfile.Item(key, i), strings.ReplaceAll(fault.Error(), "\n", "; ")))
		}
	}
	return whole
}

type place struct {
	path string
	line int
}

func (r *reader) locateRequirements(file string, dependencies *yaml.Node) {
	if dependencies == nil {
		return
	}
	r.required = map[string]place{}
	for _, item := range dependencies.Content {
		if name := cmp.Or(yamlfile.Get(item, "value", "packageName"), yamlfile.Get(item, "value", "kind")); name != nil {
			r.required[name.Value] = place{file, item.Line}
		}
	}
}

// WarnOfRequirement warns at the place where the bundle requires the named package or kind.
func (b *Bundle) WarnOfRequirement(name, format string, args ...any) finding.Finding {
	if at, listed := b.required[name]; listed {
		return finding.Warnf(bundles.RuleUnmet, at.path, at.line, format, args...)
	}
	return b.CSV.Warnf(bundles.RuleUnmet, "spec.customresourcedefinitions.required", format, args...)
}

func checkDependency(dependency registry.Dependency) error {
	switch typed := dependency.GetTypeValue().(type) {
	case registry.GVKDependency:
		return errors.Join(typed.Validate()...)
	case registry.PackageDependency:
		return errors.Join(typed.Validate()...)
	case registry.LabelDependency:
		return errors.Join(typed.Validate()...)
	case registry.CelConstraint:
		if typed.Cel != nil {
			return errors.Join(typed.Validate()...)
		}
		// opm's validator knows only CEL, but OLM takes these constraints too.
		c, err := constraints.Parse(dependency.Value)
		if err == nil && c.Package == nil && c.GVK == nil && c.All == nil && c.Any == nil && c.Not == nil {
			return errors.New("a constraint needs one of cel, package, gvk, all, any and not")
		}
		return err
	}
	return errors.New("the type must be olm.package, olm.gvk, olm.label or olm.constraint, with a value that fits it; quote a version such as 1.0")
}

func (r *reader) checkAnnotations() {
	dir := path.Join(r.Folder, bundles.MetadataDir)
	if r.metadata.annotations == nil {
		r.rejectMissing(dir, bundles.NoAnnotations(dir))
		return
	}
	r.Annotations = *r.metadata.annotations
	fault := func(key, want string) finding.Finding {
		state := "missing"
		if value, set := r.Annotations.All[key]; set {
			state = yamlfile.Quote(value)
		}
		return r.Annotations.Origin.Errorf(bundles.RuleAnnotations, bundles.AnnotationField(key), "%s is %s, and must be %s", key, state, want)
	}
	for name, want := range map[string]string{"mediatype": "registry+v1", "manifests": "manifests/", "metadata": "metadata/"} {
		key := "operators.operatorframework.io.bundle." + name + ".v1"
		if strings.Trim(r.Annotations.All[key], "./") != strings.Trim(want, "/") {
			r.report(fault(key, want))
		}
	}
	if len(validation.IsDNS1123Label(r.Annotations.Package)) > 0 {
		r.reject(fault(bundles.PackageKey, "a name of at most 63 lower-case letters, digits and inner hyphens"))
	}
	if len(r.Annotations.Channels) == 0 {
		r.reject(fault(bundles.ChannelsKey, "one or more channels, with commas between them"))
	}
	if _, set := r.Annotations.All[bundles.DefaultChannelKey]; set && r.Annotations.DefaultChannel == "" {
		r.report(fault(bundles.DefaultChannelKey, "a channel, or left out"))
	}
}
