package checks

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:  "kubernetes-names",
		Alias: "AM0010",
		Summary: "Kubernetes accepts the names of namespaces, secrets and catalogs, " +
			"and the keys and values of labels and annotations",
		check: checkKubernetesNames,
	})
}

// nameFormat is one of the formats that Kubernetes requires of names.
type nameFormat struct {
	// validate returns the problems of a name.
	validate func(string) []string
	// description tells users what is allowed.
	description string
}

func (f nameFormat) accepts(name string) bool { return len(f.validate(name)) == 0 }

var (
	dnsLabel = nameFormat{
		validate:    validation.IsDNS1123Label,
		description: "up to 63 lower-case letters, digits and inner hyphens",
	}
	serviceName = nameFormat{
		validate:    validation.IsDNS1035Label,
		description: "up to 63 lower-case letters, digits and inner hyphens, starting with a letter",
	}
	dnsSubdomain = nameFormat{
		validate:    validation.IsDNS1123Subdomain,
		description: "lower-case letters, digits, and inner hyphens and dots",
	}
	labelValue = nameFormat{
		validate:    validation.IsValidLabelValue,
		description: "up to 63 letters, digits and inner - _ .",
	}
	labelKey = nameFormat{
		validate:    validation.IsQualifiedName,
		description: "up to 63 letters, digits and inner - _ ., after an optional lower-case domain and /",
	}
	annotationKey = nameFormat{
		// Kubernetes ignores case when it validates the key of an annotation.
		validate:    func(key string) []string { return validation.IsQualifiedName(strings.ToLower(key)) },
		description: labelKey.description,
	}
)

func checkKubernetesNames(c *checker) {
	metadata := c.metadata

	checkName(c, c.Addon.File, "id", metadata.ID, dnsLabel)
	// The format that loading requires of the label is stricter than Kubernetes,
	// so this is needed only if that rule is off.
	if c.RuleSettings.Off(yamlfile.RuleFormat) {
		checkName(c, c.Addon.File, "label", metadata.Label, labelKey)
	}

	checkNamespaceNames(c)
	checkLabels(c, "namespaceLabels", metadata.NamespaceLabels)
	checkLabels(c, "commonLabels", metadata.CommonLabels)
	checkAnnotations(c, "namespaceAnnotations", metadata.NamespaceAnnotations)
	checkAnnotations(c, "commonAnnotations", metadata.CommonAnnotations)
	checkAlertingSecretNames(c)
	checkFederationNames(c, "metricsFederation", metadata.MetricsFederation)
	checkFederationNames(c, "monitoring", metadata.Monitoring)
	checkCatalogSourceNames(c)
}

// checkName checks that the name in a field has a format. An empty name passes:
// it is an optional field that is not set.
func checkName(c *checker, file addon.File, field, name string, format nameFormat) {
	if c.skipIfInvalid(file, field) {
		return
	}

	if name != "" && !format.accepts(name) {
		c.report(file.Origin, field, "%s: Kubernetes refuses %s; use %s",
			field, yamlfile.Quote(name), format.description)
	}
}

func checkNamespaceNames(c *checker) {
	// A target namespace that is in the list is reported there, and only there.
	if !slices.Contains(c.metadata.Namespaces, c.metadata.TargetNamespace) {
		checkName(c, c.Addon.File, "targetNamespace", c.metadata.TargetNamespace, dnsLabel)
	}

	for i, namespace := range c.metadata.Namespaces {
		checkName(c, c.Addon.File, yamlfile.Item("namespaces", i), namespace, dnsLabel)
	}
}

// checkLabels checks the keys and values of a map of labels in addon.yaml.
func checkLabels(c *checker, field string, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		labelField := yamlfile.Child(field, key)
		checkName(c, c.Addon.File, labelField, key, labelKey)
		checkName(c, c.Addon.File, labelField, labels[key], labelValue)
	}
}

// checkAnnotations checks the keys of a map of annotations in addon.yaml.
func checkAnnotations(c *checker, field string, annotations map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		checkName(c, c.Addon.File, yamlfile.Child(field, key), key, annotationKey)
	}
}

// checkAlertingSecretNames checks the secrets of PagerDuty and of Dead Man's Snitch.
func checkAlertingSecretNames(c *checker) {
	file := c.Addon.File

	if pagerDuty := c.metadata.PagerDuty; pagerDuty != nil {
		checkName(c, file, "pagerduty.secretName", pagerDuty.SecretName, dnsSubdomain)
		checkName(c, file, "pagerduty.secretNamespace", pagerDuty.SecretNamespace, dnsLabel)
	}

	if snitch := c.metadata.DeadMansSnitch; snitch != nil {
		secret := snitch.TargetSecretRef
		checkName(c, file, "deadmanssnitch.targetSecretRef.name", secret.Name, dnsSubdomain)
		checkName(c, file, "deadmanssnitch.targetSecretRef.namespace", secret.Namespace, dnsLabel)
	}
}

func checkFederationNames(c *checker, field string, federation *addon.Federation) {
	if federation == nil {
		return
	}

	checkName(c, c.Addon.File, field+".namespace", federation.Namespace, dnsLabel)
	checkLabels(c, field+".matchLabels", federation.MatchLabels)
}

// checkCatalogSourceNames checks the additional catalog sources. Those of an
// imageset must have the stricter name of a Service.
func checkCatalogSourceNames(c *checker) {
	for _, file := range c.valuesFiles() {
		format := dnsSubdomain
		if file.imageset != nil {
			format = serviceName
		}

		for i, source := range file.AdditionalCatalogSources {
			checkName(c, file.File, itemField("additionalCatalogSources", i, "name"), source.Name, format)
		}
	}
}
