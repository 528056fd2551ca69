package scenarios

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/client/hive"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

func claim(storageClass string) string {
	return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: oak}, spec: {storageClassName: " +
		storageClass + ", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
}

func TestEveryDestructiveDeployNeedsConfirmation(t *testing.T) {
	tests := map[string]struct {
		change func(*world)
		want   string
	}{
		"a namespace leaves": {
			change: func(w *world) { w.setNamespaces("oak") },
			want:   "Namespace data leaves",
		},
		"the selector changes": {
			change: func(w *world) { w.edit("oak", func(spec *render.Spec) { spec.Label = "other" }) },
			want:   "the selector of SelectorSyncSet addon-oak changes",
		},
		"a set with a claim is pruned": {
			change: func(w *world) { w.setExtras("oak") },
			want:   "PersistentVolumeClaim oak/data leaves",
		},
		"a claim would be created again": {
			change: func(w *world) { w.setExtras("oak", extraSet("claims", claim("slow"))) },
			want:   "Hive would delete it from every cluster and create it again",
		},
		"a set of someone else's is taken over": {
			change: func(w *world) {
				w.fleet.Do(func() { w.a.Put(extraSet("theirs", settingsOf("theirs"))) })
				w.setExtras("oak", extraSet("claims", claim("fast")), extraSet("theirs", settingsOf("ours")))
			},
			want: "was not deployed by scoper",
		},
		"a namespace leaves an Addon": {
			change: func(w *world) {
				w.migrateUpTo(w.a, migrate.Verify)
				w.setNamespaces("oak")
			},
			want: "Namespace data leaves SelectorSyncSet addon-oak.operator",
		},
		"the record is lost": {
			change: func(w *world) {
				w.migrateUpTo(w.a, migrate.Verify)
				w.fleet.Do(func() { w.a.Remove(recordRef("oak")) })
			},
			want: "has lost the migration",
		},
		"the Addon form is lost": {
			change: func(w *world) {
				w.migrateUpTo(w.a, migrate.Verify)
				w.fleet.Do(func() { w.a.Remove(hive.SelectorSyncSetRef("addon-oak.operator")) })
				w.setNamespaces("oak")
			},
			want: "addon-oak.operator is missing",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				cluster := w.cluster(w.a, "one")
				w.setNamespaces("oak", "data")
				w.setExtras("oak", extraSet("claims", claim("fast")))
				w.deploy(w.a).succeeds()
				test.change(w)
				requests := w.watchRequests()

				w.deploy(w.a).stops(rollout.NeedsConfirmation, test.want)

				w.settle()
				assert.Empty(t, w.deleted(cluster))
				for _, write := range writesAmong(requests()) {
					assert.Contains(t, []string{"Lease", "AddonRollout"}, write.Ref.Kind)
				}

				w.deploy(w.a, confirmed).succeeds(test.want)
			})
		})
	}
}

func TestNoConfirmationDeploysAnInvalidRender(t *testing.T) {
	changes := map[string]func(*render.Spec){
		"label":       func(spec *render.Spec) { spec.NamespaceLabels = map[string]string{"docs": "example.test/oak"} },
		"pull secret": func(spec *render.Spec) { spec.PullSecret = "bm90IEpTT04=" },
		"catalog": func(spec *render.Spec) {
			spec.Catalogs = []addon.CatalogSource{{Name: fmt.Sprintf("c%063d", 0), Image: "example.test/extra:v1"}}
		},
	}

	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.installed()
				before := w.liveSet(w.a, "addon-oak")
				w.edit("oak", change)

				w.deploy(w.a, confirmed).stops(rollout.Invalid)

				assert.Equal(t, before, w.liveSet(w.a, "addon-oak"))
				assert.Equal(t, w.head(), w.status(w.a, "oak").PendingCommit)
			})
		})
	}
}

func TestWavesGoInOrder(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		cluster := w.cluster(w.a, "one")
		w.deploy(w.b).stops(rollout.EarlierWave, "a has no deploy")

		w.set(&cluster.Lags, true)
		w.deploy(w.a).stops(rollout.NotSynced, "clusters/one lacks addon-oak")
		w.deploy(w.b).stops(rollout.EarlierWave)

		w.set(&cluster.IsAsleep, true)
		w.deploy(w.a).succeeds("clusters/one is hibernating")

		w.set(&w.a.IsDown, true)
		w.deploy(w.b).stops(rollout.EarlierWave, "connection refused")
		w.set(&w.a.IsDown, false)
		w.deploy(w.b).succeeds()

		w.release("oak")
		w.deploy(w.b).stops(rollout.EarlierWave, "has another release")
	})
}

func TestAnOlderCommitAndADryRunWriteNothing(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		older := w.head()
		w.release("oak")
		w.installed()
		w.release("oak")
		requests := w.watchRequests()

		w.deploy(w.a, at(older)).succeeds("the shard has the newer commit")
		w.deploy(w.a, dryRun).succeeds("would apply 1 changed objects")

		assert.Empty(t, writesAmong(requests()))
	})
}

func TestARecordCanKeepAJobOut(t *testing.T) {
	tests := map[rollout.Reason]struct {
		part, field string
		value       any
	}{
		rollout.Paused:           {"spec", "paused", true},
		rollout.UnreadableRecord: {"status", "schemaVersion", int64(2)},
		rollout.UnknownHistory:   {"status", "commit", "of a lost branch"},
	}

	for reason, test := range tests {
		t.Run(string(reason), func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.installed()
				w.fleet.Do(func() {
					w.a.Edit(recordRef("oak"), func(record *hive.Object) {
						record.Object[test.part].(map[string]any)[test.field] = test.value
					})
				})
				w.release("oak")

				w.deploy(w.a, confirmed).stops(reason)

				assert.Equal(t, imageOf("oak", 0), w.shardImage(w.a, "oak"))
			})
		})
	}
}

func TestAnotherEnvironmentCannotTakeTheSameNames(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.installed()

		inProduction := func(job *rollout.Job) { job.Environment = "production" }
		w.deploy(w.a, confirmed, inProduction).stops(rollout.OtherOwner, "belongs to oak in stage")
	})
}

func TestAStepThatWaitsHoldsNoLeaseAndWritesNothing(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.set(&cluster.Lags, true)
		w.release("oak")
		job := w.job(w.a, nil)
		work := deploy.Work(releaseOf(w.addonsAt(w.head())["oak"]), w.deploySettings(w.head()))
		began := time.Now()

		first := rollout.Step(t.Context(), job, work, rollout.Report{})
		requests := w.watchRequests()
		second := rollout.Step(t.Context(), job, work, first.Report)

		assert.Equal(t, rollout.Retry, first.State)
		assert.Equal(t, rollout.Retry, second.State)
		assert.Empty(t, writesAmong(requests()))
		assert.Zero(t, time.Since(began), "on this clock, only sleeping takes time")
		w.fleet.Do(func() { assert.Empty(t, w.a.List("Lease")) })
	})
}

func TestAJobTakesOverOnlyADeadHoldersLease(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		shard, err := w.fleet.Connect(w.settings.Shards[0], false)
		require.NoError(t, err)
		lease := hive.Lease{Shard: shard, Namespace: "scoper", Name: "addon.oak", Holder: "another job"}
		stop := w.inBackground(func(ctx context.Context) {
			_ = lease.Hold(ctx, 0, func(ctx context.Context) error {
				<-ctx.Done()
				return nil
			})
		})
		w.settle()

		assert.ErrorContains(t, w.deploy(w.a).err, "still held by another job")

		restart := w.crashAfter(0)
		stop()
		restart()
		w.deploy(w.a).succeeds()
	})
}

func TestASetThatComesBackReachesAClusterThatSlept(t *testing.T) {
	// The job that restores the set is killed after each number of writes, and at last not at all.
	for writes := 1; writes < 12; writes++ {
		scenario(t, func(t *testing.T, w *world) {
			cluster := w.cluster(w.a, "one")
			w.setExtras("oak", extraSet("extra", settingsOf("old")))
			w.deploy(w.a).succeeds()
			w.set(&cluster.IsAsleep, true)
			w.setExtras("oak")
			w.deploy(w.a).succeeds()

			w.setExtras("oak", extraSet("extra", settingsOf("new")))
			restart := w.crashAfter(writes)
			w.deploy(w.a)
			restart()
			w.deploy(w.a).succeeds()

			w.set(&cluster.IsAsleep, false)
			w.deploy(w.a).succeeds()
			assert.Equal(t, map[string]any{"level": "new"}, w.get(&cluster.Store, settingsRef).Object["data"])
			assert.Empty(t, w.liveSet(w.a, "extra").GetAnnotations())
		})
	}
}

func TestADeployMendsASetThatHiveTakesForAnEarlierOne(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.cluster(w.a, "one")
		w.setExtras("oak", extraSet("extra", settingsOf("old")))
		w.deploy(w.a).succeeds()
		w.settle()

		restored := extraSet("extra", settingsOf("new"))
		w.fleet.Do(func() {
			w.a.Remove(hive.RefOf(restored))
			w.a.Put(restored)
		})
		w.setExtras("oak", restored)

		w.deploy(w.a).succeeds()
		assert.Equal(t, map[string]any{"level": "new"}, w.get(&cluster.Store, settingsRef).Object["data"])
	})
}

func TestADeniedDeleteShowsItsCause(t *testing.T) {
	const cause = "a webhook denied the request"
	changes := map[string]func(*world, *hivetest.Cluster){
		"a resource leaves its set": func(w *world, _ *hivetest.Cluster) {
			w.setExtras("oak", extraSet("extra", ""))
			w.deploy(w.a).stops(rollout.NotSynced, cause)
		},
		"the set is pruned": func(w *world, _ *hivetest.Cluster) {
			w.setExtras("oak")
			w.deploy(w.a).stops(rollout.NotSynced, cause)
		},
		"the set is pruned while the cluster sleeps": func(w *world, cluster *hivetest.Cluster) {
			w.set(&cluster.IsAsleep, true)
			w.setExtras("oak")
			w.deploy(w.a).succeeds("loses what extra delivered")
			w.set(&cluster.IsAsleep, false)
		},
		"the cluster loses its label": func(w *world, cluster *hivetest.Cluster) {
			w.fleet.Do(func() { delete(cluster.Labels, "oak") })
			w.settle()
			w.deploy(w.a).succeeds(cause)
		},
		"the addon is removed": func(w *world, _ *hivetest.Cluster) {
			w.commit(func(addons map[string]render.Spec) { delete(addons, "oak") })
			w.remove(w.a).stops(rollout.NotSynced, cause)
		},
	}

	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				cluster := w.cluster(w.a, "one")
				w.setExtras("oak", extraSet("extra", settingsOf("low")))
				w.deploy(w.a).succeeds()
				w.fleet.Do(func() { cluster.DeniesDeleting = "settings" })

				change(w, cluster)

				w.settle()
				row := w.row(w.a)
				assert.NotEqual(t, rollout.Healthy, row.Health)
				assert.Contains(t, fmt.Sprint(row.Components, row.Blocked), cause)
			})
		})
	}
}

func TestAReleaseThatTheOperatorIgnoresSaysSo(t *testing.T) {
	tests := map[string]func(*render.Spec){
		"CatalogSource oak/extra is not deleted":     func(spec *render.Spec) { spec.Catalogs = nil },
		"Namespace oak keeps the label tier":         func(spec *render.Spec) { spec.NamespaceLabels = nil },
		`addon-oak keeps the annotation team as "a"`: func(spec *render.Spec) { spec.CommonAnnotations = map[string]string{"team": "b"} },
		`keeps installPlanApproval as "Automatic"`:   func(spec *render.Spec) { spec.ManualApproval = true },
	}

	for want, change := range tests {
		t.Run(want, func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.edit("oak", func(spec *render.Spec) {
					spec.Catalogs = []addon.CatalogSource{{Name: "extra", Image: "example.test/extra:v1"}}
					spec.NamespaceLabels = map[string]string{"tier": "gold"}
					spec.CommonAnnotations = map[string]string{"team": "a"}
				})
				original := w.addonsAt(w.head())["oak"]
				w.installed()
				w.migrateUpTo(w.a, migrate.Verify)

				w.edit("oak", change)
				w.deploy(w.a).succeeds("addon-operator does not carry out", want)

				// It stays so through later releases, until it is reverted or confirmed.
				w.release("oak")
				w.deploy(w.a, confirmed).succeeds(want)
				assert.Equal(t, status.Drift("not carried out"), w.row(w.a).Drift)

				w.edit("oak", func(spec *render.Spec) { *spec = original })
				assert.Empty(t, w.deploy(w.a).succeeds().Notes)
				assert.Equal(t, status.InSync, w.row(w.a).Drift)

				w.edit("oak", change)
				w.deploy(w.a).succeeds(want)
				w.deploy(w.a, confirmed).succeeds()
				assert.Equal(t, status.InSync, w.row(w.a).Drift)
			})
		})
	}
}

func TestRemoval(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		withoutOak := commitID(0)
		cluster := w.cluster(w.a, "one")
		w.deploy(w.a).succeeds()
		withOak := w.head()

		w.remove(w.a).stops(rollout.StillRendered)
		w.remove(w.a, at(withoutOak)).stops(rollout.UnknownHistory)

		w.migrateUpTo(w.a, migrate.Verify)
		w.commit(func(addons map[string]render.Spec) { delete(addons, "oak") })
		w.remove(w.a).stops(rollout.MigrationUnderWay)

		w.step(w.a, migrate.Finalize).succeeds()
		w.remove(w.a, dryRun).succeeds("would delete 2 objects")
		require.Empty(t, w.deleted(cluster))

		w.remove(w.a).succeeds("deleted 2 objects")
		assert.Contains(t, w.deleted(cluster), hive.NamespaceRef("oak"))
		w.fleet.Do(func() { assert.Empty(t, w.a.List("Secret")) })

		w.deploy(w.a, at(withOak)).succeeds("newer commit")
	})
}

func TestRemovingAnOldIDKeepsWhatTheNewOneDelivers(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.commit(func(addons map[string]render.Spec) {
			renamed := addons["oak"]
			renamed.ID = "elm"
			addons["elm"] = renamed
			delete(addons, "oak")
		})
		w.deploy(w.a, of("elm")).succeeds()

		w.set(&cluster.IsAsleep, true)
		w.remove(w.a).stops(rollout.GateClosed)

		w.set(&cluster.IsAsleep, false)
		w.remove(w.a).succeeds("nothing is uninstalled")
		assert.Nil(t, w.liveSet(w.a, "addon-oak"))
	})
}

func TestAnObjectThatMovesToAnotherAddonIsNotPruned(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.setExtras("oak", extraSet("moving", settingsOf("low")))
		w.installed()

		w.addAddon("elm")
		w.setExtras("elm", extraSet("moving", settingsOf("low")))
		w.setExtras("oak")

		w.deploy(w.a).succeeds("SelectorSyncSet moving stays")
		assert.NotNil(t, w.liveSet(w.a, "moving"))
	})
}

// Nothing may be written for an intent that was not recorded.
func TestASaveThatTimesOutStopsTheStep(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.release("oak")

		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.Kind == rollout.Kind().Kind {
				return context.DeadlineExceeded
			}
			return nil
		})

		require.ErrorIs(t, w.deploy(w.a).err, context.DeadlineExceeded)
		assert.Equal(t, imageOf("oak", 0), w.shardImage(w.a, "oak"))
	})
}

func TestAPartOfAnObjectThatTheShardAlreadyDeliversHoldsUpNoRelease(t *testing.T) {
	amendment := func(replicas string) hive.Object {
		return extraSet("scale", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: oak}, "+
			"spec: {replicas: "+replicas+"}}")
	}

	scenario(t, func(_ *testing.T, w *world) {
		w.setExtras("oak", amendment("3"))
		w.deploy(w.a).stops(rollout.Invalid)

		w.fleet.Do(func() { w.a.Put(amendment("3")) })
		w.deploy(w.a).succeeds()

		w.setExtras("oak", amendment("4"))
		w.deploy(w.a).stops(rollout.Invalid)
	})
}

func TestAnEmptySelectorReachesNoShardThatLacksIt(t *testing.T) {
	everywhere := func(level string) hive.Object {
		set := extraSet("wide", settingsOf(level))
		set.Object["spec"].(map[string]any)["clusterDeploymentSelector"] = map[string]any{}
		return set
	}

	scenario(t, func(_ *testing.T, w *world) {
		w.setExtras("oak", everywhere("low"))
		w.deploy(w.a, confirmed).stops(rollout.Invalid, "matches every cluster")

		w.fleet.Do(func() { w.a.Put(extraSet("wide", settingsOf("low"))) })
		w.deploy(w.a, confirmed).stops(rollout.Invalid, "matches every cluster")

		w.fleet.Do(func() { w.a.Put(everywhere("low")) })
		w.setExtras("oak", everywhere("high"))
		w.deploy(w.a, confirmed).succeeds()
	})
}
