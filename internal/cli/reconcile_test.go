package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

// reconciler is `scoper reconcile --every`. Its kubeconfig has no context, so it contacts no shard.
type reconciler struct {
	t       *testing.T
	log     *bufio.Scanner
	tempDir string
	// stop does what a signal does, and returns the exit status.
	stop func() int
}

func startReconciler(t *testing.T, args ...string) reconciler {
	tempDir := t.TempDir()
	t.Setenv("TMPDIR", tempDir)
	t.Setenv("KUBECONFIG", filepath.Join(tempDir, "absent"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)

	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer writer.Close()
		args := append([]string{"reconcile", "--every=20ms"}, args...)
		status <- Main(ctx, args, writer, writer, func(string) string { return "" })
	}()

	stop := sync.OnceValue(func() int {
		cancel()
		_, _ = io.Copy(io.Discard, reader)

		return <-status
	})
	t.Cleanup(func() { stop() })

	return reconciler{t: t, log: bufio.NewScanner(reader), tempDir: tempDir, stop: stop}
}

// expect requires that the next line of the log holds all the phrases.
func (r reconciler) expect(phrases ...string) {
	r.t.Helper()

	require.True(r.t, r.log.Scan(), "scoper has ended")
	for _, phrase := range phrases {
		require.Contains(r.t, r.log.Text(), phrase)
	}
}

func (r reconciler) clones() []string {
	clones, err := filepath.Glob(filepath.Join(r.tempDir, "scoper-clone-*"))
	require.NoError(r.t, err)

	return clones
}

func fleetWithShard(t *testing.T, shard string) repotest.Files {
	settings := "environments: {stage: {shards: [{name: " + shard + "}]}}\n"

	return repotest.Fleet(t, 1, "stage").With(repotest.Files{".scoper.yaml": settings})
}

func TestTheReconcilerOutlastsAnInvalidCommitAndEndsOnASignal(t *testing.T) {
	origin := repotest.New(t)
	valid := fleetWithShard(t, "a")
	first := origin.Commit(valid)[0]

	r := startReconciler(t, "--repository", origin.Dir)
	r.expect("at commit " + first)
	r.expect("stage/a", "no context")

	invalid := origin.Commit(valid.With(repotest.Files{".scoper.yaml": "environment: {}\n"}))[0]
	r.expect("all work waits", invalid[:12], ".scoper.yaml")

	mended := origin.Commit(fleetWithShard(t, "b"))[0]
	r.expect("at commit " + mended)
	r.expect("stage/b", "no context")
	require.Len(t, r.clones(), 1)

	assert.Equal(t, exitDone, r.stop())
	assert.Empty(t, r.clones())
}

func TestTheReconcilerNeverFollowsTheBranchThatSomebodyIsOn(t *testing.T) {
	origin := repotest.New(t)
	commits := origin.Commit(fleetWithShard(t, "a"), fleetWithShard(t, "b"))
	origin.Git("", "branch", "topic", commits[0])
	origin.Git("", "symbolic-ref", "HEAD", "refs/heads/topic")

	clone := repotest.New(t)
	relative, err := filepath.Rel(clone.Dir, origin.Dir)
	require.NoError(t, err)
	clone.Git("", "remote", "add", "origin", relative)

	for _, args := range [][]string{
		{"--repository", origin.Dir},
		{"--repository", "file://" + origin.Dir},
		{"-C", origin.Dir},
		{"-C", origin.Dir, "--repository", "."},
		{"-C", clone.Dir},
	} {
		r := startReconciler(t, args...)
		r.expect("at commit " + commits[1])
		r.stop()
	}

	startReconciler(t, "--repository", origin.Dir, "--branch", "topic").expect("at commit " + commits[0])
}

// Choosing the source contacts nobody.
func TestTheReconcilersTokenIsNotSentOverPlainHTTP(t *testing.T) {
	variables := map[string]string{gitTokenVariable: "glpat-of-the-reconciler"}
	a := &app{dir: t.TempDir(), getenv: func(name string) string { return variables[name] }}
	errorFor := func(url string) error {
		_, err := a.sourceToFollow(t.Context(), reconcileOptions{repository: url})

		return err
	}

	for _, url := range []string{"http://git.example/a.git", "HTTP://git.example/a.git", "http://localhost.example/a.git"} {
		assert.ErrorContains(t, errorFor(url), "not sent over plain HTTP", url)
	}
	for _, url := range []string{"https://git.example/a.git", "http://127.0.0.1:8080/a.git", "git@git.example:a.git"} {
		assert.NoError(t, errorFor(url), url)
	}

	clear(variables)
	assert.NoError(t, errorFor("http://git.example/a.git"))
}
