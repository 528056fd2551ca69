package checks

import (
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
	"scoper/internal/render"
	"scoper/internal/render/admission"
)

// fileField is a field of addon.yaml or of an imageset.
type fileField struct {
	file  addon.File
	field string
}

// causeOf traces a problem of an object that package render generates to the field that
// its author must change.
func (c *checker) causeOf(problem admission.Problem) fileField {
	kind := problem.Object.GetKind()

	switch {
	case strings.HasPrefix(problem.Field, "spec.clusterDeploymentSelector"):
		return c.inMetadata("label")
	case strings.HasPrefix(problem.Field, "metadata.labels"):
		return c.causeOfLabel(kind, problem.Field)
	case strings.HasPrefix(problem.Field, "metadata.annotations"):
		return c.causeOfAnnotation(kind, problem.Field)
	case problem.Field == "":
		return c.causeOfSize(kind)
	case kind == "Secret" && strings.HasPrefix(problem.Field, "data"):
		return c.inMetadata("pullSecret")
	case kind == "Namespace" || problem.Field == "metadata.namespace":
		return c.causeOfNamespace(problem.Value)
	case kind == "CatalogSource" || strings.HasPrefix(problem.Field, "spec.podSelector"):
		return c.causeOfCatalogName(problem.Value)
	default:
		// What is left is the name of an object, which is made from the id.
		return c.inMetadata("id")
	}
}

func (c *checker) inMetadata(field string) fileField {
	return fileField{file: c.Addon.File, field: field}
}

// causeOfLabel finds the label at a field such as "metadata.labels[tier]".
func (c *checker) causeOfLabel(kind, field string) fileField {
	key := keyInBrackets(field)

	if _, found := c.metadata.NamespaceLabels[key]; found && kind == "Namespace" {
		return c.inMetadata(yamlfile.Child("namespaceLabels", key))
	}
	if _, found := c.metadata.CommonLabels[key]; found {
		return c.inMetadata(yamlfile.Child("commonLabels", key))
	}
	return c.inMetadata("label")
}

// causeOfAnnotation finds one annotation or, if they are too long together, the longer of their maps.
func (c *checker) causeOfAnnotation(kind, field string) fileField {
	if field == "metadata.annotations" {
		return c.inMetadata(c.longerAnnotations(kind))
	}

	key := keyInBrackets(field)
	if _, found := c.metadata.NamespaceAnnotations[key]; found && kind == "Namespace" {
		return c.inMetadata(yamlfile.Child("namespaceAnnotations", key))
	}
	return c.inMetadata(yamlfile.Child("commonAnnotations", key))
}

func keyInBrackets(field string) string {
	_, rest, _ := strings.Cut(field, "[")
	return strings.TrimSuffix(rest, "]")
}

// longerAnnotations names the field that gives a kind of object most of its annotations.
func (c *checker) longerAnnotations(kind string) string {
	if kind == "Namespace" && sizeOf(c.metadata.NamespaceAnnotations) > sizeOf(c.metadata.CommonAnnotations) {
		return "namespaceAnnotations"
	}
	return "commonAnnotations"
}

func sizeOf(annotations map[string]string) int {
	size := 0
	for key, value := range annotations {
		size += len(key) + len(value)
	}
	return size
}

// causeOfSize finds the field that is likeliest to have made an object too large.
func (c *checker) causeOfSize(kind string) fileField {
	// Annotations count twice, so they are the cause long before they fill the 256 KiB.
	const largeAnnotations = 64 << 10
	hasLargeAnnotations := sizeOf(c.metadata.CommonAnnotations) > largeAnnotations

	switch {
	case kind == "Secret" && !hasLargeAnnotations:
		return c.inMetadata("pullSecret")
	case kind == "Subscription" && !hasLargeAnnotations:
		return c.envInForce()
	default:
		return c.inMetadata(c.longerAnnotations(kind))
	}
}

// envInForce returns the list that gives the operator its environment variables.
func (c *checker) envInForce() fileField {
	file := c.metadataFile()
	if _, overriding := render.Releases(c.Addon); len(overriding.Config.Env) > 0 {
		file = imagesetFile(c.Addon.Release)
	}

	if len(file.Config.Env) == 0 && file.SubscriptionConfig != nil {
		return fileField{file: file.File, field: "subscriptionConfig.env"}
	}
	return fileField{file: file.File, field: "config.env"}
}

// causeOfNamespace prefers the list of namespaces, as kubernetes-names does.
func (c *checker) causeOfNamespace(name string) fileField {
	if i := slices.Index(c.metadata.Namespaces, name); i >= 0 {
		return c.inMetadata(yamlfile.Item("namespaces", i))
	}
	if name == c.metadata.TargetNamespace {
		return c.inMetadata("targetNamespace")
	}
	return c.inMetadata("id") // the namespace for metrics federation
}

func (c *checker) causeOfCatalogName(name string) fileField {
	file := c.metadataFile()
	if _, overriding := render.Releases(c.Addon); len(overriding.Catalogs) > 0 {
		file = imagesetFile(c.Addon.Release)
	}

	for i, source := range file.AdditionalCatalogSources {
		if source.Name == name {
			return fileField{file: file.File, field: itemField("additionalCatalogSources", i, "name")}
		}
	}
	return c.inMetadata("id") // the addon's own catalog
}
