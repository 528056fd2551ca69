//go:build e2e

package hive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tests a cluster does not get what was released, and scoper has to mend that, or
// say so with the cause.

// settingsMap names the ConfigMap that setExtra delivers.
func (r *repo) settingsMap() reference {
	return reference{Kind: "ConfigMap", Namespace: "redhat-" + r.id, Name: "settings"}
}

// extraName returns the name of the set that setExtra commits.
func (r *repo) extraName() string { return "addon-" + r.id + "-extra" }

// setExtra commits an extra set that delivers a ConfigMap with this level.
func (r *repo) setExtra(level string) {
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: redhat-%s}, " +
		"data: {level: %s} }"
	r.metadata["extraResources"] = "[extra.yaml]"
	r.write(r.metadataPath("extra.yaml"), r.extraSet(r.extraName(), fmt.Sprintf(configMap, r.id, level)))
	r.commit()
}

// dropExtra undoes setExtra.
func (r *repo) dropExtra() {
	delete(r.metadata, "extraResources")
	r.git("rm", "--quiet", r.metadataPath("extra.yaml"))
	r.commit()
}

// The cluster keeps its entry for generation 1 of the deleted set, so Hive would take the
// restored set for one that the cluster already has.
func TestARestoredExtraSetReachesAClusterThatSlept(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "restored")
	r.setExtra("old")
	r.succeeds(r.deploy(hiveA)...)
	c.hibernate()

	r.dropExtra()
	r.succeeds(r.deploy(hiveA, r.confirm())...)
	require.Nil(t, hiveA.get("SelectorSyncSet", "", r.extraName()))
	r.setExtra("new")
	r.succeeds(r.deploy(hiveA)...)

	c.wake()
	c.settle()
	require.Equal(t, "new", text(c.get(r.settingsMap()), "data", "level"))

	r.release()
	r.succeeds(r.deploy(hiveA)...)
}

func TestAChangeThatTheOperatorIgnoresIsReported(t *testing.T) {
	t.Parallel()

	cases := []struct {
		id            string
		key           string
		before, after string
		// object keeps the value at path, whatever the release says.
		object reference
		path   []string
	}{
		{
			id:     "keptcatalog",
			key:    "additionalCatalogSources",
			before: "[{name: extra, image: 'registry.example/extra:v1'}]",
			after:  "[]",
			object: reference{Kind: "CatalogSource", Namespace: "redhat-keptcatalog", Name: "extra"},
			path:   []string{"metadata", "uid"},
		},
		{
			id:     "keptlabel",
			key:    "namespaceLabels",
			before: "{tier: gold}",
			after:  "{}",
			object: reference{Kind: "Namespace", Name: "redhat-keptlabel"},
			path:   []string{"metadata", "labels", "tier"},
		},
		{
			id:     "keptnote",
			key:    "commonAnnotations",
			before: "{note: old}",
			after:  "{note: new}",
			object: reference{Kind: "Subscription", Namespace: "redhat-keptnote", Name: "addon-keptnote"},
			path:   []string{"metadata", "annotations", "note"},
		},
		{
			id:     "keptauto",
			key:    "manualInstallPlanApproval",
			before: "false",
			after:  "true",
			object: reference{Kind: "Subscription", Namespace: "redhat-keptauto", Name: "addon-keptauto"},
			path:   []string{"spec", "installPlanApproval"},
		},
	}
	for _, tc := range cases {
		t.Run(tc.key, func(t *testing.T) {
			t.Parallel()
			r, c := deployed(t, tc.id)
			r.metadata[tc.key] = tc.before
			r.commit()
			r.succeeds(r.deploy(hiveA)...)
			r.migrate(hiveA, phases...)
			before := text(c.get(tc.object), tc.path...)

			r.metadata[tc.key] = tc.after
			r.commit()
			out := r.succeeds(r.deploy(hiveA)...)

			c.settle()
			require.Equal(t, before, text(c.get(tc.object), tc.path...))

			name := strings.TrimPrefix(tc.object.Namespace+"/"+tc.object.Name, "/")
			assert.Contains(t, out, "addon-operator does not carry out")
			assert.Contains(t, out, tc.object.Kind+" "+name)
			assert.Regexp(t, " not carried out$", r.status()[hiveA.name])
		})
	}
}

func TestAnInstallPlanThatAwaitsApprovalIsNamed(t *testing.T) {
	t.Parallel()
	withPendingPlan := func(t *testing.T, id string) (*repo, *cluster) {
		r, c := deployed(t, id)
		c.awaitInstalled()

		r.metadata["manualInstallPlanApproval"] = "true"
		r.commit()
		r.succeeds(r.deploy(hiveA)...)

		r.releaseVersion("1.0.0")
		r.succeeds(r.deploy(hiveA)...)
		c.awaitPendingPlan()
		return r, c
	}

	t.Run("from the release and the metrics", func(t *testing.T) {
		t.Parallel()
		r, c := withPendingPlan(t, "pending")

		out := r.succeeds(r.step(hiveA, "0-preflight")...)
		assert.Contains(t, out, "InstallPlan")

		r.migrate(hiveA, "1-upsert", "2-release", "3-adopt")
		c.awaitHealth("AddonInstallPlanPending")
		r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", c.String(), "AddonInstallPlanPending")

		c.approve()
		r.migrate(hiveA, "4-verify")
	})

	t.Run("with cluster access", func(t *testing.T) {
		t.Parallel()
		r, c := withPendingPlan(t, "autopending")
		r.allowClusterAccess()

		r.timesOut(r.step(hiveA, "0-preflight"), "PendingApproval:", c.String(), "InstallPlan")

		c.approve()
		r.migrate(hiveA, phases...)
	})
}

// assertStatusBlames checks that `scoper status` gives a cause for hive-a, and does not call
// the addon healthy there. It returns what the command printed.
func (r *repo) assertStatusBlames(cause string) string {
	r.t.Helper()

	out := r.succeeds("status")
	assert.Contains(r.t, out, cause)
	assert.NotContains(r.t, r.status()[hiveA.name], " Healthy ")
	return out
}

func TestTheReasonOfAnUnhealthyAddonIsShown(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "reason")
	r.migrate(hiveA, phases...)

	c.setOLM(olmFaults{catalogDown: true})
	c.awaitHealth("UnreadyCatalogSource")

	r.assertStatusBlames("UnreadyCatalogSource")
	r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", c.String(), "UnreadyCatalogSource")
}

func TestTheCauseOfADeniedDeleteIsShown(t *testing.T) {
	t.Parallel()

	cases := []struct {
		name string
		id   string
		// provoke makes Hive try to delete something that the cluster holds on to, now or
		// with the next deploy. It returns the name of the set that fails.
		provoke func(r *repo, c *cluster) string
	}{
		{
			name: "a resource leaves its set",
			id:   "heldback",
			provoke: func(r *repo, c *cluster) string {
				c.denyHive("delete", c.serviceMonitor(), reference{Kind: "Namespace", Name: c.serviceMonitor().Namespace})
				delete(r.metadata, "metricsFederation")
				return "addon-" + r.id
			},
		},
		{
			name: "a cluster loses its label",
			id:   "heldlabel",
			provoke: func(r *repo, c *cluster) string {
				c.denyHive("delete", reference{Kind: "Namespace", Name: "redhat-" + r.id})
				c.unlabel()
				return "addon-" + r.id
			},
		},
		{
			name: "an extra set is pruned",
			id:   "heldextra",
			provoke: func(r *repo, c *cluster) string {
				c.denyHive("delete", r.settingsMap())
				r.dropExtra()
				return r.extraName()
			},
		},
	}
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, tc.id)
			c := r.addCluster(hiveA)
			r.setExtra("any")
			r.succeeds(r.deploy(hiveA)...)

			failingSet := tc.provoke(r, c)
			r.timeout = "5s"
			r.commit()

			// The first job may end before Hive has tried. Whether the jobs fail is left open.
			first, _ := r.scoper(r.deploy(hiveA, r.confirm())...)
			require.Contains(t, c.awaitFailure(failingSet), denialCause)
			second, _ := r.scoper(r.deploy(hiveA, r.confirm())...)

			assert.Contains(t, first+second, denialCause)
			r.assertStatusBlames(denialCause)
		})
	}
}

func TestAFailedApplyShowsItsCauseWithoutThePatch(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "nopatch")
	c.denyHive("patch", c.catalogSource())
	r.release()

	out := r.timesOut(r.deploy(hiveA), "NotSynced:", c.String(), denialCause)

	require.Contains(t, c.awaitFailure("addon-nopatch"), lastApplied)
	assert.NotContains(t, out, lastApplied)
	assert.NotContains(t, r.assertStatusBlames(denialCause), lastApplied)
}
