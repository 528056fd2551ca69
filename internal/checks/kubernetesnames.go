package checks

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "kubernetes-names", Alias: "AM0010", judge: kubernetesNames,
		Summary: "Kubernetes accepts the names of namespaces, secrets and catalogs, and the keys and values of labels and annotations"})
}

// nameKind is one of Kubernetes' sorts of name.
type nameKind struct {
	faults func(string) []string
	want   string
}

var (
	dnsLabel      = nameKind{validation.IsDNS1123Label, "up to 63 lower-case letters, digits and inner hyphens"}
	serviceName   = nameKind{validation.IsDNS1035Label, "up to 63 lower-case letters, digits and inner hyphens, starting with a letter"}
	dnsSubdomain  = nameKind{validation.IsDNS1123Subdomain, "lower-case letters, digits, and inner hyphens and dots"}
	labelValue    = nameKind{validation.IsValidLabelValue, "up to 63 letters, digits and inner - _ ."}
	labelKey      = nameKind{validation.IsQualifiedName, "up to 63 letters, digits and inner - _ ., after an optional lower-case domain and /"}
	annotationKey = nameKind{func(key string) []string { return validation.IsQualifiedName(strings.ToLower(key)) }, labelKey.want}
)

// require passes over empty text, which is an optional field that is not set.
func (k nameKind) require(a *audit, file addon.File, field, text string) {
	if a.sound(file, field) && text != "" && len(k.faults(text)) > 0 {
		a.fault(file.Origin, field, "%s: Kubernetes refuses %s; use %s", field, yamlfile.Quote(text), k.want)
	}
}

func kubernetesNames(a *audit) {
	m, file := a.meta, a.Addon.File
	dnsLabel.require(a, file, "id", m.ID)
	if a.RuleSettings.Off(yamlfile.RuleFormat) {
		// The label's format is stricter than Kubernetes.
		labelKey.require(a, file, "label", m.Label)
	}
	if !slices.Contains(m.Namespaces, m.TargetNamespace) {
		dnsLabel.require(a, file, "targetNamespace", m.TargetNamespace)
	}
	for i, name := range m.Namespaces {
		dnsLabel.require(a, file, yamlfile.Item("namespaces", i), name)
	}
	labelNames(a, "namespaceLabels", m.NamespaceLabels)
	labelNames(a, "commonLabels", m.CommonLabels)
	for field, annotations := range map[string]map[string]string{"namespaceAnnotations": m.NamespaceAnnotations, "commonAnnotations": m.CommonAnnotations} {
		for key := range annotations {
			annotationKey.require(a, file, yamlfile.Child(field, key), key)
		}
	}
	integrationNames(a)
	for _, l := range a.layers() {
		kind := dnsSubdomain
		if l.imageset != nil {
			kind = serviceName
		}
		for i, source := range l.AdditionalCatalogSources {
			kind.require(a, l.File, item("additionalCatalogSources", i, "name"), source.Name)
		}
	}
}

func labelNames(a *audit, field string, labels map[string]string) {
	for key, value := range labels {
		labelKey.require(a, a.Addon.File, yamlfile.Child(field, key), key)
		labelValue.require(a, a.Addon.File, yamlfile.Child(field, key), value)
	}
}

func integrationNames(a *audit) {
	m, file := a.meta, a.Addon.File
	if p := m.PagerDuty; p != nil {
		dnsSubdomain.require(a, file, "pagerduty.secretName", p.SecretName)
		dnsLabel.require(a, file, "pagerduty.secretNamespace", p.SecretNamespace)
	}
	if s := m.DeadMansSnitch; s != nil {
		dnsSubdomain.require(a, file, "deadmanssnitch.targetSecretRef.name", s.TargetSecretRef.Name)
		dnsLabel.require(a, file, "deadmanssnitch.targetSecretRef.namespace", s.TargetSecretRef.Namespace)
	}
	for field, f := range map[string]*addon.Federation{"metricsFederation": m.MetricsFederation, "monitoring": m.Monitoring} {
		if f != nil {
			dnsLabel.require(a, file, field+".namespace", f.Namespace)
			labelNames(a, field+".matchLabels", f.MatchLabels)
		}
	}
}
