//go:build e2e

package hive_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// repo is a git repository with one addon, in an environment of its own.
type repo struct {
	t *testing.T
	// id is the addon's id. No two tests may use the same, because they share the shards.
	id string
	// folder is the addon's folder below addons/. It starts as the id.
	folder      string
	environment string
	dir         string
	// kubeconfig is the path of the file that gives scoper its access to the shards.
	kubeconfig string

	// metadata has the YAML of each key of addon.yaml. A change to it, to shards or to
	// timeout takes effect with the next commit.
	metadata map[string]string
	// shards is the YAML of the environment's shards in .scoper.yaml.
	shards string
	// timeout is the value of every timeout in .scoper.yaml.
	timeout string

	clusters []*cluster
	// releases counts the calls of release, and numbers the catalog images.
	releases int
}

// newRepo returns a repository with the first release of an addon committed, and not yet
// deployed. Its environment has hive-a in the first wave and hive-b in the second.
func newRepo(t *testing.T, id string) *repo {
	r := &repo{
		t:           t,
		id:          id,
		folder:      id,
		environment: "for-" + id,
		dir:         t.TempDir(),
		kubeconfig:  filepath.Join(t.TempDir(), "kubeconfig"),
		shards:      "[{name: hive-a}, {name: hive-b, wave: 2}]",
		timeout:     waitTimeout.String(),
	}

	namespace := "redhat-" + id
	r.metadata = map[string]string{
		"id":                   id,
		"name":                 "Example",
		"description":          "An example.",
		"icon":                 "aWNvbg==",
		"label":                r.label(),
		"enabled":              "true",
		"addonOwner":           "Team <team@example.com>",
		"quayRepo":             "registry.example/addons/example",
		"testHarness":          "registry.example/addons/harness",
		"installMode":          "OwnNamespace",
		"targetNamespace":      namespace,
		"namespaces":           "[" + namespace + "]",
		"namespaceLabels":      "{}",
		"namespaceAnnotations": "{}",
		"commonLabels":         "{team: example}",
		"ocmQuotaName":         "addon-example",
		"ocmQuotaCost":         "1",
		"operatorName":         "example-operator",
		"defaultChannel":       "alpha",
		"metricsFederation": "{portName: https, namespace: " + namespace +
			", matchNames: [up], matchLabels: {app: prometheus}}",
	}

	r.connect(hiveA.as(hiveA.pipeline.token), hiveB.as(hiveB.pipeline.token))
	r.git("init", "--quiet", "--initial-branch=main")
	r.release()
	return r
}

// deployed returns a repository whose addon is deployed to one cluster of hive-a. The
// test fails if that cluster has lost any of the addon's resources by the end.
func deployed(t *testing.T, id string) (*repo, *cluster) {
	r := newRepo(t, id)
	c := r.addCluster(hiveA)

	r.succeeds(r.deploy(hiveA)...)
	c.guard()
	return r, c
}

// label returns the label of the clusters that get the addon.
func (r *repo) label() string { return "api.openshift.com/addon-" + r.id }

// connect writes the kubeconfig with which scoper reaches hive-a and hive-b.
func (r *repo) connect(a, b access) {
	writeKubeconfig(r.kubeconfig, map[string]access{hiveA.name: a, hiveB.name: b}, "")
}

// command prepares a program to run in the repository. Of the tests' own environment it
// gets only PATH.
func (r *repo) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = r.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + filepath.Dir(r.kubeconfig),
		"KUBECONFIG=" + r.kubeconfig,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	return command
}

// git runs a git command that must succeed, and returns its trimmed output.
func (r *repo) git(args ...string) string {
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}

	out, err := r.command("git", slices.Concat(identity, args)...).CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// write writes a file of the working tree, and does not commit it.
func (r *repo) write(name, content string) {
	path := filepath.Join(r.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

// metadataPath returns the path, in the repository, of a file in the folder of addon.yaml.
func (r *repo) metadataPath(name string) string {
	return filepath.Join("addons", r.folder, "metadata", r.environment, name)
}

// commit writes addon.yaml and .scoper.yaml from the fields of r, commits the working
// tree, and returns the commit's id. If metadata is nil, it writes no addon.yaml and
// configures no migration.
func (r *repo) commit() string {
	migrations := ""
	if r.metadata != nil {
		var metadata strings.Builder
		for _, key := range slices.Sorted(maps.Keys(r.metadata)) {
			fmt.Fprintf(&metadata, "%s: %s\n", key, r.metadata[key])
		}
		r.write(r.metadataPath("addon.yaml"), metadata.String())

		migrations = fmt.Sprintf("{addon: %s, environment: %s}", r.folder, r.environment)
	}

	const config = `environments:
  %[1]s:
    shards: %[2]s
    metrics: {url: %[3]q}
    timeouts: {deploy: %[4]s, preflight: %[4]s, upsert: %[4]s, release: %[4]s, ` +
		`adopt: %[4]s, verify: %[4]s, finalize: %[4]s, rollback: %[4]s}
migrations: [%[5]s]
`
	r.write(".scoper.yaml", fmt.Sprintf(config, r.environment, r.shards, prometheus, r.timeout, migrations))

	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", "Change the addon")
	return r.git("rev-parse", "HEAD")
}

// release commits a new catalog image, and returns it.
func (r *repo) release() string {
	r.releases++
	image := fmt.Sprintf("registry.example/addons/index:v%d", r.releases)

	r.metadata["indexImage"] = image
	r.commit()
	return image
}

// extraSet returns the YAML of a set for the addon's extraResources. It delivers one
// resource to the addon's clusters, in Sync mode.
func (r *repo) extraSet(name, resource string) string {
	const set = "{apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: %s}, " +
		"spec: {resourceApplyMode: Sync,\n" +
		`  clusterDeploymentSelector: {matchLabels: {%s: "true"} }, resources: [%s] } }`
	return fmt.Sprintf(set, name, r.label(), resource)
}

// recordName returns the name of the addon's AddonRollout.
func (r *repo) recordName() string { return r.id + "." + r.environment }

// record returns the addon's AddonRollout on a shard, or nil if there is none.
func (r *repo) record(s *shard) *object {
	return s.get("AddonRollout", "scoper", r.recordName())
}

// phase returns the phase of the migration that the addon's record on a shard gives.
func (r *repo) phase(s *shard) string {
	return text(r.record(s), "status", "phase")
}

// backup returns the Secret in which a migration keeps the legacy set, or nil if there is none.
func (r *repo) backup(s *shard) *object {
	return s.get("Secret", "scoper", r.recordName()+".backup")
}

// legacySet returns the set that delivers the addon's OLM resources, or nil if there is none.
func (r *repo) legacySet(s *shard) *object {
	return s.get("SelectorSyncSet", "", "addon-"+r.id)
}

// addonSet returns the set that delivers the Addon, or nil if there is none.
func (r *repo) addonSet(s *shard) *object {
	return s.get("SelectorSyncSet", "", "addon-"+r.id+".operator")
}
