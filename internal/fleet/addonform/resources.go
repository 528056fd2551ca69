package addonform

import (
	"maps"
	"slices"
	"strings"

	"scoper/internal/client/hive"
)

// This file mirrors the objects that addon-operator makes for an Addon. When the
// operator adopts an object it replaces the spec. So where the Addon has no field
// for a value, the legacy set must already have the one that the operator writes.

const (
	olmAPI = "operators.coreos.com/v1alpha1"

	operatorGroupName = "redhat-layered-product-og"
	catalogPort       = 50051
)

func olmRef(kind, namespace, name string) hive.Ref {
	return hive.Ref{
		APIVersion: olmAPI,
		Kind:       kind,
		Namespace:  namespace,
		Name:       name,
	}
}

func (d *derivation) mainCatalogName() string {
	return "addon-" + d.id + "-catalog"
}

// readNamespaces puts every unclaimed Namespace into the Addon.
func (d *derivation) readNamespaces() {
	isNamespace := func(ref hive.Ref) bool { return ref.Same(hive.NamespaceRef(ref.Name)) }

	for _, namespace := range d.claimAll(isNamespace) {
		name := namespace.object.GetName()
		if name == monitoringNamespace(d.id) {
			d.refuse("addon-operator deletes Namespace %s "+
				"unless it holds the addon's metrics federation", name)
		}

		if _, isLabelled := namespace.object.GetLabels()[cachedLabel]; isLabelled {
			d.refuse("Namespace %s has the label %s, by which addon-operator finds what to delete", name, cachedLabel)
		}

		d.spec.Namespaces = append(d.spec.Namespaces, addonNamespace{
			Name:        name,
			Labels:      namespace.readStringMap("metadata.labels"),
			Annotations: namespace.readStringMap("metadata.annotations"),
		})
	}
}

// readInstall puts the OLM objects into the Addon: the Subscription, and the
// catalogs, NetworkPolicy and OperatorGroup in its namespace. The namespaces
// must have been read.
func (d *derivation) readInstall() {
	firstOLMObject := len(d.claimed)

	name := "addon-" + d.id
	subscription := d.claim(func(ref hive.Ref) bool {
		return ref.Same(olmRef("Subscription", ref.Namespace, name))
	})
	if subscription == nil {
		d.refuse("it has no Subscription %s, and an Addon always installs an operator", name)
		d.unclaimed = nil // a refusal for each of these would only follow from this one
		return
	}

	olm := d.readSubscription(subscription)
	d.readCatalogs(olm)
	d.readNetworkPolicy(olm)
	d.spec.Install = d.readOperatorGroup(olm)

	olmObjects := d.claimed[firstOLMObject:]
	d.spec.CommonLabels = d.readCommonMetadata(olmObjects, labels)
	d.spec.CommonAnnotations = d.readCommonMetadata(olmObjects, annotations)
}

// readSubscription returns the install settings that a Subscription gives.
func (d *derivation) readSubscription(subscription *fieldReader) *olmInstall {
	olm := &olmInstall{
		Namespace:   subscription.object.GetNamespace(),
		PackageName: subscription.readString("spec.name"),
		Channel:     subscription.readString("spec.channel"),
	}
	subscription.acceptIfEqual("spec.source", d.mainCatalogName())
	subscription.acceptIfEqual("spec.sourceNamespace", olm.Namespace)

	var env []envVar
	for _, item := range subscription.itemPaths("spec.config.env") {
		env = append(env, envVar{
			Name:  subscription.readString(item + ".name"),
			Value: subscription.readString(item + ".value"),
		})
	}
	if len(env) > 0 {
		olm.Config = &olmConfig{Env: env}
	}

	if subscription.readString("spec.installPlanApproval") == "Manual" {
		d.note("installPlanApproval stays Manual where the addon is installed; " +
			"new installs approve automatically")
	}
	if subscription.readString("spec.startingCSV") != "" {
		d.refuse("an Addon has no startingCSV; " +
			"remove it from addon.yaml, and new installs start at the channel's head")
	}
	return olm
}

// readCatalogs puts the main CatalogSource and any additional ones into olm. The
// main one also gives the Addon its display name.
func (d *derivation) readCatalogs(olm *olmInstall) {
	main := d.claimRequired(olmRef("CatalogSource", olm.Namespace, d.mainCatalogName()))
	d.spec.DisplayName = main.readString("spec.displayName")
	olm.PullSecretName = main.readString("spec.secrets.0")
	olm.CatalogSourceImage = main.readString("spec.image")
	d.acceptSharedCatalogFields(main, olm)

	isCatalog := func(ref hive.Ref) bool {
		return ref.Same(olmRef("CatalogSource", olm.Namespace, ref.Name))
	}
	for _, catalog := range d.claimAll(isCatalog) {
		extra := extraCatalog{
			Name:  catalog.object.GetName(),
			Image: catalog.readString("spec.image"),
		}
		d.acceptSharedCatalogFields(catalog, olm)
		olm.AdditionalCatalogs = append(olm.AdditionalCatalogs, extra)

		polled := catalog.readString("spec.updateStrategy.registryPoll.interval") != ""
		pinnedByDigest := strings.Contains(extra.Image, "@")
		if polled && !pinnedByDigest {
			d.note("catalog %s is no longer polled: "+
				"a new image under the same tag will go unnoticed", extra.Name)
		}
	}
}

// acceptSharedCatalogFields accepts the values that the operator gives every catalog.
func (d *derivation) acceptSharedCatalogFields(catalog *fieldReader, olm *olmInstall) {
	catalog.acceptIfEqual("spec.displayName", d.spec.DisplayName)
	catalog.acceptIfEqual("spec.publisher", "OSD Red Hat Addons")
	catalog.acceptIfEqual("spec.sourceType", "grpc")
	catalog.acceptIfEqual("spec.secrets.0", olm.PullSecretName)
}

// readNetworkPolicy accepts the policy that opens the catalogs' port, if there is
// one. The operator makes it by itself, so the Addon has no field for it.
func (d *derivation) readNetworkPolicy(olm *olmInstall) {
	ref := hive.Ref{
		APIVersion: "networking.k8s.io/v1",
		Kind:       "NetworkPolicy",
		Namespace:  olm.Namespace,
		Name:       "addon-" + d.id + "-catalogs",
	}
	policy := d.claim(ref.Same)
	if policy == nil {
		return
	}

	catalogs := []string{d.mainCatalogName()}
	for _, extra := range olm.AdditionalCatalogs {
		catalogs = append(catalogs, extra.Name)
	}

	policy.acceptIfEqual("spec.podSelector.matchExpressions.0", map[string]any{
		"key":      "olm.catalogSource",
		"operator": "In",
		"values":   catalogs,
	})
	policy.acceptIfEqual("spec.ingress.0.ports.0", map[string]any{
		"protocol": "TCP",
		"port":     catalogPort,
	})
	policy.acceptIfEqual("spec.policyTypes", []string{"Ingress"})
}

// readOperatorGroup returns the install under the mode that the OperatorGroup asks for.
func (d *derivation) readOperatorGroup(install *olmInstall) addonInstall {
	group := d.claimRequired(olmRef("OperatorGroup", install.Namespace, operatorGroupName))

	// Any other namespaces stay unread, which makes Derive refuse the set.
	group.acceptIfEqual("spec.targetNamespaces", []string{install.Namespace})

	if len(group.itemPaths("spec.targetNamespaces")) > 0 {
		return addonInstall{Type: "OLMOwnNamespace", OwnNamespace: install}
	}
	return addonInstall{Type: "OLMAllNamespaces", AllNamespaces: install}
}

// metadataField names one of the two string maps in an object's metadata.
type metadataField string

const (
	labels      metadataField = "labels"
	annotations metadataField = "annotations"
)

// readCommonMetadata returns the labels or annotations of the first OLM object,
// and accepts the same ones on the others.
//
// It leaves out a key that a namespace sets to a different value. The operator would
// overwrite that value, which can decide where and how the namespace's pods run.
func (d *derivation) readCommonMetadata(
	olmObjects []*fieldReader, field metadataField,
) map[string]string {
	path := "metadata." + string(field)
	common := olmObjects[0].readStringMap(path)
	for _, object := range olmObjects[1:] {
		object.acceptEqualEntries(path, common)
	}

	for _, key := range slices.Sorted(maps.Keys(common)) {
		if d.namespaceOverrides(field, key, common[key]) {
			delete(common, key)
			d.note("%s is left out of the common %s, because a namespace gives it another value",
				key, field)
		}
	}
	return common
}

// namespaceOverrides reports whether a namespace of the Addon gives a label or an
// annotation another value than the common one.
func (d *derivation) namespaceOverrides(field metadataField, key, commonValue string) bool {
	for _, namespace := range d.spec.Namespaces {
		own := namespace.Labels
		if field == annotations {
			own = namespace.Annotations
		}
		if value, isSet := own[key]; isSet && value != commonValue {
			return true
		}
	}
	return false
}

// readFederation puts the metrics federation into the Addon, if the set has one.
// It consists of a ServiceMonitor, and the Namespace that holds it.
func (d *derivation) readFederation() {
	ref := hive.Ref{
		APIVersion: "monitoring.coreos.com/v1",
		Kind:       "ServiceMonitor",
		Namespace:  monitoringNamespace(d.id),
		Name:       "federated-sm-" + d.id,
	}
	monitor := d.claim(ref.Same)
	if monitor == nil {
		return
	}

	namespace := d.claimRequired(hive.NamespaceRef(ref.Namespace))
	namespace.acceptEqualEntries("metadata.labels", map[string]string{
		"openshift.io/cluster-monitoring": "true",
	})

	d.spec.Monitoring = &addonMonitoring{Federation: readServiceMonitor(monitor)}
}

// readServiceMonitor returns the federation settings that a ServiceMonitor gives.
func readServiceMonitor(monitor *fieldReader) *federation {
	const endpoint = "spec.endpoints.0."
	settings := &federation{
		Namespace:   monitor.readString("spec.namespaceSelector.matchNames.0"),
		PortName:    monitor.readString(endpoint + "port"),
		MatchNames:  []string{},
		MatchLabels: monitor.readStringMap("spec.selector.matchLabels"),
	}

	fixedValues := map[string]any{
		"path":                 "/federate",
		"scheme":               "https",
		"interval":             "30s",
		"honorLabels":          true,
		"bearerTokenFile":      "/var/run/secrets/kubernetes.io/serviceaccount/token",
		"tlsConfig.caFile":     "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt",
		"tlsConfig.serverName": "prometheus." + settings.Namespace + ".svc",
		"params.match[].0":     `ALERTS{alertstate="firing"}`,
	}
	for path, want := range fixedValues {
		monitor.acceptIfEqual(endpoint+path, want)
	}

	// Of the other series selectors, an Addon can express only {__name__="NAME"}.
	for _, item := range monitor.itemPaths(endpoint + "params.match[]") {
		selector, _ := monitor.peek(item).(string)
		rest, hasPrefix := strings.CutPrefix(selector, `{__name__="`)
		name, hasSuffix := strings.CutSuffix(rest, `"}`)
		if hasPrefix && hasSuffix {
			settings.MatchNames = append(settings.MatchNames, name)
			monitor.accept(item)
		}
	}
	return settings
}
