//go:build e2e

package hive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The control tests act on shards and clusters without scoper's guards. They show that
// the mocks do lose resources in each way that scoper guards against, and that the other
// tests' means of making things go wrong work.

// The legacy set is deleted before a cluster has seen Upsert.
func TestControlWithoutTheGateResourcesAreLost(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "control")
	awake := r.addCluster(hiveA)
	sleeper := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	awake.guard()
	require.NotEmpty(t, sleeper.uids())
	sleeper.hibernate()

	check(hiveA.patch("SelectorSyncSet", "", "addon-control", "spec: {resourceApplyMode: Upsert}"))
	awake.settle()
	hiveA.delete("SelectorSyncSet", "", "addon-control")
	sleeper.wake()

	r.eventually("the cluster that slept has lost everything", func() bool {
		return len(sleeper.uids()) == 0
	})
}

func TestControlDeletingTheAddonThroughHiveLosesResources(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "cascade")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	r.migrate(hiveA, allSteps...)
	require.NotEmpty(t, c.uids())

	hiveA.delete("SelectorSyncSet", "", r.addonSet(hiveA).GetName())

	r.eventually("the garbage collector has taken everything", func() bool {
		return len(c.uids()) == 0
	})
}

func TestControlOrphaningAnActiveAddonLosesResources(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "bare")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	r.migrate(hiveA, phases...)
	require.NotNil(t, c.get(c.subscription()))

	c.stallOperator()
	c.run("kubectl delete addon bare --cascade=orphan")

	r.eventually("the Subscription is lost", func() bool { return c.get(c.subscription()) == nil })
}

func TestControlOrphaningAPausedAddonLeavesTheOperatorsTraces(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "traces")
	require.Empty(t, c.leftovers())
	r.migrate(hiveA, phases...)

	c.stallOperator()
	c.run(`kubectl patch addon traces --type=merge -p '{"spec":{"pause":true}}' && ` +
		"kubectl wait addon traces --for=condition=Paused --timeout=2m")
	c.awaitHealth(fullyReconciled)
	c.run("kubectl delete addon traces --cascade=orphan")

	c.awaitHealth("Terminating")
	assert.Zero(t, c.owned())
	assert.Subset(t, c.leftovers(), []string{
		"AddonInstance addon-instance",
		"Secret traces-bearertoken-secret",
		"CatalogSource addon-traces-catalog has grpcPodConfig",
		"ServiceMonitor federated-sm-traces has authorization",
		"Namespace redhat-traces has the label app.kubernetes.io/instance",
	})
}

func TestControlHiveReplacesAnInvalidObjectOnEveryRetry(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "churn")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)

	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: redhat-churn}, data: {%s: x} }"
	hiveA.create(parse("%s", r.extraSet("churn", fmt.Sprintf(configMap, "first", "valid"))))
	t.Cleanup(func() { hiveA.delete("SelectorSyncSet", "", "churn") })
	c.settle()

	resources := fmt.Sprintf(configMap, "first", "not valid") + "," + fmt.Sprintf(configMap, "second", "valid")
	check(hiveA.patch("SelectorSyncSet", "", "churn", "spec: {resources: ["+resources+"]}"))

	uids := map[string]bool{}
	r.eventually("the old ConfigMap has come back three times", func() bool {
		live := c.get(reference{Kind: "ConfigMap", Namespace: "redhat-churn", Name: "first"})
		if text(live, "data", "valid") != "" {
			uids[string(live.GetUID())] = true
		}
		return len(uids) > 3
	})

	assert.Regexp(t, `^failed to apply resource 0: error when applying patch:\n\{.*last-applied.*\}\nto:\n`+
		`Resource: "/v1, Resource=configmaps", GroupVersionKind: "/v1, Kind=ConfigMap"\n`+
		`Name: "first", Namespace: "redhat-churn"\nfor: "object": ConfigMap "first" is invalid`,
		c.awaitFailure("churn"))
	assert.Nil(t, c.get(reference{Kind: "ConfigMap", Namespace: "redhat-churn", Name: "second"}))
}

func TestControlHiveMergesThreeWaysAndReapplies(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "merge")
	image := c.image()

	// A reapply undoes an edit of the set's own fields, and keeps an addition.
	check(c.merge(c.catalogSource(), "spec: {image: registry.example/edited, priority: 1}"))
	c.reapply()
	assert.Equal(t, image, c.image())

	// A field that leaves the set leaves the cluster.
	r.metadata["commonLabels"] = "{}"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)

	catalog := c.get(c.catalogSource())
	assert.Equal(t, map[string]string{hiveLabel: "true"}, catalog.GetLabels())
	assert.Equal(t, int64(1), field(catalog, "spec", "priority"))
}

func TestControlADeniedDeleteKeepsItsEntry(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "held")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)

	c.denyHive("delete", reference{Kind: "Namespace", Name: "redhat-held"})
	c.unlabel()

	assert.Contains(t, c.awaitFailure("addon-held"), "failed to delete v1, Kind=Namespace /redhat-held")
	assert.Equal(t, int64(0), field(c.entry("addon-held"), "observedGeneration"))
	assert.Len(t, items(c.entry("addon-held"), "resourcesToDelete"), 1)

	c.denyHive("delete")
	r.eventually("Hive has uninstalled", func() bool { return c.entry("addon-held") == nil })
}

func TestControlHealthFollowsOLM(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "upgrades")
	c := r.addCluster(hiveA)
	ship := func(version string) {
		image := r.releaseVersion(version)
		r.succeeds(r.deploy(hiveA)...)
		c.awaitImage(image)
	}

	ship("1.0.0")
	c.awaitCSV("1.0.0", true)
	r.migrate(hiveA, phases...)

	// A broken release fails beside the one that still runs.
	c.setOLM(olmFaults{brokenImages: []string{r.imageOf("1.1.0")}})
	ship("1.1.0")
	c.awaitCSV("1.1.0", false)
	c.awaitCSV("1.0.0", true)
	c.awaitHealth("UnreadyCSV")

	ship("1.2.0")
	c.awaitCSV("1.2.0", true)
	awaitSeries(c.csvSeries("1.0.0"), false)
	c.awaitHealth(fullyReconciled)

	c.setOLM(olmFaults{catalogDown: true})
	ship("1.3.0")
	c.awaitHealth("UnreadyCatalogSource")

	// An upgrade that is stuck looks healthy.
	c.setOLM(olmFaults{stuck: true})
	c.awaitHealth(fullyReconciled)
	c.awaitCSV("1.2.0", true)
	awaitSeries(c.csvSeries("1.3.0"), false)

	c.requireApproval()
	c.setOLM(olmFaults{})
	c.awaitHealth("AddonInstallPlanPending")
	c.approve()
	c.awaitCSV("1.3.0", true)
	c.awaitHealth(fullyReconciled)
}

func TestControlAGatewayShowsOneClusterWhileThatIsAwake(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "gateway")
	second := r.addAddon("gateway-too")
	r.migrations = "[]"
	r.commit()

	c := r.addCluster(hiveA)
	neighbour := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	r.succeeds(second.deploy(hiveA)...)
	c.guardAddons(r.addons...)
	c.of(second).awaitCSV(untaggedVersion, true)

	out := c.run("kubectl get namespaces --selector team=example --output name")
	assert.Equal(t, []string{"namespace/redhat-gateway", "namespace/redhat-gateway-too"}, strings.Fields(out))

	c.run("kubectl label catalogsources --namespace redhat-gateway --selector team=example team-")
	const listCatalogs = "kubectl get catalogsources --all-namespaces --selector team " +
		"--output 'jsonpath={.items[*].metadata.namespace}'"
	assert.Equal(t, "redhat-gateway-too", c.run(listCatalogs))
	assert.Len(t, strings.Fields(neighbour.run(listCatalogs)), 2)

	c.hibernate()
	_, err := c.shell(listCatalogs)
	assert.Error(t, err)
}
