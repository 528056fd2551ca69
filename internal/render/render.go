package render

import (
	"cmp"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/addon"
)

const (
	syncMode   = "Sync"
	upsertMode = "Upsert"
	// legacyPullSecret holds the value of the pullSecret field.
	legacyPullSecret = "addon-pullsecret"
)

// Objects returns the render: the addon's SelectorSyncSet, the one that marks
// its deletion, its integrations, and its extra resources. The caller owns them.
func (s Spec) Objects() []unstructured.Unstructured {
	built := []object{s.syncSet(), s.deletionSyncSet()}
	if s.PagerDuty != nil {
		built = append(built, s.pagerDutyIntegration())
	}
	if s.Snitch != nil {
		built = append(built, s.snitchIntegration())
	}
	objects := make([]unstructured.Unstructured, 0, len(built)+len(s.Extras))
	for _, o := range built {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&o)
		if err != nil {
			panic(fmt.Sprintf("render: the types of %s do not convert: %v", o.Kind, err))
		}
		objects = append(objects, unstructured.Unstructured{Object: content})
	}
	for _, extra := range s.Extras {
		objects = append(objects, unstructured.Unstructured{Object: runtime.DeepCopyJSON(extra)})
	}
	return objects
}

func (s Spec) name() string { return "addon-" + s.ID }

func (s Spec) syncSet() object {
	value, mode := "true", syncMode
	if s.Migration != "" {
		mode = upsertMode
	}
	if s.Migration == deselected {
		value = "migrated"
	}
	var resources []object
	for _, name := range s.Namespaces {
		resources = append(resources, namespace(metadata{
			Name:        name,
			Labels:      merged(s.CommonLabels, s.NamespaceLabels),
			Annotations: merged(map[string]string{"openshift.io/node-selector": ""}, s.CommonAnnotations, s.NamespaceAnnotations),
		}))
	}
	resources = append(append(resources, s.olmResources()...), s.federation()...)
	return selectorSyncSet(s.name(), map[string]string{s.Label: value}, mode, resources)
}

// deletionSyncSet tells the operator, by a ConfigMap, that it is being uninstalled.
func (s Spec) deletionSyncSet() object {
	labels := map[string]string{s.Label + "-delete": "true"}
	return selectorSyncSet(s.name()+"-delete", labels, upsertMode, []object{
		namespace(metadata{Name: s.TargetNamespace, Labels: labels}),
		{APIVersion: "v1", Kind: "ConfigMap", Metadata: metadata{Name: s.ID, Namespace: s.TargetNamespace, Labels: labels}},
	})
}

func selectorSyncSet(name string, labels map[string]string, mode string, resources []object) object {
	return object{APIVersion: "hive.openshift.io/v1", Kind: "SelectorSyncSet", Metadata: metadata{Name: name},
		Spec: syncSetSpec{selector{MatchLabels: labels}, mode, resources}}
}

func namespace(m metadata) object { return object{APIVersion: "v1", Kind: "Namespace", Metadata: m} }

// merged lets later maps win.
func merged(all ...map[string]string) map[string]string {
	result := map[string]string{}
	for _, m := range all {
		maps.Copy(result, m)
	}
	return result
}

func (s Spec) olmResources() []object {
	var resources []object
	add := func(apiVersion, kind, name string, spec any) *object {
		resources = append(resources, object{APIVersion: apiVersion, Kind: kind, Spec: spec,
			Metadata: metadata{name, s.TargetNamespace, s.CommonLabels, s.CommonAnnotations}})
		return &resources[len(resources)-1]
	}
	const olm = "operators.coreos.com/v1alpha1"
	catalogs := []string{s.name() + "-catalog"}
	if s.IndexImage != "" {
		add(olm, "CatalogSource", catalogs[0], s.catalog(s.IndexImage))
	}
	for _, source := range s.Catalogs {
		spec := s.catalog(source.Image)
		spec.UpdateStrategy = &updateStrategy{registryPoll{"10m"}}
		add(olm, "CatalogSource", source.Name, spec)
		catalogs = append(catalogs, source.Name)
	}
	add("networking.k8s.io/v1", "NetworkPolicy", s.name()+"-catalogs", networkPolicySpec{
		PodSelector: selector{MatchExpressions: []expression{{"olm.catalogSource", "In", catalogs}}},
		Ingress:     []ingressRule{{[]port{{"TCP", 50051}}}},
		PolicyTypes: []string{"Ingress"},
	})
	if len(s.Namespaces) > 0 {
		if group := add("operators.coreos.com/v1alpha2", "OperatorGroup", "redhat-layered-product-og", nil); s.InstallMode == "OwnNamespace" {
			group.Spec = operatorGroupSpec{[]string{s.TargetNamespace}}
		}
	}
	if s.IndexImage != "" {
		add(olm, "Subscription", s.name(), s.subscription(catalogs[0]))
	}
	if s.PullSecret != "" {
		secret := add("v1", "Secret", legacyPullSecret, nil)
		secret.Type, secret.Data = "kubernetes.io/dockerconfigjson", map[string]string{".dockerconfigjson": s.PullSecret}
	}
	return resources
}

func (s Spec) catalog(image string) catalogSpec {
	spec := catalogSpec{DisplayName: s.Name, Image: image, Publisher: "OSD Red Hat Addons", SourceType: "grpc"}
	if s.PullSecretName != "" {
		spec.Secrets = []string{s.PullSecretName}
	} else if s.PullSecret != "" {
		spec.Secrets = []string{legacyPullSecret}
	}
	return spec
}

func (s Spec) subscription(catalog string) subscriptionSpec {
	spec := subscriptionSpec{Channel: s.DefaultChannel, Name: s.OperatorName, Source: catalog, SourceNamespace: s.TargetNamespace, StartingCSV: s.StartingCSV}
	if len(s.Config.Env) > 0 {
		spec.Config = &addon.SubscriptionConfig{Env: s.Config.Env}
	}
	if s.ManualApproval {
		spec.InstallPlanApproval = "Manual"
	}
	return spec
}

func (s Spec) federation() []object {
	f := s.Federation
	if f == nil {
		return nil
	}
	match := []string{`ALERTS{alertstate="firing"}`}
	for _, name := range f.MatchNames {
		match = append(match, fmt.Sprintf("{__name__=%q}", name))
	}
	home := "redhat-monitoring-" + s.ID
	return []object{
		namespace(metadata{Name: home, Labels: map[string]string{"openshift.io/cluster-monitoring": "true"}}),
		{APIVersion: "monitoring.coreos.com/v1", Kind: "ServiceMonitor", Metadata: metadata{Name: "federated-sm-" + s.ID, Namespace: home},
			Spec: serviceMonitorSpec{
				Endpoints: []endpoint{{
					Port: f.PortName, Path: "/federate", Scheme: "https", Interval: "30s", HonorLabels: true,
					BearerTokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token",
					TLSConfig:       tlsConfig{"/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt", "prometheus." + f.Namespace + ".svc"},
					Params:          map[string][]string{"match[]": match},
				}},
				NamespaceSelector: namespaceSelector{[]string{f.Namespace}},
				Selector:          selector{MatchLabels: f.MatchLabels},
			}},
	}
}

func (s Spec) pagerDutyIntegration() object {
	const home = "pagerduty-operator"
	p := s.PagerDuty
	return object{APIVersion: "pagerduty.openshift.io/v1alpha1", Kind: "PagerDutyIntegration", Metadata: metadata{Name: s.name(), Namespace: home},
		Spec: pagerDutySpec{
			AcknowledgeTimeout: p.AcknowledgeTimeout, ResolveTimeout: p.ResolveTimeout, EscalationPolicy: p.EscalationPolicy,
			ServicePrefix: s.ID,
			APIKey:        reference{"pagerduty-api-key", home},
			Orchestration: orchestration{true, reference{"osd-serviceorchestration", home}},
			Selector:      selector{MatchLabels: map[string]string{s.Label: "true"}},
			Target:        reference{p.SecretName, p.SecretNamespace},
		}}
}

func (s Spec) snitchIntegration() object {
	const home = "deadmanssnitch-operator"
	d := s.Snitch
	spec := snitchSpec{
		Selector: selector{MatchExpressions: []expression{{s.Label, "In", []string{"true"}}}},
		APIKey:   reference{"deadmanssnitch-api-key", home},
		PostFix:  cmp.Or(d.SnitchNamePostFix, s.ID),
		Tags:     d.Tags,
		Target:   reference{cmp.Or(d.TargetSecretRef.Name, s.ID+"-deadmanssnitch"), cmp.Or(d.TargetSecretRef.Namespace, s.TargetNamespace)},
	}
	// An empty selector would match every cluster.
	if len(d.ClusterDeploymentSelector) > 0 {
		spec.Selector = d.ClusterDeploymentSelector
	}
	return object{APIVersion: "deadmanssnitch.managed.openshift.io/v1alpha1", Kind: "DeadmansSnitchIntegration",
		Metadata: metadata{Name: s.name(), Namespace: home}, Spec: spec}
}
