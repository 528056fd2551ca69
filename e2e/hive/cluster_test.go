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

const clusterNamespace = "clusters"

// cluster is a managed cluster that is labelled for a repository's addon.
type cluster struct {
	spoke
	shard *shard
	repo  *repo
}

func clusterDeployment(name, labels string) *object {
	return parse(`{kind: ClusterDeployment, metadata: {name: %[1]s, namespace: %[2]s, labels: {%[3]s}},
		spec: {baseDomain: example.test, clusterName: %[1]s, platform: {none: {}}, installed: true,
		clusterMetadata: {clusterID: %[4]q, infraID: %[1]s, adminKubeconfigSecretRef: {name: admin}}}}`, name, clusterNamespace, labels, clusterID(name))
}

// clusterSync has addon-operator's own entry, and any others.
func clusterSync(name, labels string, entries ...string) *object {
	return parse("{kind: ClusterSync, metadata: {name: %s, namespace: %s, labels: {%s}}, status: {selectorSyncSets: [%s]}}",
		name, clusterNamespace, labels, strings.Join(append(entries, entry("addon-operator", 1, "")), ","))
}

func entry(set string, generation int64, more string) string {
	return fmt.Sprintf("{name: %s, observedGeneration: %d, result: Success, lastTransitionTime: %q, %s}", set, generation, time.Now().UTC().Format(time.RFC3339), more)
}

// addCluster shows the shard a cluster only once addon-operator runs there, so
// that it holds back the preflight of no other test.
func (r *repo) addCluster(s *shard) *cluster {
	c := &cluster{spoke{spokes, fmt.Sprintf("%s-%d", r.id, len(r.clusters)+1)}, s, r}
	r.clusters = append(r.clusters, c)
	c.report(running)
	s.create(clusterSync(c.name, ""))
	s.create(clusterDeployment(c.name, r.label()+`: "true"`))
	c.setUnreachable("False")
	r.t.Cleanup(func() {
		s.delete("ClusterDeployment", clusterNamespace, c.name)
		s.delete("ClusterSync", clusterNamespace, c.name)
		operator.set(c.name, operatorState{})
	})
	return c
}

// String is how scoper names the cluster.
func (c *cluster) String() string { return clusterNamespace + "/" + c.name }

func (c *cluster) patch(patch string) {
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, patch))
}

func (c *cluster) setUnreachable(status string) {
	check(c.shard.patch("ClusterDeployment", clusterNamespace, c.name, fmt.Sprintf("status: {conditions: [{type: Unreachable, status: %q}]}", status), "status"))
}

// report sets the cluster's metrics, and waits until Prometheus has them.
func (c *cluster) report(state operatorState) {
	operator.set(c.name, state)
	awaitSeries(fmt.Sprintf(`csv_succeeded{_id=%q,version=~%q}`, clusterID(c.name), state.version+".*"), state.version != "")
}

func awaitSeries(query string, present bool) {
	check(poll(func() error {
		response, err := http.PostForm(prometheus+"/api/v1/query", url.Values{"query": {query}})
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body := string(must(io.ReadAll(response.Body)))
		if response.StatusCode != http.StatusOK || strings.Contains(body, `"metric"`) != present {
			return fmt.Errorf("%s gives %s", query, body)
		}
		return nil
	}))
}

func (c *cluster) hibernate() {
	c.patch("spec: {powerState: Hibernating}")
	c.setUnreachable("True")
	c.report(operatorState{})
}

func (c *cluster) wake() {
	c.report(running)
	c.patch("spec: {powerState: Running}")
	c.setUnreachable("False")
}

// resources is what the addon has on the cluster, with a customer's data among it.
func (c *cluster) resources() []reference {
	id := c.repo.id
	home := "redhat-" + id
	return []reference{
		{Kind: "Namespace", Name: home},
		{Kind: "CatalogSource", Namespace: home, Name: "addon-" + id + "-catalog"},
		{Kind: "NetworkPolicy", Namespace: home, Name: "addon-" + id + "-catalogs"},
		{Kind: "OperatorGroup", Namespace: home, Name: "redhat-layered-product-og"},
		{Kind: "Subscription", Namespace: home, Name: "addon-" + id},
		{Kind: "Namespace", Name: "redhat-monitoring-" + id},
		{Kind: "ServiceMonitor", Namespace: "redhat-monitoring-" + id, Name: "federated-sm-" + id},
		{Kind: "ConfigMap", Namespace: home, Name: "customer-data"},
	}
}

// uids leaves out what is gone or going.
func (c *cluster) uids() map[reference]string {
	uids := map[reference]string{}
	for _, r := range c.resources() {
		if o := c.get(r); o != nil && o.GetDeletionTimestamp() == nil {
			uids[r] = string(o.GetUID())
		}
	}
	return uids
}

// guard adds a customer's data, and fails the test unless everything is still
// the same object when the test ends.
func (c *cluster) guard() {
	t := c.repo.t
	check(c.apply(parse("{kind: ConfigMap, metadata: {name: customer-data, namespace: redhat-%s}}", c.repo.id)))
	before := c.uids()
	require.Len(t, before, len(c.resources()))
	t.Cleanup(func() {
		c.settle()
		require.Equal(t, before, c.uids(), "the resources of %s", c)
	})
}

// settle gives Hive and the garbage collector the chance to do harm: it waits
// until each has dealt with something that came later.
func (c *cluster) settle() {
	marker := "marker-" + c.name
	if !skipped(c.shard.get("ClusterDeployment", clusterNamespace, c.name)) {
		c.patch(fmt.Sprintf(`metadata: {labels: {%s: "true"}}`, marker))
		c.shard.create(parse(`{kind: SelectorSyncSet, metadata: {name: %[1]s}, spec: {clusterDeploymentSelector: {matchLabels: {%[1]s: "true"}}}}`, marker))
		c.repo.eventually("Hive syncs", func() bool { return c.entry(marker) != nil })
		c.shard.delete("SelectorSyncSet", "", marker)
		c.repo.eventually("Hive syncs", func() bool { return c.entry(marker) == nil })
	}
	owner := spokes.create(parse("{kind: ConfigMap, metadata: {name: %s, namespace: default}}", marker))
	dependent := parse("{kind: ConfigMap, metadata: {name: %s-dependent, namespace: default}}", marker)
	dependent.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	spokes.create(dependent)
	spokes.delete("ConfigMap", "default", marker)
	c.repo.eventually("garbage is collected", func() bool { return spokes.get("ConfigMap", "default", dependent.GetName()) == nil })
}

func (c *cluster) entry(set string) *object {
	for _, e := range items(c.shard.get("ClusterSync", clusterNamespace, c.name), "status", "selectorSyncSets") {
		if text(e, "name") == set {
			return e
		}
	}
	return nil
}

func (c *cluster) addon() *object { return c.get(reference{Kind: "Addon", Name: c.repo.id}) }

// owned counts the resources that the Addon owns.
func (c *cluster) owned() (count int) {
	for _, r := range c.resources() {
		if o := c.get(r); o != nil && len(o.GetOwnerReferences()) == 1 && o.GetOwnerReferences()[0].Kind == "Addon" {
			count++
		}
	}
	return count
}

func (c *cluster) image() string { return text(c.get(c.resources()[1]), "spec", "image") }

func (c *cluster) awaitImage(image string) {
	c.repo.eventually("the catalog is "+image, func() bool { return c.image() == image })
}

// orphanAddon does what the command that a rollback prints does.
func (c *cluster) orphanAddon() {
	_, name := c.place(reference{Name: c.repo.id})
	check(spokes.of("Addon", "").Delete(background, name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}))
	c.repo.eventually("the Addon is gone", func() bool { return c.addon() == nil })
}
