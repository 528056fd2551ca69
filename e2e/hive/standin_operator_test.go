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

// operatorStandIn does what addon-operator does on every spoke: it adopts objects
// by name, replaces their specs and owners, deletes what left the Addon, and
// exports the metrics.
type operatorStandIn struct {
	spokes     *apiServer
	reconciled map[types.UID]int64 // generations

	mu       sync.Mutex
	clusters map[string]operatorState
	healthy  map[string][]string // addons by cluster
}

// operatorState is what a cluster's metrics say. The zero value says nothing at all.
type operatorState struct {
	version           string
	paused, unhealthy bool
}

var running = operatorState{version: "1.15.0"}

const ownerLabel = "addon"

func (o *operatorStandIn) set(cluster string, state operatorState) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.clusters[cluster] = state
}

func (o *operatorStandIn) reconcile() {
	healthy := map[string][]string{}
	for _, addon := range o.spokes.list("Addon", "", "") {
		cluster, id := spokeOf(o.spokes, &addon)
		active := field(&addon, "spec", "pause") != true && addon.GetDeletionTimestamp() == nil
		if active && o.reconciled[addon.GetUID()] != addon.GetGeneration() && adopt(cluster, id, &addon) == nil {
			o.reconciled[addon.GetUID()] = addon.GetGeneration()
		}
		if o.reconciled[addon.GetUID()] > 0 {
			healthy[cluster.name] = append(healthy[cluster.name], id)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.healthy = healthy
}

func adopt(cluster spoke, id string, addon *object) error {
	var wanted []string
	for _, child := range childrenOf(id, addon) {
		child.SetLabels(map[string]string{ownerLabel: addon.GetName()})
		child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(addon, addon.GroupVersionKind())})
		if err := cluster.apply(child); err != nil {
			return err
		}
		if child.GetKind() == "Namespace" {
			wanted = append(wanted, child.GetName())
		}
	}
	existing := []string{"redhat-monitoring-" + id} // whoever owns it
	for _, namespace := range cluster.api.list("Namespace", "", ownerLabel+"="+addon.GetName()) {
		_, name := spokeOf(cluster.api, &namespace)
		existing = append(existing, name)
	}
	for _, name := range existing {
		if !slices.Contains(wanted, name) {
			cluster.delete(reference{Kind: "Namespace", Name: name})
		}
	}
	return nil
}

func childrenOf(id string, addon *object) []*object {
	var children []*object
	add := func(kind, namespace, name, spec string, args ...any) {
		children = append(children, parse("{kind: %s, metadata: {namespace: %q, name: %q}, spec: {%s}}", kind, namespace, name, fmt.Sprintf(spec, args...)))
	}
	for _, namespace := range items(addon, "spec", "namespaces") {
		add("Namespace", "", text(namespace, "name"), "")
	}
	mode := map[string]string{"OLMOwnNamespace": "olmOwnNamespace", "OLMAllNamespaces": "olmAllNamespaces"}[text(addon, "spec", "install", "type")]
	olm := func(name string) string { return text(addon, "spec", "install", mode, name) }
	home := olm("namespace")
	add("CatalogSource", home, "addon-"+id+"-catalog", "image: %q", olm("catalogSourceImage"))
	for _, extra := range items(addon, "spec", "install", mode, "additionalCatalogSources") {
		add("CatalogSource", home, text(extra, "name"), "image: %q", text(extra, "image"))
	}
	add("NetworkPolicy", home, "addon-"+id+"-catalogs", "podSelector: {}")
	add("OperatorGroup", home, "redhat-layered-product-og", "")
	add("Subscription", home, "addon-"+id, "name: %q, channel: %q", olm("packageName"), olm("channel"))
	if field(addon, "spec", "monitoring", "federation") != nil {
		add("Namespace", "", "redhat-monitoring-"+id, "")
		add("ServiceMonitor", "redhat-monitoring-"+id, "federated-sm-"+id, "")
	}
	return children
}

func (o *operatorStandIn) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	number := map[bool]int{true: 1}
	for cluster, state := range o.clusters {
		if state.version == "" {
			continue
		}
		id := clusterID(cluster)
		fmt.Fprintf(w, "addon_operator_paused{_id=%q} %d\n", id, number[state.paused])
		fmt.Fprintf(w, "csv_succeeded{_id=%q,name=\"addon-operator.v%s\",version=%q} 1\n", id, state.version, state.version)
		for _, addon := range o.healthy[cluster] {
			fmt.Fprintf(w, "addon_operator_addon_health_info{_id=%q,name=%q,version=\"0.0.0\"} %d\n", id, addon, number[!state.unhealthy])
		}
	}
}

// clusterID has characters that mean something in a regular expression.
func clusterID(cluster string) string { return "id.(" + cluster + ")" }
