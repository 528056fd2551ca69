//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// operatorMock is the mock of addon-operator on every spoke. Like the real one, it
// adopts objects by name, replaces their specs and owners, deletes the namespaces that
// have left an Addon, and exports metrics.
type operatorMock struct {
	spokes *apiServer
	// reconciled has the last generation of each Addon that was reconciled without error.
	reconciled map[types.UID]int64

	// mu guards the fields below, which the metrics are made from.
	mu sync.Mutex
	// clusters has the state that tests have set, by the cluster's name.
	clusters map[string]operatorState
	// healthy has the ids of the addons that have been reconciled, by the cluster's name.
	healthy map[string][]string
}

// operatorState is what a cluster's metrics say. With the zero value, the cluster has no
// metrics at all.
type operatorState struct {
	// version is that of addon-operator.
	version string
	// paused says that addon-operator is paused.
	paused bool
	// unhealthy says that every Addon on the cluster is unhealthy.
	unhealthy bool
}

// running is the state of a cluster where all is well.
var running = operatorState{version: "1.15.0"}

// ownerLabel is the label that names the Addon which an object belongs to.
const ownerLabel = "addon"

// set changes a cluster's metrics from the next scrape on.
func (o *operatorMock) set(cluster string, state operatorState) {
	o.mu.Lock()
	defer o.mu.Unlock()

	o.clusters[cluster] = state
}

// reconcile applies each Addon that has changed, unless it is paused or being deleted.
// An Addon counts as healthy once any generation of it has been applied.
func (o *operatorMock) reconcile() {
	healthy := map[string][]string{}
	for _, addon := range o.spokes.list("Addon", "", "") {
		cluster, id := spokeOf(o.spokes, &addon)
		uid := addon.GetUID()

		paused := field(&addon, "spec", "pause") == true
		deleting := addon.GetDeletionTimestamp() != nil
		changed := o.reconciled[uid] != addon.GetGeneration()
		if changed && !paused && !deleting {
			// After an error, the next round tries again.
			if err := adopt(cluster, id, &addon); err == nil {
				o.reconciled[uid] = addon.GetGeneration()
			}
		}

		if o.reconciled[uid] > 0 {
			healthy[cluster.name] = append(healthy[cluster.name], id)
		}
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	o.healthy = healthy
}

// adopt creates or takes over the objects that an Addon asks for, and deletes the
// namespaces that it has dropped.
func adopt(cluster spoke, id string, addon *object) error {
	owner := metav1.NewControllerRef(addon, addon.GroupVersionKind())

	var wantedNamespaces []string
	for _, child := range childrenOf(id, addon) {
		child.SetLabels(map[string]string{ownerLabel: addon.GetName()})
		child.SetOwnerReferences([]metav1.OwnerReference{*owner})
		if err := cluster.apply(child); err != nil {
			return err
		}
		if child.GetKind() == "Namespace" {
			wantedNamespaces = append(wantedNamespaces, child.GetName())
		}
	}

	// An unwanted monitoring namespace is deleted whoever owns it.
	namespaces := []string{"redhat-monitoring-" + id}
	for _, namespace := range cluster.api.list("Namespace", "", ownerLabel+"="+addon.GetName()) {
		_, name := spokeOf(cluster.api, &namespace)
		namespaces = append(namespaces, name)
	}

	for _, name := range namespaces {
		if !slices.Contains(wantedNamespaces, name) {
			cluster.delete(reference{Kind: "Namespace", Name: name})
		}
	}
	return nil
}

// childrenOf returns the objects that addon-operator makes for an Addon, each namespace
// before what is in it.
func childrenOf(id string, addon *object) []*object {
	var children []*object
	add := func(kind, namespace, name, spec string) {
		child := parse("{kind: %s, metadata: {namespace: %q, name: %q}, spec: {%s}}",
			kind, namespace, name, spec)
		children = append(children, child)
	}

	for _, namespace := range items(addon, "spec", "namespaces") {
		add("Namespace", "", text(namespace, "name"), "")
	}

	olm := olmSettings(addon)
	home := text(olm, "namespace")
	add("CatalogSource", home, "addon-"+id+"-catalog",
		fmt.Sprintf("image: %q", text(olm, "catalogSourceImage")))
	for _, extra := range items(olm, "additionalCatalogSources") {
		add("CatalogSource", home, text(extra, "name"), fmt.Sprintf("image: %q", text(extra, "image")))
	}
	add("NetworkPolicy", home, "addon-"+id+"-catalogs", "podSelector: {}")
	add("OperatorGroup", home, "redhat-layered-product-og", "")
	add("Subscription", home, "addon-"+id,
		fmt.Sprintf("name: %q, channel: %q", text(olm, "packageName"), text(olm, "channel")))

	if field(addon, "spec", "monitoring", "federation") != nil {
		monitoring := "redhat-monitoring-" + id
		add("Namespace", "", monitoring, "")
		add("ServiceMonitor", monitoring, "federated-sm-"+id, "")
	}
	return children
}

// olmSettings returns the part of an Addon's spec.install that its install type chooses.
func olmSettings(addon *object) *object {
	var key string
	switch text(addon, "spec", "install", "type") {
	case "OLMOwnNamespace":
		key = "olmOwnNamespace"
	case "OLMAllNamespaces":
		key = "olmAllNamespaces"
	}

	settings, _ := field(addon, "spec", "install", key).(map[string]any)
	return &object{Object: settings}
}

// ServeHTTP serves the metrics of all clusters to Prometheus.
func (o *operatorMock) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()

	for cluster, state := range o.clusters {
		if state.version == "" {
			continue
		}

		id := clusterID(cluster)
		fmt.Fprintf(w, "addon_operator_paused{_id=%q} %d\n", id, gaugeValue(state.paused))
		fmt.Fprintf(w, "csv_succeeded{_id=%q,name=\"addon-operator.v%s\",version=%q} 1\n",
			id, state.version, state.version)
		for _, addon := range o.healthy[cluster] {
			fmt.Fprintf(w, "addon_operator_addon_health_info{_id=%q,name=%q,version=\"0.0.0\"} %d\n",
				id, addon, gaugeValue(!state.unhealthy))
		}
	}
}

// gaugeValue returns 1 for true and 0 for false.
func gaugeValue(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// clusterID returns the id by which the metrics know a cluster. It has characters that
// are special in a regular expression, so that scoper's queries must escape it.
func clusterID(cluster string) string { return "id.(" + cluster + ")" }
