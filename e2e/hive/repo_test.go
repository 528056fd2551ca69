//go:build e2e

package hive_test

import (
	"errors"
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
	t                       *testing.T
	id, folder, environment string
	dir, kubeconfig         string
	// metadata is addon.yaml, and shards and timeout are parts of .scoper.yaml.
	metadata        map[string]string
	shards, timeout string
	clusters        []*cluster
	releases        int
}

var (
	allSteps = []string{"0-preflight", "1-upsert", "2-release", "3-adopt", "4-verify", "finalize"}
	phases   = allSteps[:5]
)

func newRepo(t *testing.T, id string) *repo {
	r := &repo{
		t: t, id: id, folder: id, environment: "for-" + id, dir: t.TempDir(), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"),
		shards: "[{name: hive-a}, {name: hive-b, wave: 2}]", timeout: patience.String(),
	}
	r.metadata = map[string]string{
		"id": id, "name": "Example", "description": "An example.", "icon": "aWNvbg==", "label": r.label(), "enabled": "true",
		"addonOwner": "Team <team@example.com>", "quayRepo": "registry.example/addons/example", "testHarness": "registry.example/addons/harness",
		"installMode": "OwnNamespace", "targetNamespace": "redhat-" + id, "namespaces": "[redhat-" + id + "]",
		"namespaceLabels": "{}", "namespaceAnnotations": "{}", "commonLabels": "{team: example}",
		"ocmQuotaName": "addon-example", "ocmQuotaCost": "1", "operatorName": "example-operator", "defaultChannel": "alpha",
		"metricsFederation": "{portName: https, namespace: redhat-" + id + ", matchNames: [up], matchLabels: {app: prometheus}}",
	}
	r.connect(hiveA.as(hiveA.pipeline.token), hiveB.as(hiveB.pipeline.token))
	r.git("init", "--quiet", "--initial-branch=main")
	r.release()
	return r
}

// deployed returns a repository whose addon is on one guarded cluster of hive-a.
func deployed(t *testing.T, id string) (*repo, *cluster) {
	r := newRepo(t, id)
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	c.guard()
	return r, c
}

func (r *repo) label() string { return "api.openshift.com/addon-" + r.id }

func (r *repo) connect(a, b access) {
	writeKubeconfig(r.kubeconfig, map[string]access{hiveA.name: a, hiveB.name: b}, "")
}

func (r *repo) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = r.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(r.kubeconfig), "KUBECONFIG=" + r.kubeconfig, "GIT_CONFIG_NOSYSTEM=1"}
	return command
}

func (r *repo) git(args ...string) string {
	out, err := r.command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func (r *repo) write(name, content string) {
	path := filepath.Join(r.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

func (r *repo) beside(name string) string {
	return filepath.Join("addons", r.folder, "metadata", r.environment, name)
}

// commit writes the metadata, unless that is nil, and the configuration.
func (r *repo) commit() string {
	var metadata strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r.metadata)) {
		fmt.Fprintf(&metadata, "%s: %s\n", key, r.metadata[key])
	}
	migrations := ""
	if r.metadata != nil {
		r.write(r.beside("addon.yaml"), metadata.String())
		migrations = fmt.Sprintf("{addon: %s, environment: %s}", r.folder, r.environment)
	}
	r.write(".scoper.yaml", fmt.Sprintf(`environments:
  %s:
    shards: %s
    metrics: {url: %q}
    timeouts: {deploy: %[4]s, preflight: %[4]s, upsert: %[4]s, release: %[4]s, adopt: %[4]s, verify: %[4]s, finalize: %[4]s, rollback: %[4]s}
migrations: [%s]
`, r.environment, r.shards, prometheus, r.timeout, migrations))
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", "Change the addon")
	return r.git("rev-parse", "HEAD")
}

// release commits a new catalog image, and returns it.
func (r *repo) release() string {
	r.releases++
	r.metadata["indexImage"] = fmt.Sprintf("registry.example/addons/index:v%d", r.releases)
	r.commit()
	return r.metadata["indexImage"]
}

func (r *repo) deploy(s *shard, flags ...string) []string {
	return r.apply(fmt.Sprintf("deploy/%s/%s/%s", r.folder, r.environment, s.name), flags)
}

func (r *repo) step(s *shard, step string, flags ...string) []string {
	return r.apply(fmt.Sprintf("migrate/%s/%s/%s/%s", r.folder, r.environment, s.name, step), flags)
}

func (r *repo) apply(target string, flags []string) []string {
	return append([]string{"run", target, "--out", r.t.TempDir(), "--apply"}, flags...)
}

func (r *repo) confirm() string { return "--confirm=" + r.folder }

func dry(args []string) []string {
	return slices.DeleteFunc(args, func(arg string) bool { return arg == "--apply" })
}

func (r *repo) migrate(s *shard, steps ...string) {
	r.t.Helper()
	for _, step := range steps {
		r.succeeds(r.step(s, step)...)
	}
}

func (r *repo) scoper(args ...string) (out string, code int) {
	command := r.command(binary(), args...)
	output, _ := command.CombinedOutput()
	r.t.Logf("scoper %s\n%s", strings.Join(args, " "), output)
	return string(output), command.ProcessState.ExitCode()
}

func (r *repo) succeeds(args ...string) string {
	r.t.Helper()
	out, code := r.scoper(args...)
	require.Zero(r.t, code)
	return out
}

// stops runs a job that must fail for a reason.
func (r *repo) stops(reason string, args ...string) string {
	r.t.Helper()
	out, code := r.scoper(args...)
	require.Equal(r.t, 1, code)
	require.Contains(r.t, out, reason+":")
	return out
}

// timesOut runs a job that must wait in vain, and end with these words. Its
// timeout is short, so on a busy machine it may at first end for another reason.
func (r *repo) timesOut(args []string, words ...string) (out string) {
	r.t.Helper()
	r.timeout = "1s"
	r.commit()
	r.eventually(fmt.Sprintf("the job ends with %q", words), func() bool {
		var code int
		out, code = r.scoper(args...)
		require.Equal(r.t, 1, code)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(out, word) })
	})
	r.timeout = patience.String()
	r.commit()
	return out
}

func (r *repo) eventually(what string, holds func() bool) {
	r.t.Helper()
	require.NoError(r.t, poll(func() error {
		if holds() {
			return nil
		}
		return errors.New("waited in vain until " + what)
	}))
}

func (r *repo) recordName() string { return r.id + "." + r.environment }

func (r *repo) record(s *shard) *object { return s.get("AddonRollout", "scoper", r.recordName()) }
func (r *repo) backup(s *shard) *object { return s.get("Secret", "scoper", r.recordName()+".backup") }
func (r *repo) phase(s *shard) string   { return text(r.record(s), "status", "phase") }
func (r *repo) legacy(s *shard) *object { return s.get("SelectorSyncSet", "", "addon-"+r.id) }
func (r *repo) form(s *shard) *object   { return s.get("SelectorSyncSet", "", "addon-"+r.id+".operator") }

func mode(set *object) string { return text(set, "spec", "resourceApplyMode") }
