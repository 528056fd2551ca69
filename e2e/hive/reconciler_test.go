//go:build e2e

package hive_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/stretchr/testify/require"
)

// reconcilerAccount is the service account of deploy/reconciler.yaml.
const reconcilerAccount = "scoper-reconciler"

// reconciler is `scoper reconcile --every`, which follows a repository's default branch from
// outside its checkout. It can be started again after it has ended, by one goroutine at a time.
type reconciler struct {
	repo *repo
	// dir is its working folder, and holds its kubeconfig, its clones and its log.
	dir     string
	process *exec.Cmd
}

// newReconciler returns a reconciler that has yet to start. It has the shipped role, and the
// opt-in one if the repository has cluster access. It ends with the test.
func (r *repo) newReconciler() *reconciler {
	c := &reconciler{repo: r, dir: r.t.TempDir()}

	contexts := map[string]access{}
	for _, s := range []*shard{hiveA, hiveB} {
		user := s.user(reconcilerAccount)
		if r.settings["clusterAccess"] == "true" {
			user = s.userWithClusterAccess(reconcilerAccount)
		}
		contexts[s.name] = s.as(user.token)
	}
	writeKubeconfig(c.path("kubeconfig"), contexts, "")

	r.t.Cleanup(func() {
		c.kill()
		r.t.Logf("the reconciler's log:\n%s", c.log())
	})
	return c
}

func (c *reconciler) path(name string) string { return filepath.Join(c.dir, name) }

func (c *reconciler) start() {
	log := must(os.OpenFile(c.path("log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600))
	defer log.Close()

	c.process = c.repo.command(binary(), "reconcile", "--apply",
		"--every", "1s",
		"--listen", "127.0.0.1:0",
		"--repository", c.repo.dir,
	)
	c.process.Dir = c.dir
	c.process.Env = append(c.process.Env, "KUBECONFIG="+c.path("kubeconfig"), "TMPDIR="+c.dir)
	c.process.Stdout = log
	c.process.Stderr = log
	c.process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}

	check(c.process.Start())
}

// kill ends the reconciler with SIGKILL, if it is running.
func (c *reconciler) kill() {
	if c.process == nil {
		return
	}

	_ = c.process.Process.Kill()
	_ = c.process.Wait()
	c.process = nil
}

// stop ends the reconciler as Kubernetes would, which must be no failure.
func (c *reconciler) stop() {
	check(c.process.Process.Signal(syscall.SIGTERM))
	require.NoError(c.repo.t, c.process.Wait())
	c.process = nil
}

// log returns what the reconciler has printed, in all of its lives.
func (c *reconciler) log() string {
	text, _ := os.ReadFile(c.path("log")) // there is none before the first start
	return string(text)
}

// awaitLog waits until the reconciler has printed a phrase.
func (c *reconciler) awaitLog(phrase string) {
	c.repo.t.Helper()
	c.repo.eventually("the reconciler prints "+phrase, func() bool { return strings.Contains(c.log(), phrase) })
}

var servingLine = regexp.MustCompile(`serving at (http://127\.0\.0\.1:\d+)`)

// request asks the address that the reconciler has printed last.
func (c *reconciler) request(path string) (body string, status int) {
	lines := servingLine.FindAllStringSubmatch(c.log(), -1)
	require.NotEmpty(c.repo.t, lines)
	address := lines[len(lines)-1][1]

	response, err := http.Get(address + path)
	require.NoError(c.repo.t, err)
	defer response.Body.Close()

	return string(must(io.ReadAll(response.Body))), response.StatusCode
}

// get returns the body of a request that must succeed.
func (c *reconciler) get(path string) string {
	c.repo.t.Helper()

	body, status := c.request(path)
	require.Equal(c.repo.t, http.StatusOK, status, body)
	return body
}

func (c *reconciler) isReady() bool {
	_, status := c.request("/readyz")
	return status == http.StatusOK
}

// heartbeat returns the lease with which a reconciler tells jobs that it serves a shard, or nil.
func (r *repo) heartbeat(s *shard) *object {
	return s.get("Lease", "scoper", "reconciler."+r.environment)
}

// awaitHeartbeats waits until a reconciler serves both shards.
func (r *repo) awaitHeartbeats() {
	r.t.Helper()
	r.eventually("the reconciler serves both shards", func() bool {
		return r.heartbeat(hiveA) != nil && r.heartbeat(hiveB) != nil
	})
}

// handover returns the commit that a job has left to the reconciler on a shard, or "".
func (r *repo) handover(s *shard) string { return text(r.record(s), "status", "handover", "commit") }
