package render

import (
	"cmp"
	"fmt"
)

// federationResources returns the Namespace and the ServiceMonitor with which a cluster's
// Prometheus collects metrics from the addon's own. It returns nil if the addon has none.
func (s Spec) federationResources() []object {
	if s.Federation == nil {
		return nil
	}

	monitoringNamespace := namespace(metadata{
		Name:   "redhat-monitoring-" + s.ID,
		Labels: map[string]string{"openshift.io/cluster-monitoring": "true"},
	})
	serviceMonitor := object{
		APIVersion: "monitoring.coreos.com/v1",
		Kind:       "ServiceMonitor",
		Metadata:   metadata{Name: "federated-sm-" + s.ID, Namespace: monitoringNamespace.Metadata.Name},
		Spec: serviceMonitorSpec{
			Endpoints:         []endpoint{s.federationEndpoint()},
			NamespaceSelector: namespaceSelector{MatchNames: []string{s.Federation.Namespace}},
			Selector:          selector{MatchLabels: s.Federation.MatchLabels},
		},
	}
	return []object{monitoringNamespace, serviceMonitor}
}

// federationEndpoint asks the addon's Prometheus for its firing alerts, and for the
// metrics that addon.yaml names.
func (s Spec) federationEndpoint() endpoint {
	series := []string{`ALERTS{alertstate="firing"}`}
	for _, name := range s.Federation.MatchNames {
		series = append(series, fmt.Sprintf("{__name__=%q}", name))
	}

	return endpoint{
		Port:            s.Federation.PortName,
		Path:            "/federate",
		Scheme:          "https",
		Interval:        "30s",
		HonorLabels:     true,
		BearerTokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token",
		TLSConfig: tlsConfig{
			CAFile:     "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt",
			ServerName: "prometheus." + s.Federation.Namespace + ".svc",
		},
		Params: map[string][]string{"match[]": series},
	}
}

// pagerDutyIntegration has the shard's PagerDuty operator set up paging for each cluster
// that has the addon. s.PagerDuty must not be nil.
func (s Spec) pagerDutyIntegration() object {
	const operatorNamespace = "pagerduty-operator"

	spec := pagerDutySpec{
		AcknowledgeTimeout: s.PagerDuty.AcknowledgeTimeout,
		ResolveTimeout:     s.PagerDuty.ResolveTimeout,
		EscalationPolicy:   s.PagerDuty.EscalationPolicy,
		ServicePrefix:      s.ID,
		APIKey:             reference{Name: "pagerduty-api-key", Namespace: operatorNamespace},
		Orchestration: orchestration{
			Enabled: true,
			Rules:   reference{Name: "osd-serviceorchestration", Namespace: operatorNamespace},
		},
		Selector: selector{MatchLabels: map[string]string{s.Label: "true"}},
		Target:   reference{Name: s.PagerDuty.SecretName, Namespace: s.PagerDuty.SecretNamespace},
	}

	return object{
		APIVersion: "pagerduty.openshift.io/v1alpha1",
		Kind:       "PagerDutyIntegration",
		Metadata:   metadata{Name: s.objectName(), Namespace: operatorNamespace},
		Spec:       spec,
	}
}

// snitchIntegration has the shard's Dead Man's Snitch operator watch each cluster that has
// the addon, or each that the author's own selector matches. s.Snitch must not be nil.
func (s Spec) snitchIntegration() object {
	const operatorNamespace = "deadmanssnitch-operator"

	hasAddon := expression{Key: s.Label, Operator: "In", Values: []string{"true"}}
	spec := snitchSpec{
		Selector: selector{MatchExpressions: []expression{hasAddon}},
		APIKey:   reference{Name: "deadmanssnitch-api-key", Namespace: operatorNamespace},
		PostFix:  cmp.Or(s.Snitch.SnitchNamePostFix, s.ID),
		Tags:     s.Snitch.Tags,
		Target: reference{
			Name:      cmp.Or(s.Snitch.TargetSecretRef.Name, s.ID+"-deadmanssnitch"),
			Namespace: cmp.Or(s.Snitch.TargetSecretRef.Namespace, s.TargetNamespace),
		},
	}

	// An empty selector is ignored, because it would match every cluster.
	if len(s.Snitch.ClusterDeploymentSelector) > 0 {
		spec.Selector = s.Snitch.ClusterDeploymentSelector
	}

	return object{
		APIVersion: "deadmanssnitch.managed.openshift.io/v1alpha1",
		Kind:       "DeadmansSnitchIntegration",
		Metadata:   metadata{Name: s.objectName(), Namespace: operatorNamespace},
		Spec:       spec,
	}
}
