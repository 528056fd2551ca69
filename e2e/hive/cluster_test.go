//go:build e2e

package hive_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// clusterNamespace holds a shard's ClusterDeployments and ClusterSyncs.
const clusterNamespace = "clusters"

// cluster is a managed cluster of a shard that is labelled for a repository's addon.
type cluster struct {
	spoke
	shard *shard
	repo  *repo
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
    adminKubeconfigSecretRef: {name: admin}`, name, clusterNamespace, labels, clusterID(name))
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

// addCluster gives a shard a running cluster that is labelled for the addon, until the
// test ends.
func (r *repo) addCluster(s *shard) *cluster {
	name := fmt.Sprintf("%s-%d", r.id, len(r.clusters)+1)
	c := &cluster{
		spoke: spoke{api: spokes, name: name},
		shard: s,
		repo:  r,
	}
	r.clusters = append(r.clusters, c)

	// The metrics come first. A cluster without addon-operator would hold back the
	// preflight of every other test on the shard.
	c.report(running)
	s.create(clusterSync(name, ""))
	s.create(clusterDeployment(name, r.label()+`: "true"`))
	c.setUnreachable("False")

	r.t.Cleanup(func() {
		s.delete("ClusterDeployment", clusterNamespace, name)
		s.delete("ClusterSync", clusterNamespace, name)
		operator.set(name, operatorState{})
	})
	return c
}

// String returns the name that scoper's messages give the cluster.
func (c *cluster) String() string { return clusterNamespace + "/" + c.name }

// patch applies a merge patch in YAML to the cluster's ClusterDeployment.
func (c *cluster) patch(patch string) {
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, patch))
}

// setUnreachable sets the ClusterDeployment's Unreachable condition to "True" or "False".
func (c *cluster) setUnreachable(status string) {
	patch := fmt.Sprintf("status: {conditions: [{type: Unreachable, status: %q}]}", status)
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, patch, "status"))
}

// report sets the cluster's metrics, and waits until Prometheus has the state's version
// of addon-operator. For the zero state it waits until Prometheus has none.
func (c *cluster) report(state operatorState) {
	operator.set(c.name, state)

	query := fmt.Sprintf(`csv_succeeded{_id=%q,version=~%q}`, clusterID(c.name), state.version+".*")
	hasMetrics := state.version != ""
	awaitSeries(query, hasMetrics)
}

// awaitSeries waits until a Prometheus query finds a series or, if present is false,
// until it finds none.
func awaitSeries(query string, present bool) {
	check(poll(func() error {
		response, err := http.PostForm(prometheus+"/api/v1/query", url.Values{"query": {query}})
		if err != nil {
			return err
		}
		defer response.Body.Close()

		body := string(must(io.ReadAll(response.Body)))
		found := strings.Contains(body, `"metric"`)
		if response.StatusCode != http.StatusOK || found != present {
			return fmt.Errorf("%s gives %s", query, body)
		}
		return nil
	}))
}

// hibernate turns the cluster off: Hive cannot reach it, and it has no metrics.
func (c *cluster) hibernate() {
	c.patch("spec: {powerState: Hibernating}")
	c.setUnreachable("True")
	c.report(operatorState{})
}

// wake undoes hibernate.
func (c *cluster) wake() {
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
		{Kind: "Subscription", Namespace: home, Name: "addon-" + id},
		{Kind: "Namespace", Name: monitoring},
		{Kind: "ServiceMonitor", Namespace: monitoring, Name: "federated-sm-" + id},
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
func (c *cluster) guard() {
	t := c.repo.t
	customerData := parse("{kind: ConfigMap, metadata: {name: customer-data, namespace: redhat-%s}}", c.repo.id)
	check(c.apply(customerData))

	before := c.uids()
	require.Len(t, before, len(c.resources()))

	t.Cleanup(func() {
		c.settle()
		require.Equal(t, before, c.uids(), "the resources of %s", c)
	})
}

// settle waits until Hive and the garbage collector have done any harm that is due. It
// gives each of them a marker to handle, and waits until that is done.
func (c *cluster) settle() {
	marker := "marker-" + c.name

	deployment := c.shard.get("ClusterDeployment", clusterNamespace, c.name)
	if !skipped(deployment) {
		c.awaitHiveRound(marker)
	}
	c.awaitGarbageCollector(marker)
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

// orphanAddon deletes the Addon and keeps what it owns, like the kubectl command that a
// rollback prints.
func (c *cluster) orphanAddon() {
	_, name := c.place(reference{Name: c.repo.id})
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}
	check(spokes.resource("Addon", "").Delete(background, name, options))

	c.repo.eventually("the Addon is gone", func() bool { return c.addon() == nil })
}
