package inspect

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// checkWebhooks reports the webhooks and API services for which OLM fails a CSV.
func (r *reader) checkWebhooks() {
	if r.csv.typed == nil {
		return
	}
	spec := r.csv.typed.Spec

	names := map[string]bool{}
	for i, webhook := range spec.WebhookDefinitions {
		field := yamlfile.Item("spec.webhookdefinitions", i)
		subject := "the webhook " + yamlfile.Quote(webhook.GenerateName)

		if names[webhook.GenerateName] {
			r.report(r.webhookError(field+".generateName",
				"%s has the generateName of an earlier one, so OLM fails the CSV; give each its own", subject))
		}
		names[webhook.GenerateName] = true

		r.checkDeploymentName(field, subject, webhook.DeploymentName)
		for j, rule := range webhook.Rules {
			r.checkWebhookRule(yamlfile.Item(field+".rules", j), subject, rule.Rule)
		}
		if webhook.Type == v1alpha1.ConversionWebhook {
			r.checkConversionWebhook(field, subject, webhook.ConversionCRDs)
		}
	}

	for i, service := range spec.APIServiceDefinitions.Owned {
		field := yamlfile.Item("spec.apiservicedefinitions.owned", i)
		r.checkDeploymentName(field, "the API service "+yamlfile.Quote(service.GetName()), service.DeploymentName)
	}
}

// webhookError locates fields that lie deeper than r.CSV knows.
func (r *reader) webhookError(field, format string, args ...any) finding.Finding {
	problem := r.CSV.Errorf(bundles.RuleWebhook, field, format, args...)
	problem.Line = lineOf(r.csv.root, field)
	return problem
}

// checkDeploymentName checks that the CSV has the deployment which serves the item at field.
func (r *reader) checkDeploymentName(field, subject, name string) {
	var known []string
	for _, deployment := range r.Deployments {
		known = append(known, deployment.Name)
	}
	if slices.Contains(known, name) {
		return
	}

	fix := "add that deployment"
	if len(known) > 0 {
		fix = "name one that it has: " + strings.Join(known, ", ")
	}
	r.report(r.webhookError(field+".deploymentName",
		"%s has the deploymentName %s, which is no deployment of the CSV, so the install fails; %s",
		subject, yamlfile.Quote(name), fix))
}

// checkWebhookRule reports a rule by which a webhook could get in the way of OLM itself.
func (r *reader) checkWebhookRule(field, subject string, rule admissionv1.Rule) {
	for _, group := range []string{"*", v1alpha1.GroupName} {
		if slices.Contains(rule.APIGroups, group) {
			r.report(r.webhookError(field+".apiGroups",
				"%s has a rule for the API group %q, so OLM fails the CSV; list only the other groups that it needs",
				subject, group))
		}
	}

	if !slices.Contains(rule.APIGroups, admissionv1.GroupName) {
		return
	}
	for _, resource := range rule.Resources {
		switch resource {
		case "*", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
			r.report(r.webhookError(field+".resources",
				"%s has a rule for %q of %s, so OLM fails the CSV; leave webhook configurations out of it",
				subject, resource, admissionv1.GroupName))

		// OLM looks for the kinds, and so lets the resources' real names through.
		case "mutatingwebhookconfigurations", "validatingwebhookconfigurations":
			advice := r.webhookError(field+".resources",
				"%s has a rule for %s, which Kubernetes never sends to a webhook; remove it", subject, resource)
			advice.Severity = finding.Warning
			r.report(advice)
		}
	}
}

// checkConversionWebhook checks what OLM demands before it points CRDs at a webhook.
func (r *reader) checkConversionWebhook(field, subject string, crds []string) {
	spec := r.csv.typed.Spec

	allowsManyCopies := slices.ContainsFunc(spec.InstallModes, func(mode v1alpha1.InstallMode) bool {
		if mode.Type == v1alpha1.InstallModeTypeAllNamespaces {
			return !mode.Supported
		}
		return mode.Supported
	})
	if allowsManyCopies {
		r.report(r.webhookError("spec.installModes",
			"OLM installs a CSV with a conversion webhook only if AllNamespaces is its one install mode; "+
				"support that mode and no other"))
	}

	if len(crds) == 0 {
		r.report(r.webhookError(field+".conversionCRDs",
			"%s converts no CRD, so the install fails; list its CRDs in conversionCRDs", subject))
	}
	for i, name := range crds {
		isOwned := slices.ContainsFunc(spec.CustomResourceDefinitions.Owned, func(owned v1alpha1.CRDDescription) bool {
			return owned.Name == name
		})
		if !isOwned {
			r.report(r.webhookError(yamlfile.Item(field+".conversionCRDs", i),
				"%s converts %s, which the CSV does not own, so the install fails; own it, or remove it here",
				subject, yamlfile.Quote(name)))
		}
	}
}
