//go:build e2e

package page

import (
	"testing"

	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// busyFleet returns a fleet in the middle of its migration, on a day when much goes wrong.
func busyFleet(t *testing.T) *fleet {
	f := newFleet(t, 60)

	f.migrateSome()
	f.rollBack("basalt-storage")
	f.startSoak("cedar-mesh")
	f.breakClusters()
	f.stopJobs()

	return f
}

// migrateSome takes most addons through the early waves, and fewer through the last.
func (f *fleet) migrateSome() {
	for _, s := range f.shards {
		for n, i := range s.installs {
			progress := n%5 + 2 - s.wave

			switch {
			case i.record.Spec.Addon == unsupportedAddon:
				continue
			case progress >= 3:
				i.migrateTo(rollout.Finalized)
			case progress >= 1:
				i.migrateTo(rollout.Verified)
			case progress == 0:
				i.migrateTo(rollout.Checked)
			}
		}
	}
}

// rollBack has head's release fail on the canary, and reach no other shard.
func (f *fleet) rollBack(addon string) {
	const why = "3 of 59 clusters are unhealthy: canary/bluefin-01; canary/oxbow-02; canary/redwood-04"

	for _, s := range f.shards {
		s.find(addon).keep(f.earlier(addon))
	}

	i := f.shard("canary").find(addon)
	status := &i.record.Status
	status.Commit = f.head[addon].Commit
	status.HealthyReleases = []rollout.Release{f.earlier(addon)}
	status.Rejected = []rollout.Rejection{{Release: f.head[addon], Message: why}}

	i.soak(f.head[addon], rollout.SoakRolledBack, why)
	i.stop("deploy", rollout.UnhealthyRelease, why)
}

// startSoak has head's release soak in the second wave, and the third wait for it.
func (f *fleet) startSoak(addon string) {
	head := f.head[addon]

	for _, s := range f.shards {
		i := s.find(addon)

		switch s.wave {
		case 2:
			i.soak(head, rollout.SoakRunning, "")
			i.setCondition("Waiting", "Soaking", "the soak ends in 12m")
		case 3:
			i.keep(f.earlier(addon))
			i.record.Status.Handover = &head
		}
	}
}

func (f *fleet) breakClusters() {
	f.shard("hive-us4").isDown = true

	for _, s := range f.shards {
		s.clusters[20].isHibernating = true
	}

	// One cluster's webhook refuses several addons.
	us1 := f.shard("hive-us1")
	for _, addon := range []string{"amber-backup", "delta-cache", "hazel-dns"} {
		us1.find(addon).failures[us1.clusters[2]] =
			`admission webhook "quota.kestrel.example" denied the request: namespace redhat-` + addon + " is over its quota"
	}
	for _, c := range us1.clusters[30:44] {
		us1.find("amber-backup").behind[c] = true
	}

	eu2 := f.shard("hive-eu2")
	for _, c := range eu2.clusters[4:6] {
		eu2.find("comet-streams").unhealthy[c] = true
	}
}

func (f *fleet) stopJobs() {
	for _, addon := range gatedAddons {
		i := f.shard("hive-eu1").find(addon)
		i.record.Status.Phase = rollout.Legacy
		i.keep(f.head[addon])
		i.migrateTo(rollout.Upserted)
		i.stop("2-release", rollout.GateClosed,
			"not every cluster has seen addon-"+addon+" in Upsert: hive-eu1/redwood-03 (hibernating)")
	}

	adopting := f.shard("hive-eu1").find("alder-gateway")
	adopting.migrateTo(rollout.Adopted)
	adopting.setCondition("Waiting", "NotHealthy", "4-verify: 41 of 59 clusters have a fresh healthy sample")

	f.shard("canary").find("larch-database").record.Status.Migration = &rollout.Migration{
		Ignored: []addonform.Ignored{{Object: "Namespace redhat-larch-database", Field: "the label tier"}},
	}

	ap1 := f.shard("hive-ap1")
	ap1.installs = append(ap1.installs, newInstall("zinc-retired", inventRelease("zinc-retired", "0.9.1")))
}
