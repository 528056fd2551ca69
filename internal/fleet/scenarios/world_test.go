package scenarios

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/yamlfile"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

const (
	environment = "stage"
	tickEvery   = 2 * time.Second
	settleTime  = 4*tickEvery + time.Second
	// timeout is that of every job, beside any soak.
	timeout = 40 * time.Second
	soak    = 20 * time.Second
)

// testingT is a test, or a case of a property.
type testingT interface {
	require.TestingT
	Helper()
	Logf(format string, args ...any)
	Cleanup(func())
}

// world is a repository and a fleet: the shard a in the first wave, and b in the second.
type world struct {
	t     testingT
	fleet *hivetest.Fleet
	a, b  *hivetest.Shard

	// settings and migrations are the configuration, which takes effect at once.
	settings   config.Environment
	migrations []config.Migration

	mu sync.Mutex
	// commits is the default branch, oldest first. Each has its addons by id.
	commits []map[string]render.Spec
	// comments has the body of each comment on a merge request, by its commit.
	comments   map[string][]string
	commentErr error
}

// scenario runs a test in a world that has the addon oak in git, and no cluster yet.
func scenario(t *testing.T, test func(t *testing.T, w *world)) {
	synctest.Test(t, func(t *testing.T) { test(t, newWorld(t)) })
}

func newWorld(t testingT) *world {
	w := &world{t: t, fleet: new(hivetest.Fleet), comments: map[string][]string{}}
	w.a = w.fleet.AddShard("a")
	w.b = w.fleet.AddShard("b")
	w.settings.Shards = []config.Shard{{Name: "a"}, {Name: "b", Wave: 2}}

	w.commits = []map[string]render.Spec{{}}
	w.addAddon("oak")

	w.inBackground(func(ctx context.Context) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(tickEvery):
				w.fleet.Tick()
			}
		}
	})
	return w
}

// inBackground runs work until stop is called, or the test ends.
func (w *world) inBackground(work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })

	stop = func() {
		cancel()
		running.Wait()
	}
	w.t.Cleanup(stop)
	return stop
}

// settle lets every controller do what is due.
func (w *world) settle() { time.Sleep(settleTime) }

func (w *world) set(flag *bool, value bool) {
	w.fleet.Do(func() { *flag = value })
}

func (w *world) withHealthGates() *config.Health {
	w.settings.Health = &config.Health{Soak: config.Duration(soak.String()), AutoRollback: true}
	return w.settings.Health
}

// The repository.

func commitID(index int) string { return fmt.Sprintf("%04d%036d", index, 0) }

func (w *world) head() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return commitID(len(w.commits) - 1)
}

// addonsAt returns nil for a commit that the repository lacks.
func (w *world) addonsAt(commit string) map[string]render.Spec {
	w.mu.Lock()
	defer w.mu.Unlock()

	for i, addons := range w.commits {
		if commitID(i) == commit {
			return addons
		}
	}
	return nil
}

func (w *world) commit(change func(addons map[string]render.Spec)) string {
	addons := maps.Clone(w.addonsAt(w.head()))
	change(addons)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.commits = append(w.commits, addons)
	return commitID(len(w.commits) - 1)
}

func (w *world) addAddon(id string) {
	w.commit(func(addons map[string]render.Spec) {
		addons[id] = render.Spec{
			Install: render.Install{
				ID:              id,
				Name:            id,
				Label:           id,
				InstallMode:     "OwnNamespace",
				TargetNamespace: id,
				Namespaces:      []string{id},
				OperatorName:    id + "-operator",
				DefaultChannel:  "stable",
			},
			Release: render.Release{IndexImage: imageOf(id, 0)},
		}
	})
}

func imageOf(id string, minor int) string { return fmt.Sprintf("example.test/%s:v1.%d.0", id, minor) }

// edit commits a change to an addon. The change must replace a list or a map, and not alter it.
func (w *world) edit(id string, change func(*render.Spec)) string {
	return w.commit(func(addons map[string]render.Spec) {
		spec := addons[id]
		change(&spec)
		addons[id] = spec
	})
}

// release commits a higher version of an addon, and returns its image.
func (w *world) release(id string) string {
	w.mu.Lock()
	image := imageOf(id, len(w.commits))
	w.mu.Unlock()

	w.edit(id, func(spec *render.Spec) { spec.IndexImage = image })
	return image
}

func (w *world) badRelease(id string) string {
	image := w.release(id)
	w.fleet.Break(image)
	return image
}

func (w *world) setNamespaces(id string, extra ...string) {
	w.edit(id, func(spec *render.Spec) { spec.Namespaces = append([]string{id}, extra...) })
}

// setExtras gives an addon these extra resources, and no others.
func (w *world) setExtras(id string, objects ...hive.Object) {
	w.edit(id, func(spec *render.Spec) {
		spec.Extras = nil
		for _, object := range objects {
			spec.Extras = append(spec.Extras, yamlfile.Object(object.Object))
		}
	})
}

func releaseOf(spec render.Spec) deploy.Release {
	_, version, _ := strings.Cut(spec.IndexImage, ":v")
	return deploy.Release{Render: spec.Objects(), Version: version}
}

func (w *world) repositoryAt(commit string) deploy.Repository {
	return deploy.Repository{
		IsAncestor: func(_ context.Context, ancestor, descendant string) (bool, error) {
			if w.addonsAt(ancestor) == nil || w.addonsAt(descendant) == nil {
				return false, errors.New("no such commit")
			}
			return ancestor <= descendant, nil
		},
		Renders: func() (map[string][]hive.Object, error) {
			renders := map[string][]hive.Object{}
			for id, spec := range w.addonsAt(commit) {
				renders[id] = spec.Objects()
			}
			return renders, nil
		},
		Changes: func(context.Context, string, string, string) ([]string, error) { return nil, nil },
		Comment: func(_ context.Context, commit, _, body string) error {
			w.mu.Lock()
			defer w.mu.Unlock()

			if w.commentErr == nil {
				w.comments[commit] = append(w.comments[commit], body)
			}
			return w.commentErr
		},
	}
}

// What the shards and the clusters have.

// cluster adds one that is labelled for every addon of head, and lets it start.
func (w *world) cluster(shard *hivetest.Shard, name string) *hivetest.Cluster {
	cluster := shard.AddCluster(name, slices.Collect(maps.Keys(w.addonsAt(w.head())))...)
	w.fleet.Tick()
	return cluster
}

func (w *world) get(store *hivetest.Store, ref hive.Ref) (object *hive.Object) {
	w.fleet.Do(func() { object = store.Get(ref) })
	return object
}

func (w *world) liveSet(shard *hivetest.Shard, name string) *hive.SyncSet {
	object := w.get(&shard.Store, hive.SelectorSyncSetRef(name))
	if object == nil {
		return nil
	}
	return &hive.SyncSet{Unstructured: *object}
}

func recordRef(id string) hive.Ref {
	ref := rollout.Kind()
	ref.Namespace = "scoper"
	ref.Name = id + "." + environment
	return ref
}

// directly reads a shard's store, past any crash, outage or hook.
type directly struct {
	hive.Shard
	w     *world
	store *hivetest.Store
}

func (d directly) Get(_ context.Context, ref hive.Ref) (*hive.Object, error) {
	return d.w.get(d.store, ref), nil
}

func (w *world) status(shard *hivetest.Shard, id string) rollout.Status {
	store := rollout.Store{Shard: directly{w: w, store: &shard.Store}, Namespace: "scoper"}
	record, err := store.Get(context.Background(), id, environment)
	require.NoError(w.t, err)
	return record.Status
}

func (w *world) phase(shard *hivetest.Shard) rollout.Phase { return w.status(shard, "oak").Phase }

// shardImage returns the catalog image in an addon's main set on a shard, or "".
func (w *world) shardImage(shard *hivetest.Shard, id string) string {
	for _, name := range []string{hive.LegacySetName(id), hive.AddonSetName(id)} {
		if set := w.liveSet(shard, name); set != nil {
			text, _ := set.MarshalJSON()
			_, rest, _ := strings.Cut(string(text), "example.test/"+id+":")
			tag, _, _ := strings.Cut(rest, `"`)
			return "example.test/" + id + ":" + tag
		}
	}
	return ""
}

// deliveredNamespaces returns those of an addon's main set on a shard.
func (w *world) deliveredNamespaces(shard *hivetest.Shard, id string) []string {
	for _, name := range []string{hive.LegacySetName(id), hive.AddonSetName(id)} {
		if set := w.liveSet(shard, name); set != nil {
			return addonform.Namespaces(*set)
		}
	}
	return nil
}

func (w *world) deleted(cluster *hivetest.Cluster) (refs []hive.Ref) {
	w.fleet.Do(func() { refs = slices.Clone(cluster.Deleted) })
	return refs
}

// isOperators reports whether an object is an Addon or an AddonInstance.
func isOperators(ref hive.Ref) bool { return strings.HasPrefix(ref.Kind, "Addon") }

// guard fails the test if the cluster has lost anything by its end, but what is addon-operator's.
func (w *world) guard(cluster *hivetest.Cluster) *hivetest.Cluster {
	w.t.Cleanup(func() {
		w.set(&cluster.IsAsleep, false)
		w.settle()

		lost := slices.DeleteFunc(w.deleted(cluster), isOperators)
		require.Empty(w.t, lost, "what %s has lost", cluster.Name)
	})
	return cluster
}

// watchRequests returns a function that gives the requests since its last call.
func (w *world) watchRequests() func() []hivetest.Request {
	var mu sync.Mutex
	var seen []hivetest.Request

	w.onRequest(func(request hivetest.Request) error {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, request)
		return nil
	})

	return func() []hivetest.Request {
		mu.Lock()
		defer mu.Unlock()
		taken := seen
		seen = nil
		return taken
	}
}

func (w *world) onRequest(hook func(hivetest.Request) error) {
	w.fleet.Do(func() { w.fleet.BeforeRequest = hook })
}

func writesAmong(requests []hivetest.Request) []hivetest.Request {
	return slices.DeleteFunc(requests, func(request hivetest.Request) bool { return !request.Stores() })
}
