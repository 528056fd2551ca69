package render

import "scoper/internal/addon"

const (
	olmAPIVersion = "operators.coreos.com/v1alpha1"
	// catalogPort is where the pod of a CatalogSource serves gRPC.
	catalogPort = 50051
	// inlinePullSecretName names the Secret that holds the value of the pullSecret field.
	inlinePullSecretName = "addon-pullsecret"
)

// olmResources returns what OLM needs on a cluster to install the addon's operator.
func (s Spec) olmResources() []object {
	var resources []object

	hasCatalog := s.IndexImage != ""
	if hasCatalog {
		resources = append(resources, s.catalogSource(s.catalogName(), s.IndexImage, nil))
	}
	for _, additional := range s.Catalogs {
		polling := &updateStrategy{RegistryPoll: registryPoll{Interval: "10m"}}
		resources = append(resources, s.catalogSource(additional.Name, additional.Image, polling))
	}
	resources = append(resources, s.catalogNetworkPolicy())

	if len(s.Namespaces) > 0 {
		resources = append(resources, s.operatorGroup())
	}
	if hasCatalog {
		resources = append(resources, s.subscription())
	}
	if s.PullSecret != "" {
		resources = append(resources, s.inlinePullSecret())
	}
	return resources
}

// catalogName is the name of the addon's own CatalogSource.
func (s Spec) catalogName() string { return s.objectName() + "-catalog" }

// commonMetadata places an object in the target namespace, with the addon's common
// labels and annotations.
func (s Spec) commonMetadata(name string) metadata {
	return metadata{
		Name:        name,
		Namespace:   s.TargetNamespace,
		Labels:      s.CommonLabels,
		Annotations: s.CommonAnnotations,
	}
}

// catalogSource returns a CatalogSource for an index image. updates may be nil.
func (s Spec) catalogSource(name, image string, updates *updateStrategy) object {
	spec := catalogSpec{
		DisplayName:    s.Name,
		Image:          image,
		Publisher:      "OSD Red Hat Addons",
		SourceType:     "grpc",
		UpdateStrategy: updates,
	}
	if s.PullSecretName != "" {
		spec.Secrets = []string{s.PullSecretName}
	} else if s.PullSecret != "" {
		spec.Secrets = []string{inlinePullSecretName}
	}

	return object{
		APIVersion: olmAPIVersion,
		Kind:       "CatalogSource",
		Metadata:   s.commonMetadata(name),
		Spec:       spec,
	}
}

// catalogNetworkPolicy lets traffic reach the pods of the addon's catalogs. It names the
// addon's own catalog even if there is none.
func (s Spec) catalogNetworkPolicy() object {
	catalogNames := []string{s.catalogName()}
	for _, additional := range s.Catalogs {
		catalogNames = append(catalogNames, additional.Name)
	}

	isCatalogPod := expression{Key: "olm.catalogSource", Operator: "In", Values: catalogNames}
	allowGRPC := ingressRule{Ports: []port{{Protocol: "TCP", Port: catalogPort}}}
	return object{
		APIVersion: "networking.k8s.io/v1",
		Kind:       "NetworkPolicy",
		Metadata:   s.commonMetadata(s.objectName() + "-catalogs"),
		Spec: networkPolicySpec{
			PodSelector: selector{MatchExpressions: []expression{isCatalogPod}},
			Ingress:     []ingressRule{allowGRPC},
			PolicyTypes: []string{"Ingress"},
		},
	}
}

// operatorGroup says which namespaces the operator watches. Without a spec it watches all.
func (s Spec) operatorGroup() object {
	group := object{
		APIVersion: "operators.coreos.com/v1alpha2",
		Kind:       "OperatorGroup",
		Metadata:   s.commonMetadata("redhat-layered-product-og"),
	}
	if s.InstallMode == "OwnNamespace" {
		group.Spec = operatorGroupSpec{TargetNamespaces: []string{s.TargetNamespace}}
	}
	return group
}

// subscription installs the operator from the addon's own catalog.
func (s Spec) subscription() object {
	spec := subscriptionSpec{
		Channel:         s.DefaultChannel,
		Name:            s.OperatorName,
		Source:          s.catalogName(),
		SourceNamespace: s.TargetNamespace,
		StartingCSV:     s.StartingCSV,
	}
	if len(s.Config.Env) > 0 {
		spec.Config = &addon.SubscriptionConfig{Env: s.Config.Env}
	}
	if s.ManualApproval {
		spec.InstallPlanApproval = "Manual"
	}

	return object{
		APIVersion: olmAPIVersion,
		Kind:       "Subscription",
		Metadata:   s.commonMetadata(s.objectName()),
		Spec:       spec,
	}
}

// inlinePullSecret returns the Secret that holds the value of the pullSecret field.
func (s Spec) inlinePullSecret() object {
	return object{
		APIVersion: "v1",
		Kind:       "Secret",
		Metadata:   s.commonMetadata(inlinePullSecretName),
		Type:       "kubernetes.io/dockerconfigjson",
		Data:       map[string]string{".dockerconfigjson": s.PullSecret},
	}
}
