package addonform

import (
	"maps"
	"slices"
	"strings"

	"scoper/internal/client/hive"
)

// This file mirrors the objects that addon-operator makes for an Addon.
// Adoption replaces an object's spec, so a fixed value has to be the operator's.

const olmAPI = "operators.coreos.com/v1alpha1"

func (d *derivation) namespaces() {
	for {
		l := d.claim(func(ref hive.Ref) bool { return ref.Same(hive.NamespaceRef(ref.Name)) })
		if l == nil {
			return
		}
		name := l.object.GetName()
		if name == monitoringNamespace(d.id) {
			d.refuse("addon-operator deletes Namespace %s unless it holds the addon's metrics federation", name)
		}
		d.spec.Namespaces = append(d.spec.Namespaces, addonNamespace{name, l.textMap("metadata.labels"), l.textMap("metadata.annotations")})
	}
}

func (d *derivation) install() {
	name := "addon-" + d.id
	subscription := d.claim(func(ref hive.Ref) bool {
		return ref.Same(hive.Ref{APIVersion: olmAPI, Kind: "Subscription", Namespace: ref.Namespace, Name: name})
	})
	if subscription == nil {
		d.refuse("it has no Subscription %s, and an Addon always installs an operator", name)
		d.unclaimed = nil
		return
	}
	olm := &olmInstall{Namespace: subscription.object.GetNamespace()}
	olmObjects := len(d.claimed) - 1
	d.subscription(subscription, olm)
	d.catalogs(olm)
	d.networkPolicy(olm)
	group := d.require(hive.Ref{APIVersion: olmAPI, Kind: "OperatorGroup", Namespace: olm.Namespace, Name: "redhat-layered-product-og"})
	group.expect("spec.targetNamespaces", []string{olm.Namespace})
	if len(group.items("spec.targetNamespaces")) > 0 {
		d.spec.Install = addonInstall{Type: "OLMOwnNamespace", OwnNamespace: olm}
	} else {
		d.spec.Install = addonInstall{Type: "OLMAllNamespaces", AllNamespaces: olm}
	}
	d.spec.CommonLabels = d.common(d.claimed[olmObjects:], "labels", func(n addonNamespace) map[string]string { return n.Labels })
	d.spec.CommonAnnotations = d.common(d.claimed[olmObjects:], "annotations", func(n addonNamespace) map[string]string { return n.Annotations })
}

func (d *derivation) catalogName() string { return "addon-" + d.id + "-catalog" }

func (d *derivation) subscription(l *ledger, olm *olmInstall) {
	olm.PackageName, olm.Channel = l.text("spec.name"), l.text("spec.channel")
	l.expect("spec.source", d.catalogName())
	l.expect("spec.sourceNamespace", olm.Namespace)
	var env []envVar
	for _, item := range l.items("spec.config.env") {
		env = append(env, envVar{l.text(item + ".name"), l.text(item + ".value")})
	}
	if len(env) > 0 {
		olm.Config = &olmConfig{env}
	}
	if l.text("spec.installPlanApproval") == "Manual" {
		d.note("installPlanApproval stays Manual where the addon is installed; new installs approve automatically")
	}
	if l.text("spec.startingCSV") != "" {
		d.refuse("an Addon has no startingCSV; remove it from addon.yaml, and new installs start at the channel's head")
	}
}

func (d *derivation) catalogs(olm *olmInstall) {
	main := d.require(hive.Ref{APIVersion: olmAPI, Kind: "CatalogSource", Namespace: olm.Namespace, Name: d.catalogName()})
	d.spec.DisplayName = main.text("spec.displayName")
	olm.PullSecretName = main.text("spec.secrets.0")
	olm.CatalogSourceImage = d.catalog(main, olm)
	for {
		l := d.claim(func(ref hive.Ref) bool {
			return ref.Same(hive.Ref{APIVersion: olmAPI, Kind: "CatalogSource", Namespace: olm.Namespace, Name: ref.Name})
		})
		if l == nil {
			return
		}
		extra := extraCatalog{Name: l.object.GetName(), Image: d.catalog(l, olm)}
		if l.text("spec.updateStrategy.registryPoll.interval") != "" && !strings.Contains(extra.Image, "@") {
			d.note("catalog %s is no longer polled: a new image under the same tag will go unnoticed", extra.Name)
		}
		olm.AdditionalCatalogs = append(olm.AdditionalCatalogs, extra)
	}
}

// catalog accounts for what all catalogs share, and returns the image.
func (d *derivation) catalog(l *ledger, olm *olmInstall) string {
	l.expect("spec.displayName", d.spec.DisplayName)
	l.expect("spec.publisher", "OSD Red Hat Addons")
	l.expect("spec.sourceType", "grpc")
	l.expect("spec.secrets.0", olm.PullSecretName)
	return l.text("spec.image")
}

func (d *derivation) networkPolicy(olm *olmInstall) {
	l := d.claim(hive.Ref{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: olm.Namespace, Name: "addon-" + d.id + "-catalogs"}.Same)
	if l == nil {
		return
	}
	catalogs := []string{d.catalogName()}
	for _, extra := range olm.AdditionalCatalogs {
		catalogs = append(catalogs, extra.Name)
	}
	l.expect("spec.podSelector.matchExpressions.0", map[string]any{"key": "olm.catalogSource", "operator": "In", "values": catalogs})
	l.expect("spec.ingress.0.ports.0", map[string]any{"protocol": "TCP", "port": 50051})
	l.expect("spec.policyTypes", []string{"Ingress"})
}

// common returns the labels or annotations that all OLM objects share. The
// operator puts them on namespaces too, so one that a namespace sets otherwise
// is left out: a namespace's value can decide where and how its pods run.
func (d *derivation) common(objects []*ledger, field string, of func(addonNamespace) map[string]string) map[string]string {
	path := "metadata." + field
	shared := objects[0].textMap(path)
	for _, l := range objects[1:] {
		l.expectMap(path, shared)
	}
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		if slices.ContainsFunc(d.spec.Namespaces, func(n addonNamespace) bool {
			value, set := of(n)[key]
			return set && value != shared[key]
		}) {
			delete(shared, key)
			d.note("%s is left out of the common %s, because a namespace gives it another value", key, field)
		}
	}
	return shared
}

func (d *derivation) federation() {
	home := monitoringNamespace(d.id)
	l := d.claim(hive.Ref{APIVersion: "monitoring.coreos.com/v1", Kind: "ServiceMonitor", Namespace: home, Name: "federated-sm-" + d.id}.Same)
	if l == nil {
		return
	}
	d.require(hive.NamespaceRef(home)).expectMap("metadata.labels", map[string]string{"openshift.io/cluster-monitoring": "true"})
	const endpoint = "spec.endpoints.0."
	f := &federation{
		Namespace:   l.text("spec.namespaceSelector.matchNames.0"),
		PortName:    l.text(endpoint + "port"),
		MatchNames:  []string{},
		MatchLabels: l.textMap("spec.selector.matchLabels"),
	}
	for path, want := range map[string]any{
		"path": "/federate", "scheme": "https", "interval": "30s", "honorLabels": true,
		"bearerTokenFile":      "/var/run/secrets/kubernetes.io/serviceaccount/token",
		"tlsConfig.caFile":     "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt",
		"tlsConfig.serverName": "prometheus." + f.Namespace + ".svc",
		"params.match[].0":     `ALERTS{alertstate="firing"}`,
	} {
		l.expect(endpoint+path, want)
	}
	for _, item := range l.items(endpoint + "params.match[]") {
		match, _ := l.peek(item).(string)
		rest, opens := strings.CutPrefix(match, `{__name__="`)
		if name, closes := strings.CutSuffix(rest, `"}`); opens && closes {
			f.MatchNames = append(f.MatchNames, name)
			l.accept(item)
		}
	}
	d.spec.Monitoring = &addonMonitoring{f}
}
