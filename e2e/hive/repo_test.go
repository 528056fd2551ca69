//go:build e2e

package hive_test

import (
	"cmp"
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

// onePixelPNG is an icon that passes the checks.
const onePixelPNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="

// workTree is a git repository with one environment of its own. A change to its settings
// takes effect with the next commit.
type workTree struct {
	t           testing.TB
	environment string
	dir         string
	// kubeconfig is the path of the file that gives scoper its access to the shards.
	kubeconfig string
	// tokens has the token with which the repository's jobs reach each shard.
	tokens map[*shard]string
	// variables are set for each program, as "NAME=value".
	variables []string

	// shards is the YAML of the environment's shards in .scoper.yaml.
	shards string
	// timeout is the value of every timeout in .scoper.yaml.
	timeout string
	// settings has the YAML of each further key of the environment, such as health.
	settings map[string]string
	// migrations is the YAML of the list in .scoper.yaml. If it is empty, each addon has an entry.
	migrations string

	addons   []*repo
	clusters []*cluster
}

// repo is a repository, as one of its addons sees it. Most have only one.
type repo struct {
	*workTree
	// id is the addon's id. No two tests may use the same, because they share the shards.
	id string
	// folder is the addon's folder below addons/. It starts as the id.
	folder string
	// metadata has the YAML of each key of addon.yaml. A change to it takes effect with the
	// next commit.
	metadata map[string]string
	// releases counts the calls of release, and numbers the catalog images.
	releases int
}

// newRepo returns a repository with the first release of an addon committed, and not yet
// deployed. Its environment has hive-a in the first wave and hive-b in the second.
func newRepo(t testing.TB, id string) *repo {
	tree := &workTree{
		t:           t,
		environment: "for-" + id,
		dir:         t.TempDir(),
		kubeconfig:  filepath.Join(t.TempDir(), "kubeconfig"),
		tokens:      map[*shard]string{hiveA: hiveA.pipeline.token, hiveB: hiveB.pipeline.token},
		shards:      "[{name: hive-a}, {name: hive-b, wave: 2}]",
		timeout:     waitTimeout.String(),
		settings:    map[string]string{},
	}

	tree.connect(hiveA.as(tree.tokens[hiveA]), hiveB.as(tree.tokens[hiveB]))
	tree.git("init", "--quiet", "--initial-branch=main")
	return tree.addAddon(id)
}

// addAddon commits the first release of another addon, and labels the repository's clusters for it.
func (w *workTree) addAddon(id string) *repo {
	r := &repo{workTree: w, id: id, folder: id}
	w.addons = append(w.addons, r)

	namespace := "redhat-" + id
	r.metadata = map[string]string{
		"id":                   id,
		"name":                 "Example",
		"description":          "An example.",
		"icon":                 onePixelPNG,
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
		"operatorName":         id + "-operator",
		"defaultChannel":       "alpha",
		"metricsFederation": "{portName: https, namespace: " + namespace +
			", matchNames: [up], matchLabels: {app: prometheus}}",
	}

	for _, c := range w.clusters {
		c.patch(fmt.Sprintf(`metadata: {labels: {%s: "true"}}`, r.label()))
	}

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
func (w *workTree) connect(a, b access) {
	writeKubeconfig(w.kubeconfig, map[string]access{hiveA.name: a, hiveB.name: b}, "")
}

// command prepares a program to run in the repository. Of the tests' own environment it
// gets only PATH.
func (w *workTree) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = w.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + filepath.Dir(w.kubeconfig),
		"KUBECONFIG=" + w.kubeconfig,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	command.Env = append(command.Env, w.variables...)
	return command
}

// git runs a git command that must succeed, and returns its trimmed output.
func (w *workTree) git(args ...string) string {
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}

	out, err := w.command("git", slices.Concat(identity, args)...).CombinedOutput()
	require.NoError(w.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// write writes a file of the working tree, and does not commit it.
func (w *workTree) write(name, content string) {
	path := filepath.Join(w.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

// metadataPath returns the path, in the repository, of a file in the folder of addon.yaml.
func (r *repo) metadataPath(name string) string {
	return filepath.Join("addons", r.folder, "metadata", r.environment, name)
}

// commit writes each addon.yaml and .scoper.yaml, commits the working tree, and returns the
// commit's id. An addon whose metadata is nil gets no addon.yaml and no migration.
func (w *workTree) commit() string {
	var entries []string
	for _, r := range w.addons {
		if r.metadata != nil {
			w.write(r.metadataPath("addon.yaml"), yamlLines("", r.metadata))
			entries = append(entries, fmt.Sprintf("{addon: %s, environment: %s}", r.folder, w.environment))
		}
	}
	migrations := cmp.Or(w.migrations, "["+strings.Join(entries, ", ")+"]")

	const config = `migrations: %[5]s
environments:
  %[1]s:
    shards: %[2]s
    metrics: {url: %[3]q}
    timeouts: {deploy: %[4]s, preflight: %[4]s, upsert: %[4]s, release: %[4]s, ` +
		`adopt: %[4]s, verify: %[4]s, finalize: %[4]s, rollback: %[4]s}
`
	w.write(".scoper.yaml",
		fmt.Sprintf(config, w.environment, w.shards, prometheus, w.timeout, migrations)+yamlLines("    ", w.settings))

	w.git("add", "--all")
	w.git("commit", "--quiet", "--allow-empty", "--message", "Change the addon")
	return w.head()
}

// head returns the id of the last commit.
func (w *workTree) head() string { return w.git("rev-parse", "HEAD") }

// yamlLines returns a line for each key of a mapping whose values are YAML.
func yamlLines(indent string, mapping map[string]string) string {
	var lines strings.Builder
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		fmt.Fprintf(&lines, "%s%s: %s\n", indent, key, mapping[key])
	}
	return lines.String()
}

// release commits a new catalog image, and returns it. scoper cannot tell its version.
func (r *repo) release() string {
	r.releases++
	image := fmt.Sprintf("registry.example/addons/index:v%d", r.releases)

	delete(r.metadata, "addonImageSetVersion")
	r.metadata["indexImage"] = image
	r.commit()
	return image
}

// releaseVersion commits an imageset of a version such as 1.2.0 as the addon's release, and
// returns its catalog image. The mock OLM installs that version from it.
func (r *repo) releaseVersion(version string) string {
	name := r.id + ".v" + version
	image := r.imageOf(version)
	r.write(filepath.Join("addons", r.folder, "addonimagesets", r.environment, name+".yaml"),
		fmt.Sprintf("name: %s\nindexImage: %s\nrelatedImages: []\n", name, image))

	delete(r.metadata, "indexImage")
	r.metadata["addonImageSetVersion"] = version
	r.commit()
	return image
}

// imageOf returns the catalog image that releaseVersion gives a version.
func (r *repo) imageOf(version string) string {
	return fmt.Sprintf("registry.example/addons/%s-index:v%s", r.id, version)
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

// mainSet returns the Addon form if the shard has one, and otherwise the legacy set.
func (r *repo) mainSet(s *shard) *object { return cmp.Or(r.addonSet(s), r.legacySet(s)) }
