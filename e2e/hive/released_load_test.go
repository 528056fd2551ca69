//go:build e2e

package hive_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// releasedShards holds what the release dc1cb5f left on a shard, in each phase.
const releasedShards = "../../testdata/released/dc1cb5f/shards"

func readReleased(name string) string {
	return string(must(os.ReadFile(filepath.Join(releasedShards, name))))
}

// releasedRepo rebuilds the two commits that the record of a phase names, and
// returns their ids. The repository's next commit connects it to these tests' servers.
func releasedRepo(t *testing.T, phase string) (*repo, []string) {
	r := newRepo(t, "pin-"+strings.ToLower(phase))
	r.git("update-ref", "-d", "HEAD")
	check(os.RemoveAll(filepath.Join(r.dir, "addons")))

	r.environment = "stage"
	r.shards = "[{name: hive-a}, {name: hive-b}]"
	r.write(".scoper.yaml", strings.ReplaceAll(readReleased("scoper.yaml"), "ADDON", r.id))

	first := strings.ReplaceAll(readReleased("addon.yaml"), "ADDON", r.id)
	second := strings.ReplaceAll(first, "index:v1", "index:v2")

	var commits []string
	for _, metadata := range []string{first, second} {
		r.write(r.metadataPath("addon.yaml"), metadata)
		commits = append(commits, r.commitReproducibly())
	}

	r.releases = len(commits)
	r.metadata = map[string]string{}
	for line := range strings.Lines(second) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		r.metadata[key] = value
	}
	return r, commits
}

// commitRemoval rebuilds the third commit, which only the phase Removed names.
func (r *repo) commitRemoval() string {
	check(os.RemoveAll(filepath.Join(r.dir, "addons")))
	r.write("addons/README.md", "No addon is left.\n")
	r.write(".scoper.yaml", "environments: {stage: {shards: [{name: hive-a}]}}\n")
	return r.commitReproducibly()
}

// commitReproducibly commits the working tree, with the same id in every run.
func (r *repo) commitReproducibly() string {
	r.git("add", "--all")

	const date = "1700000000 +0000"
	commit := r.command("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Release")
	commit.Env = append(commit.Env, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	out, err := commit.CombinedOutput()
	require.NoError(r.t, err, "%s", out)

	return r.head()
}

// releasedState is what the release left on a shard for one addon.
type releasedState struct {
	record *object
	backup *object // nil in a phase that has none
	sets   []*object
	others []*object
}

func readReleasedState(phase string) releasedState {
	var state releasedState
	for _, o := range items(parse("%s", readReleased("phases/"+phase+".yaml")), "items") {
		switch o.GetKind() {
		case "AddonRollout":
			state.record = o
		case "Secret":
			state.backup = o
		case "SelectorSyncSet":
			state.sets = append(state.sets, o)
		default:
			state.others = append(state.others, o)
		}
	}
	return state
}

// legacySet returns the release last deployed, or nil if the addon is removed.
func (s releasedState) legacySet() *object {
	if digest := text(s.record, "status", "migration", "backupDigest"); digest != "" {
		return parse("%s", must(base64.StdEncoding.DecodeString(text(s.backup, "data", digest))))
	}

	for _, set := range s.sets {
		if set.GetName() == "addon-"+text(s.record, "spec", "addon") {
			return set.DeepCopy()
		}
	}
	return nil
}

func (s releasedState) catalogImage() string {
	for _, resource := range items(s.legacySet(), "spec", "resources") {
		if resource.GetKind() == "CatalogSource" {
			return text(resource, "spec", "image")
		}
	}
	return ""
}

// hasDeliveredAddon reports whether the cluster has got an Addon, which a rollback leaves there.
func (s releasedState) hasDeliveredAddon() bool {
	isAddonSet := func(set *object) bool { return strings.HasSuffix(set.GetName(), ".operator") }
	return slices.ContainsFunc(s.sets, isAddonSet) || field(s.record, "status", "migration", "addonsToOrphan") != nil
}

// loadReleased puts a state on a shard, and returns a new cluster that has synced it.
func (r *repo) loadReleased(s *shard, state releasedState) *cluster {
	// Two things in a record cannot be kept: a server chooses the UIDs, and no
	// two clusters of these tests can have one name.
	record := string(must(state.record.MarshalJSON()))
	for _, released := range state.sets {
		set := s.createAtGeneration(released)
		record = strings.ReplaceAll(record, string(released.GetUID()), string(set.GetUID()))
	}
	c := r.addCluster(s)
	record = strings.ReplaceAll(record, clusterNamespace+"/"+r.id+"-1", c.String())

	s.create(withoutServerFields(parse("%s", record)))
	if state.backup != nil {
		s.create(withoutServerFields(state.backup))
	}
	for _, other := range state.others {
		s.create(withoutServerFields(other))
	}

	for _, set := range state.sets {
		selectsCluster := !strings.HasSuffix(set.GetName(), "-delete")
		if selectsCluster {
			r.eventually("Hive syncs "+set.GetName(), func() bool { return text(c.entry(set.GetName()), "result") == "Success" })
		}
	}

	// The cluster has kept what the legacy set delivered before it was deleted.
	for _, resource := range items(state.legacySet(), "spec", "resources") {
		r.eventually("the cluster has its "+resource.GetKind(), func() bool {
			return c.get(referenceTo(resource)) != nil || c.create(resource) == nil
		})
	}
	return c
}

// createAtGeneration creates a SelectorSyncSet with the generation that it had,
// which its record names. Only a change of the spec raises a generation, so the
// set first goes through selectors that match no cluster.
func (s *shard) createAtGeneration(released *object) *object {
	var live *object
	for generation := int64(1); generation <= released.GetGeneration(); generation++ {
		next := withoutServerFields(released)
		if generation < released.GetGeneration() {
			nobody := map[string]string{"nobody": fmt.Sprint(generation)}
			check(unstructured.SetNestedStringMap(next.Object, nobody, "spec", "clusterDeploymentSelector", "matchLabels"))
		}

		if live == nil {
			live = s.create(next)
			continue
		}
		next.SetResourceVersion(live.GetResourceVersion())
		live = must(s.resource("SelectorSyncSet", "").Update(background, next, metav1.UpdateOptions{}))
	}
	return live
}

func withoutServerFields(o *object) *object {
	bare := o.DeepCopy()
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp"} {
		unstructured.RemoveNestedField(bare.Object, "metadata", name)
	}
	return bare
}
