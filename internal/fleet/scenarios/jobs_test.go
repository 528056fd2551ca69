package scenarios

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/testutil/hivetest"
)

// An option changes a job, which is otherwise about oak at head.
type option func(*rollout.Job)

func confirmed(job *rollout.Job) { job.Confirmed = true }
func dryRun(job *rollout.Job)    { job.Apply = false }

func of(id string) option     { return func(job *rollout.Job) { job.Addon = id } }
func at(commit string) option { return func(job *rollout.Job) { job.Commit = commit } }

func (w *world) site(shard *hivetest.Shard) rollout.Site {
	i := slices.IndexFunc(w.settings.Shards, func(s config.Shard) bool { return s.Name == shard.Name })
	return rollout.SiteOf(environment, w.settings, w.settings.Shards[i], w.settings.Shards)
}

func (w *world) job(shard *hivetest.Shard, options []option) rollout.Job {
	job := rollout.Job{
		Site:      w.site(shard),
		Shards:    w.fleet,
		Addon:     "oak",
		Apply:     true,
		Commit:    w.head(),
		Timeout:   timeout,
		LeaseWait: 5 * time.Minute,
		Progress:  func(string, ...any) {},
	}
	for _, change := range options {
		change(&job)
	}
	return job
}

// outcome is how a job has ended.
type outcome struct {
	t testingT
	rollout.Report
	err error
}

func (w *world) outcome(what string, report rollout.Report, err error) outcome {
	w.t.Logf("%s: %s %s %v", what, report.Summary, report.UnderWay, err)
	return outcome{t: w.t, Report: report, err: err}
}

// text is all that the job prints.
func (o outcome) text() string {
	text := o.Summary + "\n" + o.UnderWay + "\n" + o.Text(o.err)
	if o.err != nil {
		text += o.err.Error()
	}
	return text
}

// reason is "" unless the job was refused.
func (o outcome) reason() rollout.Reason {
	if refusal, isRefused := errors.AsType[*rollout.Refusal](o.err); isRefused {
		return refusal.Reason
	}
	return ""
}

func (o outcome) says(phrases ...string) outcome {
	o.t.Helper()
	for _, phrase := range phrases {
		require.Contains(o.t, o.text(), phrase)
	}
	return o
}

func (o outcome) succeeds(phrases ...string) outcome {
	o.t.Helper()
	require.NoError(o.t, o.err)
	require.Empty(o.t, o.UnderWay)
	return o.says(phrases...)
}

func (o outcome) handsOver(phrases ...string) {
	o.t.Helper()
	require.NoError(o.t, o.err)
	require.NotEmpty(o.t, o.UnderWay)
	o.says(phrases...)
}

func (o outcome) stops(reason rollout.Reason, phrases ...string) outcome {
	o.t.Helper()
	require.Equal(o.t, reason, o.reason(), "%v", o.err)
	return o.says(phrases...)
}

func (w *world) deploySettings(commit string) deploy.Settings {
	return deploy.Settings{
		Repository:  w.repositoryAt(commit),
		Health:      w.settings.Health,
		Metrics:     w.fleet,
		UpgradeTime: timeout,
	}
}

func (w *world) deploy(shard *hivetest.Shard, options ...option) outcome {
	job := w.job(shard, options)
	job.Timeout += w.settings.Health.SoakTime()
	release := releaseOf(w.addonsAt(job.Commit)[job.Addon])

	report, err := deploy.Run(context.Background(), job, release, w.deploySettings(job.Commit))
	return w.outcome("deploy "+job.Addon+" to "+shard.Name, report, err)
}

func (w *world) remove(shard *hivetest.Shard, options ...option) outcome {
	job := w.job(shard, options)
	report, err := deploy.Remove(context.Background(), job, w.repositoryAt(job.Commit))
	return w.outcome("remove from "+shard.Name, report, err)
}

func (w *world) step(shard *hivetest.Shard, step migrate.Step, options ...option) outcome {
	settings := migrate.Settings{Metrics: w.fleet, ClusterAccess: w.settings.ClusterAccess}
	report, err := migrate.Run(context.Background(), w.job(shard, options), step, settings)
	return w.outcome(string(step)+" on "+shard.Name, report, err)
}

// migrateUpTo runs the steps from the preflight to the last one. Each must succeed.
func (w *world) migrateUpTo(shard *hivetest.Shard, last migrate.Step) {
	w.t.Helper()
	for _, step := range migrate.Steps()[:slices.Index(migrate.Steps(), last)+1] {
		w.step(shard, step).succeeds()
	}
}

// installed deploys oak to a new cluster of the shard a, which may lose nothing.
func (w *world) installed() *hivetest.Cluster {
	w.t.Helper()
	cluster := w.guard(w.cluster(w.a, "one"))
	w.deploy(w.a).succeeds()
	w.settle()
	return cluster
}

// orphanByHand pauses and orphans an Addon as a person would, and leaves all else.
func (w *world) orphanByHand(cluster *hivetest.Cluster, id string) {
	w.fleet.Do(func() {
		cluster.Edit(addonform.AddonRef(id), func(addon *hive.Object) { addon.Object["spec"].(map[string]any)["pause"] = true })
	})
	w.settle()
	w.fleet.Do(func() { cluster.Orphan(addonform.AddonRef(id)) })
}

// unlabelByHand takes addon-operator's labels off the namespaces of a cluster.
func (w *world) unlabelByHand(cluster *hivetest.Cluster, id string) {
	w.fleet.Do(func() {
		for _, namespace := range cluster.List("Namespace") {
			if namespace.GetLabels()["app.kubernetes.io/instance"] == id {
				namespace.SetLabels(nil)
				cluster.Put(namespace)
			}
		}
	})
}

// crashAfter fails every request once count more have stored something. That is all that a
// shard sees of a process that is killed. The function that it returns ends that.
func (w *world) crashAfter(count int) (restart func() (hasCrashed bool)) {
	var writes atomic.Int64
	var crashed atomic.Bool

	w.onRequest(func(request hivetest.Request) error {
		if writes.Load() >= int64(count) {
			crashed.Store(true)
			return errors.Join(errors.New("killed"), hive.ErrUnknownKind) // which no job retries
		}
		if request.Stores() {
			writes.Add(1)
		}
		return nil
	})

	return func() bool {
		w.onRequest(nil)
		return crashed.Load()
	}
}

// The reconciler.

func (w *world) reconcilerHead() reconcile.Head {
	commit := w.head()
	head := reconcile.Head{
		Commit:  commit,
		Config:  config.Fleet{Environments: map[string]config.Environment{environment: w.settings}, Migrations: w.migrations},
		Deploys: map[string]deploy.Settings{environment: w.deploySettings(commit)},
		ReleaseAt: func(commit, _, id string) (deploy.Release, deploy.Repository, error) {
			return releaseOf(w.addonsAt(commit)[id]), w.repositoryAt(commit), nil
		},
	}

	var addons []status.Addon
	specs := w.addonsAt(commit)
	for _, id := range slices.Sorted(maps.Keys(specs)) {
		addons = append(addons, status.Addon{ID: id, Folder: id, Digest: deploy.Digest(specs[id].Objects())})
	}

	for _, shard := range []*hivetest.Shard{w.a, w.b} {
		head.Shards = append(head.Shards, status.Shard{
			Site:           w.site(shard),
			Addons:         addons,
			Metrics:        w.fleet,
			HasHealthGates: w.settings.Health != nil,
		})
	}
	return head
}

func (w *world) pass() reconcile.Pass {
	return reconcile.Pass{Head: w.reconcilerHead(), Shards: w.fleet, Apply: true, Holder: "the reconciler"}
}

// reconcile makes passes, lets the clusters follow each, and returns the last.
func (w *world) reconcile(passes int) (last reconcile.Report) {
	for range passes {
		last = w.pass().Run(context.Background())
		w.t.Logf("reconcile: %q", last.Lines())
		w.settle()
	}
	return last
}

// announceReconciler lets jobs hand over from now on.
func (w *world) announceReconciler() {
	pass := w.pass()
	pass.AliveFor = 1000 * time.Hour
	pass.Run(context.Background())
}

func (w *world) migrateAll(upTo config.UpTo) {
	w.migrations = []config.Migration{{Addon: config.EveryAddon, Environment: environment, UpTo: upTo}}
}

// row returns what scoper status shows of oak on a shard.
func (w *world) row(shard *hivetest.Shard) status.Row {
	rows := status.Read(context.Background(), w.fleet, w.reconcilerHead().Shards, status.NoRefresh).Rows
	return rows[slices.IndexFunc(rows, func(row status.Row) bool { return row.Addon == "oak" && row.Shard == shard.Name })]
}

func parse(text string) hive.Object {
	var object hive.Object
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		panic(err)
	}
	return object
}

// extraSet delivers resources, which are YAML, to oak's clusters in Sync mode.
func extraSet(name, resources string) hive.Object {
	return parse(`
apiVersion: hive.openshift.io/v1
kind: SelectorSyncSet
metadata: {name: ` + name + `}
spec:
  resourceApplyMode: Sync
  clusterDeploymentSelector: {matchLabels: {oak: "true"}}
  resources: [` + resources + `]`)
}

func settingsOf(level string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: oak}, data: {level: " + level + "}}"
}

var settingsRef = hive.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "oak", Name: "settings"}
