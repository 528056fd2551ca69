//go:build e2e

package hive_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// clusterNamespace holds a shard's ClusterDeployments and ClusterSyncs.
const clusterNamespace = "clusters"

// cluster is a managed cluster of a shard, as one of a repository's addons sees it.
type cluster struct {
	*spoke
	shard *shard
	repo  *repo
	// kubeconfig is the path of the cluster's admin kubeconfig.
	kubeconfig string
}

// clusterDeployment returns the ClusterDeployment of an installed cluster. The labels are
// YAML, as in `a: "1", b: "2"`.
func clusterDeployment(name, labels string) *object {
	return parse(`
kind: ClusterDeployment
metadata: {name: %[1]s, namespace: %[2]s, labels: {%[3]s}}
spec:
  baseDomain: example.test
  clusterName: %[1]s
  platform: {none: {}}
  installed: true
  clusterMetadata:
    clusterID: %[4]q
    infraID: %[1]s
    adminKubeconfigSecretRef: {name: %[5]s}`, name, clusterNamespace, labels, clusterID(name), adminSecret(name))
}

// clusterSync returns a ClusterSync with the given entries, and one for addon-operator's
// own set. The labels and the entries are YAML.
func clusterSync(name, labels string, entries ...string) *object {
	entries = append(entries, entry("addon-operator", 1, ""))

	return parse(`
kind: ClusterSync
metadata: {name: %s, namespace: %s, labels: {%s}}
status: {selectorSyncSets: [%s]}`, name, clusterNamespace, labels, strings.Join(entries, ","))
}

// entry returns the YAML of a ClusterSync's entry for a set that was just applied.
// moreFields is added to it, and may be empty.
func entry(set string, generation int64, moreFields string) string {
	now := time.Now().UTC().Format(time.RFC3339)
	return fmt.Sprintf("{name: %s, observedGeneration: %d, result: Success, lastTransitionTime: %q, %s}",
		set, generation, now, moreFields)
}

// addCluster gives a shard a running cluster that is labelled for every addon of the
// repository, until the test ends.
func (r *repo) addCluster(s *shard) *cluster {
	name := fmt.Sprintf("%s-%d", r.id, len(r.clusters)+1)
	c := &cluster{
		spoke: &spoke{api: spokes, name: name},
		shard: s,
		repo:  r,
	}
	r.clusters = append(r.clusters, c)
	spokesByName.Store(name, c.spoke)
	c.openGateway()

	var labels []string
	for _, addon := range r.addons {
		labels = append(labels, addon.label()+`: "true"`)
	}

	// The metrics come first. A cluster without addon-operator would hold back the
	// preflight of every other test on the shard.
	c.report(running)
	s.create(clusterSync(name, ""))
	s.create(clusterDeployment(name, strings.Join(labels, ", ")))
	c.setUnreachable("False")

	// The metrics stay, for the preflight of another test that has just listed the cluster.
	r.t.Cleanup(func() {
		s.delete("ClusterDeployment", clusterNamespace, name)
		s.delete("ClusterSync", clusterNamespace, name)
		spokesByName.Delete(name)
	})
	return c
}

// of returns the same cluster for another addon of the repository.
func (c *cluster) of(addon *repo) *cluster {
	other := *c
	other.repo = addon
	return &other
}

// String returns the name that scoper's messages give the cluster.
func (c *cluster) String() string { return clusterNamespace + "/" + c.name }

// patch applies a merge patch in YAML to the cluster's ClusterDeployment.
func (c *cluster) patch(patch string) {
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, patch))
}

// unlabel takes the addon's label from the cluster.
func (c *cluster) unlabel() { c.patch(fmt.Sprintf("metadata: {labels: {%s: null}}", c.repo.label())) }

// setUnreachable sets the ClusterDeployment's Unreachable condition to "True" or "False".
func (c *cluster) setUnreachable(status string) {
	patch := fmt.Sprintf("status: {conditions: [{type: Unreachable, status: %q}]}", status)
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, patch, "status"))
}

// hibernate turns the cluster off: nobody can reach it, its controllers stop, and it has
// no metrics.
func (c *cluster) hibernate() {
	c.patch("spec: {powerState: Hibernating}")
	c.setUnreachable("True")
	c.asleep.Store(true)
	c.report(operatorState{})
}

// wake undoes hibernate.
func (c *cluster) wake() {
	c.asleep.Store(false)
	c.report(running)
	c.patch("spec: {powerState: Running}")
	c.setUnreachable("False")
}

// resources names the objects that must never be lost: what the addon has on the cluster,
// and the customer's data that guard adds to its namespace.
func (c *cluster) resources() []reference {
	id := c.repo.id
	home := "redhat-" + id
	monitoring := "redhat-monitoring-" + id

	return []reference{
		{Kind: "Namespace", Name: home},
		c.catalogSource(),
		{Kind: "NetworkPolicy", Namespace: home, Name: "addon-" + id + "-catalogs"},
		{Kind: "OperatorGroup", Namespace: home, Name: "redhat-layered-product-og"},
		c.subscription(),
		{Kind: "Namespace", Name: monitoring},
		c.serviceMonitor(),
		{Kind: "ConfigMap", Namespace: home, Name: "customer-data"},
	}
}

// catalogSource names the addon's main CatalogSource.
func (c *cluster) catalogSource() reference {
	return reference{
		Kind:      "CatalogSource",
		Namespace: "redhat-" + c.repo.id,
		Name:      "addon-" + c.repo.id + "-catalog",
	}
}

// subscription names the addon's Subscription.
func (c *cluster) subscription() reference {
	return reference{Kind: "Subscription", Namespace: "redhat-" + c.repo.id, Name: "addon-" + c.repo.id}
}

// serviceMonitor names the addon's ServiceMonitor.
func (c *cluster) serviceMonitor() reference {
	return reference{
		Kind:      "ServiceMonitor",
		Namespace: "redhat-monitoring-" + c.repo.id,
		Name:      "federated-sm-" + c.repo.id,
	}
}

// uids returns the UID of each of the addon's resources that exists and is not being deleted.
func (c *cluster) uids() map[reference]string {
	uids := map[reference]string{}
	for _, resource := range c.resources() {
		live := c.get(resource)
		if live != nil && live.GetDeletionTimestamp() == nil {
			uids[resource] = string(live.GetUID())
		}
	}
	return uids
}

// guard adds a customer's data to the addon's namespace. It fails the test unless that
// and each of the addon's resources still has the same UID when the test ends.
func (c *cluster) guard() { c.guardAddons(c.repo) }

// guardAddons is guard for several addons of the repository, such as all of r.addons.
func (c *cluster) guardAddons(addons ...*repo) {
	t := c.repo.t
	for _, addon := range addons {
		check(c.create(parse("{kind: ConfigMap, metadata: {name: customer-data, namespace: redhat-%s}}", addon.id)))
	}

	uids := func() map[reference]string {
		all := map[reference]string{}
		for _, addon := range addons {
			maps.Copy(all, c.of(addon).uids())
		}
		return all
	}
	before := uids()
	require.Len(t, before, len(addons)*len(c.resources()))

	t.Cleanup(func() {
		c.settle()
		require.Empty(t, lost(before, uids()), "%s has lost resources", c)
	})
}

// lost names the resources that no longer have the UID that they had.
func lost(before, after map[reference]string) []string {
	var names []string
	for resource, uid := range before {
		if after[resource] != uid {
			names = append(names, resource.Kind+" "+resource.Name)
		}
	}
	slices.Sort(names)
	return names
}

// settle waits until Hive, addon-operator and the garbage collector have done any harm
// that is due. It gives Hive and the collector a marker to handle, and waits until that is done.
func (c *cluster) settle() {
	marker := "marker-" + c.name

	deployment := c.shard.get("ClusterDeployment", clusterNamespace, c.name)
	if !skipped(deployment) {
		c.awaitHiveRound(marker)
	}
	if !c.asleep.Load() {
		c.awaitOperator()
	}
	c.awaitGarbageCollector(marker)
}

// awaitOperator waits until addon-operator has seen the last change to each of the
// repository's Addons, and has let go of those that are deleted.
func (c *cluster) awaitOperator() {
	for _, r := range c.repo.addons {
		c.repo.eventually("addon-operator has reconciled "+r.id, func() bool {
			addon := c.of(r).addon()
			if addon == nil {
				return true
			}
			isObserved := field(addon, "status", "observedGeneration") == addon.GetGeneration()
			return isObserved && addon.GetDeletionTimestamp() == nil
		})
	}
}

// awaitHiveRound creates and deletes an empty set named marker, which selects only this
// cluster, and waits until Hive has synced both changes.
func (c *cluster) awaitHiveRound(marker string) {
	c.patch(fmt.Sprintf(`metadata: {labels: {%s: "true"}}`, marker))
	c.shard.create(parse(`
kind: SelectorSyncSet
metadata: {name: %[1]s}
spec: {clusterDeploymentSelector: {matchLabels: {%[1]s: "true"}}}`, marker))
	c.repo.eventually("Hive syncs", func() bool { return c.entry(marker) != nil })

	c.shard.delete("SelectorSyncSet", "", marker)
	c.repo.eventually("Hive syncs", func() bool { return c.entry(marker) == nil })
}

// awaitGarbageCollector creates and deletes a ConfigMap named marker, and waits until the
// garbage collector has deleted another that it owned.
func (c *cluster) awaitGarbageCollector(marker string) {
	owner := spokes.create(parse("{kind: ConfigMap, metadata: {name: %s, namespace: default}}", marker))
	ownerReference := metav1.NewControllerRef(owner, owner.GroupVersionKind())

	dependent := parse("{kind: ConfigMap, metadata: {name: %s-dependent, namespace: default}}", marker)
	dependent.SetOwnerReferences([]metav1.OwnerReference{*ownerReference})
	spokes.create(dependent)

	spokes.delete("ConfigMap", "default", marker)
	c.repo.eventually("garbage is collected", func() bool {
		return spokes.get("ConfigMap", "default", dependent.GetName()) == nil
	})
}

// entry returns the entry of the cluster's ClusterSync for a set, or nil if it has none.
func (c *cluster) entry(set string) *object {
	live := c.shard.get("ClusterSync", clusterNamespace, c.name)
	for _, entry := range items(live, "status", "selectorSyncSets") {
		if text(entry, "name") == set {
			return entry
		}
	}
	return nil
}

// awaitFailure waits until the entry for a set has failed, and returns its message.
func (c *cluster) awaitFailure(set string) string {
	var entry *object
	c.repo.eventually("Hive fails to sync "+set, func() bool {
		entry = c.entry(set)
		return text(entry, "result") == "Failure"
	})
	return text(entry, "failureMessage")
}

// addon returns the Addon on the cluster, or nil if there is none.
func (c *cluster) addon() *object { return c.get(reference{Kind: "Addon", Name: c.repo.id}) }

// owned counts the addon's resources whose only owner is an Addon.
func (c *cluster) owned() int {
	count := 0
	for _, resource := range c.resources() {
		live := c.get(resource)
		if live == nil {
			continue
		}

		owners := live.GetOwnerReferences()
		if len(owners) == 1 && owners[0].Kind == "Addon" {
			count++
		}
	}
	return count
}

// image returns the addon's catalog image on the cluster, which tells its release.
func (c *cluster) image() string { return text(c.get(c.catalogSource()), "spec", "image") }

// awaitImage waits until the cluster has the release with this catalog image.
func (c *cluster) awaitImage(image string) {
	c.repo.eventually("the catalog is "+image, func() bool { return c.image() == image })
}

// orphanAddon pauses the Addon, waits for addon-operator to see that, and deletes the Addon
// without what it owns. It removes nothing else that the operator has left.
func (c *cluster) orphanAddon() {
	addon := reference{Kind: "Addon", Name: c.repo.id}
	check(c.merge(addon, "spec: {pause: true}"))
	c.awaitOperator()

	resource, name := c.resource(addon)
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}
	check(resource.Delete(background, name, options))

	c.repo.eventually("the Addon is gone", func() bool { return c.addon() == nil })
}
