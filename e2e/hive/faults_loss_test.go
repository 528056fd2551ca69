//go:build e2e

package hive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tests the real Hive or addon-operator would delete something, or leave
// something behind, unless scoper prevents it.

// passOnANamespace migrates a new addon and rolls it back, which leaves addon-operator's
// labels on its namespaces. One of those then goes to a second addon, which is returned too.
// The test fails if either has lost a resource by the end.
func passOnANamespace(t *testing.T, id string) (r, heir *repo, c *cluster) {
	r = newRepo(t, id)
	r.metadata["namespaces"] = fmt.Sprintf("[redhat-%[1]s, redhat-%[1]s-heir]", id)
	r.commit()
	c = r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	r.migrate(hiveA, phases...)

	r.migrate(hiveA, "rollback")
	c.orphanAddon()

	// In Upsert, the namespace stays on the cluster.
	r.metadata["namespaces"] = fmt.Sprintf("[redhat-%s]", id)
	r.commit()
	r.succeeds(r.deploy(hiveA, r.confirm())...)
	r.succeeds(r.step(hiveA, "rollback", r.confirm())...)

	heir = r.addAddon(id + "-heir")
	r.succeeds(heir.deploy(hiveA)...)
	c.guardAddons(r, heir)

	namespace := c.get(reference{Kind: "Namespace", Name: "redhat-" + heir.id})
	require.Subset(t, namespace.GetLabels(), operatorLabels(id))
	return r, heir, c
}

func TestASecondMigrationSparesANamespaceThatKeptTheOperatorsLabels(t *testing.T) {
	t.Parallel()
	r, heir, c := passOnANamespace(t, "relabel")
	r.migrate(hiveA, "0-preflight")

	// If this does not stop, the test goes on, to show what is lost.
	out, code := r.scoper(r.step(hiveA, "1-upsert")...)
	if assert.Equal(t, 1, code, "1-upsert must stop") {
		assert.Contains(t, out, "NeedsConfirmation:")
		assert.Contains(t, out, "redhat-"+heir.id)
		c.runPrinted(out)
	}

	r.succeeds(r.step(hiveA, "1-upsert", r.confirm())...)
	r.migrate(hiveA, phases[2:]...)
}

// This test is not parallel, because scoper has to reach every cluster of the shard.
func TestASecondMigrationWithClusterAccessTakesThoseLabelsOffByItself(t *testing.T) {
	r, _, _ := passOnANamespace(t, "autolabel")
	r.allowClusterAccess()

	r.migrate(hiveA, phases...)
}

// TestControlOrphaningAnActiveAddonLosesResources shows what the bare delete does here.
func TestThePrintedCommandsAreSafeForAnAddonThatIsNotPaused(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "unpaused")
	r.migrate(hiveA, phases...)

	c.hibernate()
	out := r.succeeds(r.step(hiveA, "rollback", r.confirm())...)
	c.wake()
	c.settle()
	require.Nil(t, field(c.addon(), "spec", "pause"))

	assert.Regexp(t, "on "+c.String()+` run:\n\s+kubectl .*patch .*pause.* && `+
		`kubectl .*wait .*Paused.* && kubectl .*delete .*--cascade=orphan`, out)

	c.stallOperator()
	c.runPrinted(out)

	r.eventually("the Addon is gone", func() bool { return c.addon() == nil })
	assert.Zero(t, c.owned())
}

func TestAnObjectThatClustersRejectIsNeverDeployed(t *testing.T) {
	t.Parallel()
	const catalogs = "[{name: %s, image: 'registry.example/extra:v1'}]"

	cases := []struct {
		id             string
		key            string
		valid, invalid string
		// kind and name are those of the object that Hive would replace.
		kind, name string
	}{
		{
			id:      "notjson",
			key:     "pullSecret",
			valid:   "eyJhdXRocyI6e319", // {"auths":{}}
			invalid: "bm90IEpTT04=",     // not JSON
			kind:    "Secret",
			name:    "addon-pullsecret",
		},
		{
			id:      "longname",
			key:     "additionalCatalogSources",
			valid:   "[]",
			invalid: fmt.Sprintf(catalogs, strings.Repeat("a", 64)),
			kind:    "NetworkPolicy",
			name:    "addon-longname-catalogs",
		},
	}
	for _, tc := range cases {
		t.Run(tc.key, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, tc.id)
			r.metadata[tc.key] = tc.valid
			base := r.commit()
			c := r.addCluster(hiveA)
			r.succeeds("check", "--offline", "--all")
			r.succeeds(r.deploy(hiveA)...)

			atRisk := reference{Kind: tc.kind, Namespace: "redhat-" + r.id, Name: tc.name}
			before := c.get(atRisk).GetUID()
			r.metadata[tc.key] = tc.invalid
			r.timeout = "10s"
			r.commit()

			out, code := r.scoper("check", "--offline", "--base", base)
			assert.Equal(t, 1, code, "the merge request must fail")
			assert.Contains(t, out, tc.kind)

			out, code = r.scoper(r.deploy(hiveA, r.confirm())...)
			assert.Equal(t, 1, code)
			assert.Contains(t, out, "Invalid:")

			c.settle()
			after := c.get(atRisk)
			assert.True(t, after != nil && after.GetUID() == before, "Hive has replaced the %s", tc.kind)
		})
	}
}

// leftovers describes all that addon-operator has added to the addon on the cluster.
func (c *cluster) leftovers() []string {
	home := "redhat-" + c.repo.id
	var found []string

	ownObjects := []reference{
		{Kind: "Addon", Name: c.repo.id},
		{Kind: "AddonInstance", Namespace: home, Name: "addon-instance"},
		{Kind: "Secret", Namespace: c.serviceMonitor().Namespace, Name: c.repo.id + "-bearertoken-secret"},
	}
	for _, own := range ownObjects {
		if c.get(own) != nil {
			found = append(found, own.Kind+" "+own.Name)
		}
	}

	adopted := c.resources()
	for _, catalog := range spokes.list("CatalogSource", c.prefix()+home, "") {
		ref := reference{Kind: "CatalogSource", Namespace: home, Name: catalog.GetName()}
		if !slices.Contains(adopted, ref) {
			adopted = append(adopted, ref)
		}
	}
	for _, ref := range adopted {
		for _, trace := range tracesOn(c.get(ref), c.repo.id) {
			found = append(found, fmt.Sprintf("%s %s has %s", ref.Kind, ref.Name, trace))
		}
	}
	return found
}

// tracesOn describes what the adoption by an Addon has added to an object, which may be nil.
func tracesOn(o *object, id string) []string {
	var traces []string
	for label := range operatorLabels(id) {
		if field(o, "metadata", "labels", label) != nil {
			traces = append(traces, "the label "+label)
		}
	}

	if field(o, "metadata", "ownerReferences") != nil {
		traces = append(traces, "an owner")
	}
	if field(o, "spec", "grpcPodConfig") != nil {
		traces = append(traces, "grpcPodConfig")
	}
	for _, endpoint := range items(o, "spec", "endpoints") {
		if field(endpoint, "authorization") != nil {
			traces = append(traces, "authorization")
		}
	}
	return traces
}

func TestARollbackLeavesNothingOfTheOperator(t *testing.T) {
	t.Parallel()
	migrated := func(t *testing.T, id string) (*repo, *cluster) {
		r, c := deployed(t, id)
		r.metadata["additionalCatalogSources"] = "[{name: extra, image: 'registry.example/extra:v1'}]"
		r.commit()
		r.succeeds(r.deploy(hiveA)...)

		r.migrate(hiveA, phases...)
		require.Contains(t, c.leftovers(), "CatalogSource extra has grpcPodConfig")
		return r, c
	}

	t.Run("by hand", func(t *testing.T) {
		t.Parallel()
		r, c := migrated(t, "sweep")

		c.runPrinted(r.succeeds(r.step(hiveA, "rollback")...))
		r.succeeds(r.step(hiveA, "rollback", r.confirm())...)

		assert.Equal(t, "Legacy", r.phase(hiveA))
		assert.Empty(t, c.leftovers())
	})

	t.Run("with cluster access", func(t *testing.T) {
		t.Parallel()
		r, c := migrated(t, "autosweep")
		r.allowClusterAccess()

		r.migrate(hiveA, "rollback")

		assert.Equal(t, "Legacy", r.phase(hiveA))
		assert.Equal(t, "Sync", mode(r.legacySet(hiveA)))
		assert.Empty(t, c.leftovers())
	})
}
