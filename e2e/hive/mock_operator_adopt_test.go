//go:build e2e

package hive_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// addonSpec is the part of an Addon's spec that the mock reads.
type addonSpec struct {
	DisplayName       string     `json:"displayName"`
	CommonLabels      labels.Set `json:"commonLabels"`
	CommonAnnotations labels.Set `json:"commonAnnotations"`
	Namespaces        []struct {
		Name        string     `json:"name"`
		Labels      labels.Set `json:"labels"`
		Annotations labels.Set `json:"annotations"`
	} `json:"namespaces"`
	Install struct {
		OwnNamespace  *olmSettings `json:"olmOwnNamespace"`
		AllNamespaces *olmSettings `json:"olmAllNamespaces"`
	} `json:"install"`
	Monitoring struct {
		Federation *struct {
			Namespace   string     `json:"namespace"`
			PortName    string     `json:"portName"`
			MatchNames  []string   `json:"matchNames"`
			MatchLabels labels.Set `json:"matchLabels"`
		} `json:"federation"`
	} `json:"monitoring"`
}

// olmSettings is the part of spec.install that the install type chooses.
type olmSettings struct {
	Namespace          string `json:"namespace"`
	CatalogSourceImage string `json:"catalogSourceImage"`
	PackageName        string `json:"packageName"`
	Channel            string `json:"channel"`
	PullSecretName     string `json:"pullSecretName"`
	Config             any    `json:"config"`
	AdditionalCatalogs []struct {
		Name  string `json:"name"`
		Image string `json:"image"`
	} `json:"additionalCatalogSources"`
}

// unready ends an adoption that has to wait for the cluster. It is the reason in the
// Addon's health.
type unready string

func (u unready) Error() string { return string(u) }

// adoption is one pass of addon-operator over an active Addon. It takes objects over by
// name. Of those that leave the Addon it deletes only namespaces, so a catalog stays.
type adoption struct {
	cluster *spoke
	id      string
	spec    addonSpec
	olm     *olmSettings
	owner   metav1.OwnerReference
	// namespaces has those of all spokes.
	namespaces mirror
}

func newAdoption(cluster *spoke, id string, addon *object, namespaces mirror) adoption {
	spec := decode[addonSpec](addon, "spec")
	return adoption{
		cluster:    cluster,
		id:         id,
		spec:       spec,
		olm:        cmp.Or(spec.Install.OwnNamespace, spec.Install.AllNamespaces),
		owner:      *metav1.NewControllerRef(addon, addon.GroupVersionKind()),
		namespaces: namespaces,
	}
}

// operatorLabels returns the labels by which addon-operator knows an Addon's children.
func operatorLabels(id string) labels.Set {
	return labels.Set{
		"app.kubernetes.io/managed-by":       "addon-operator",
		"app.kubernetes.io/instance":         id,
		"addons.managed.openshift.io/cached": "addon-operator",
	}
}

// run takes the real operator's steps in their order, up to the first that fails or is unready.
func (a adoption) run() error {
	steps := []func() error{
		a.ensureNamespaces,
		a.deleteUnwantedNamespaces,
		a.ensureAddonInstance,
		a.ensureOperatorGroup,
		a.ensureNetworkPolicy,
		a.ensureCatalogs,
		a.ensureSubscription,
		a.observeInstall,
		a.ensureMonitoring,
	}
	for _, step := range steps {
		err := step()
		if err != nil {
			return err
		}
	}
	return nil
}

func (a adoption) monitoringNamespace() string { return "redhat-monitoring-" + a.id }

func (a adoption) catalogName() string { return "addon-" + a.id + "-catalog" }

func (a adoption) subscription() reference {
	return reference{Kind: "Subscription", Namespace: a.olm.Namespace, Name: "addon-" + a.id}
}

// child returns an object with the Addon's labels. Its spec is YAML, without the braces.
func (a adoption) child(kind, namespace, name, spec string) *object {
	child := parse("{kind: %s, metadata: {namespace: %q, name: %q}, spec: {%s}}", kind, namespace, name, spec)
	child.SetLabels(labels.Merge(operatorLabels(a.id), a.spec.CommonLabels))
	return child
}

// ensure creates a child, or else lets edit change the live one, and makes the Addon its
// only owner. It returns the child, which has no status if it is new.
func (a adoption) ensure(child *object, edit func(live *object)) (*object, error) {
	owners := []metav1.OwnerReference{a.owner}

	live := a.cluster.get(referenceTo(child))
	if live == nil {
		child.SetOwnerReferences(owners)
		return child, a.cluster.create(child)
	}

	edited := live.DeepCopy()
	edited.SetOwnerReferences(owners)
	edit(edited)
	if reflect.DeepEqual(edited, live) {
		return live, nil
	}
	return edited, a.cluster.update(edited)
}

// ensureSpec replaces a child's spec, and adds to its labels. Only a new child gets annotations.
func (a adoption) ensureSpec(child *object) (*object, error) {
	if child.GetKind() != "ServiceMonitor" {
		child.SetAnnotations(a.spec.CommonAnnotations)
	}

	return a.ensure(child, func(live *object) {
		// Whether upgrades need approval is left to the cluster.
		spec := child.Object["spec"].(map[string]any)
		if approval := text(live, "spec", "installPlanApproval"); approval != "" {
			spec["installPlanApproval"] = approval
		}

		live.Object["spec"] = spec
		live.SetLabels(labels.Merge(live.GetLabels(), child.GetLabels()))
	})
}

// ensureNamespaces adds labels and annotations, and never removes one.
func (a adoption) ensureNamespaces() error {
	var waiting error
	for _, wanted := range a.spec.Namespaces {
		child := a.child("Namespace", "", wanted.Name, "")
		child.SetLabels(labels.Merge(wanted.Labels, child.GetLabels()))
		child.SetAnnotations(labels.Merge(wanted.Annotations, a.spec.CommonAnnotations))

		namespace, err := a.ensure(child, func(live *object) {
			live.SetLabels(labels.Merge(live.GetLabels(), child.GetLabels()))
			live.SetAnnotations(labels.Merge(live.GetAnnotations(), child.GetAnnotations()))
		})
		if err != nil {
			return err
		}
		if namespace.GetDeletionTimestamp() != nil {
			waiting = unready("UnreadyNamespaces")
		}
	}
	return waiting
}

// deleteUnwantedNamespaces goes by the labels alone, whoever owns or uses a namespace now.
func (a adoption) deleteUnwantedNamespaces() error {
	wanted := []string{a.monitoringNamespace()}
	for _, namespace := range a.spec.Namespaces {
		wanted = append(wanted, namespace.Name)
	}

	selector := operatorLabels(a.id).AsSelector()
	for _, namespace := range a.namespaces.list() {
		name := a.cluster.unprefixed(namespace.GetName())
		isLabelled := a.cluster.has(namespace) && selector.Matches(labels.Set(namespace.GetLabels()))
		if !isLabelled || slices.Contains(wanted, name) {
			continue
		}

		err := a.cluster.delete(reference{Kind: "Namespace", Name: name})
		if err != nil {
			return err
		}
	}
	return nil
}

// ensureAddonInstance creates one without labels. It does not adopt one that exists.
func (a adoption) ensureAddonInstance() error {
	instance := parse(`
kind: AddonInstance
metadata: {namespace: %q, name: addon-instance}
spec: {heartbeatUpdatePeriod: 10s}`, a.olm.Namespace)
	if a.cluster.get(referenceTo(instance)) != nil {
		return nil
	}

	instance.SetOwnerReferences([]metav1.OwnerReference{a.owner})
	return a.cluster.create(instance)
}

func (a adoption) ensureOperatorGroup() error {
	spec := ""
	if a.spec.Install.OwnNamespace != nil {
		spec = fmt.Sprintf("targetNamespaces: [%q]", a.olm.Namespace)
	}

	_, err := a.ensureSpec(a.child("OperatorGroup", a.olm.Namespace, "redhat-layered-product-og", spec))
	return err
}

func (a adoption) ensureNetworkPolicy() error {
	catalogs := []string{a.catalogName()}
	for _, catalog := range a.olm.AdditionalCatalogs {
		catalogs = append(catalogs, catalog.Name)
	}

	spec := fmt.Sprintf(`
podSelector: {matchExpressions: [{key: olm.catalogSource, operator: In, values: %s}]},
ingress: [{ports: [{protocol: TCP, port: 50051}]}],
policyTypes: [Ingress]`, asJSON(catalogs))
	_, err := a.ensureSpec(a.child("NetworkPolicy", a.olm.Namespace, "addon-"+a.id+"-catalogs", spec))
	return err
}

func (a adoption) ensureCatalogs() error {
	err := a.ensureCatalog(a.catalogName(), a.olm.CatalogSourceImage, "UnreadyCatalogSource")
	if err != nil {
		return err
	}

	for _, catalog := range a.olm.AdditionalCatalogs {
		err = a.ensureCatalog(catalog.Name, catalog.Image, "UnreadyAdditionalCatalogSource")
		if err != nil {
			return err
		}
	}
	return nil
}

// ensureCatalog returns notReady until OLM has connected to the catalog.
func (a adoption) ensureCatalog(name, image string, notReady unready) error {
	spec := fmt.Sprintf(`
sourceType: grpc, publisher: OSD Red Hat Addons, displayName: %q, image: %q,
grpcPodConfig: {securityContextConfig: restricted}`, a.spec.DisplayName, image)
	if a.olm.PullSecretName != "" {
		spec += fmt.Sprintf(", secrets: [%q]", a.olm.PullSecretName)
	}

	catalog, err := a.ensureSpec(a.child("CatalogSource", a.olm.Namespace, name, spec))
	if err != nil {
		return err
	}
	if connectionState(catalog) != catalogReady {
		return notReady
	}
	return nil
}

func (a adoption) ensureSubscription() error {
	spec := fmt.Sprintf("name: %q, channel: %q, source: %q, sourceNamespace: %q",
		a.olm.PackageName, a.olm.Channel, a.catalogName(), a.olm.Namespace)
	if a.olm.Config != nil {
		spec += ", config: " + asJSON(a.olm.Config)
	}

	_, err := a.ensureSpec(a.child("Subscription", a.olm.Namespace, a.subscription().Name, spec))
	return err
}

// observeInstall is unready until the CSV that the Subscription wants has succeeded.
func (a adoption) observeInstall() error {
	subscription := a.cluster.get(a.subscription())
	status := decode[subscriptionStatus](subscription, "status")
	if status.InstalledCSV == "" {
		return unready("UnreadyCSV")
	}

	if text(subscription, "spec", "installPlanApproval") == "Manual" {
		plan := a.cluster.get(status.InstallPlanRef)
		if text(plan, "status", "phase") == requiresApproval {
			return unready("AddonInstallPlanPending")
		}
	}

	if !olm.hasSucceeded(a.cluster, a.olm.Namespace, status.CurrentCSV) {
		return unready("UnreadyCSV")
	}
	return nil
}

// ensureMonitoring federates the addon's metrics. If the Addon asks for none, it deletes
// the monitoring namespace, whoever owns that.
func (a adoption) ensureMonitoring() error {
	if a.spec.Monitoring.Federation == nil {
		return a.cluster.delete(reference{Kind: "Namespace", Name: a.monitoringNamespace()})
	}

	// This is the one child whose labels are replaced.
	namespace := a.child("Namespace", "", a.monitoringNamespace(), "")
	namespace.SetLabels(labels.Merge(namespace.GetLabels(), labels.Set{"openshift.io/cluster-monitoring": "true"}))
	_, err := a.ensure(namespace, func(live *object) { live.SetLabels(namespace.GetLabels()) })
	if err != nil {
		return err
	}

	token := parse(`
kind: Secret
metadata: {namespace: %q, name: %s-bearertoken-secret}
data: {token: bW9jaw==}`, a.monitoringNamespace(), a.id)
	_, err = a.ensure(token, func(live *object) { live.Object["data"] = token.Object["data"] })
	if err != nil {
		return err
	}

	_, err = a.ensureSpec(a.serviceMonitor(token.GetName()))
	return err
}

// serviceMonitor returns one that takes its token from a Secret, where a legacy set's reads a file.
func (a adoption) serviceMonitor(tokenSecret string) *object {
	federation := a.spec.Monitoring.Federation

	series := []string{`ALERTS{alertstate="firing"}`}
	for _, name := range federation.MatchNames {
		series = append(series, fmt.Sprintf("{__name__=%q}", name))
	}

	spec := fmt.Sprintf(`
namespaceSelector: {matchNames: [%[1]q]},
selector: {matchLabels: %[2]s},
endpoints: [{
  port: %[3]q, scheme: https, path: /federate, interval: 30s, honorLabels: true,
  params: {"match[]": %[4]s},
  authorization: {type: Bearer, credentials: {name: %[5]q, key: token}},
  tlsConfig: {
    caFile: /etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt,
    serverName: prometheus.%[1]s.svc}}]`,
		federation.Namespace, asJSON(federation.MatchLabels), federation.PortName, asJSON(series), tokenSecret)
	return a.child("ServiceMonitor", a.monitoringNamespace(), "federated-sm-"+a.id, spec)
}
