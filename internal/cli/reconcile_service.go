package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"scoper/internal/finding"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/output/fleetview"
	"scoper/internal/snapshot/mirror"
)

// gitTokenVariable holds the token with which the reconciler fetches the repository.
const gitTokenVariable = "SCOPER_GIT_TOKEN"

// serveTimeout limits each request to the reconciler.
const serveTimeout = time.Minute

// reconcileForever runs until a signal ends it, which is no failure.
func (a *app) reconcileForever(ctx context.Context, o reconcileOptions) error {
	dir, err := os.MkdirTemp("", "scoper-clone-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	clone, err := a.createClone(ctx, dir, o)
	if err != nil {
		return err
	}

	follower := &follower{parent: a, clone: clone, dir: dir, environments: o.environments}
	defer follower.close()

	service := &reconcile.Service{
		LoadHead:  func(passCtx context.Context) (reconcile.Head, error) { return follower.load(passCtx, ctx) },
		NewShards: func() rollout.Shards { return new(rollout.Kubeconfig) },
		Apply:     o.apply,
		Holder:    a.reconcilerName(),
		Every:     o.every,
		Log:       a.logLine,
	}

	if o.listen != "" {
		listener, err := net.Listen("tcp", o.listen)
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}

		server := &http.Server{
			Handler:      service.Handler(fleetview.HTML),
			ReadTimeout:  serveTimeout,
			WriteTimeout: serveTimeout,
		}
		defer server.Close()
		go server.Serve(listener) //nolint:errcheck // it ends when it is closed, and probes show any other end

		a.logLine("serving at http://" + listener.Addr().String())
	}

	service.Run(ctx)

	return nil
}

func (a *app) logLine(line string) {
	fmt.Fprintln(a.stdout, time.Now().UTC().Format(time.RFC3339), finding.Printable(line))
}

func (a *app) createClone(ctx context.Context, dir string, o reconcileOptions) (*mirror.Mirror, error) {
	source := mirror.Source{
		URL:    o.repository,
		Branch: cmp.Or(o.branch, a.job.DefaultBranch),
		Token:  strings.TrimSpace(a.getenv(gitTokenVariable)),
	}

	if source.URL == "" {
		if err := a.openRepository(ctx); err != nil {
			return nil, err
		}
		if !a.repository.IsGit {
			return nil, errors.New("--every needs --repository, or a git checkout to start in")
		}

		source.URL = cmp.Or(a.repository.RemoteURL(ctx), a.repository.Root)
		if source.Branch == "" {
			source.Branch = a.repository.DefaultBranchName(ctx)
		}
	}

	return mirror.Create(dir, source)
}

// follower loads each new tip of the clone's branch.
type follower struct {
	parent       *app
	clone        *mirror.Mirror
	dir          string
	environments []string

	// loaded has read head, and is nil if the last tip did not load.
	loaded *app
	head   reconcile.Head
}

// load fetches within a pass. What it then reads is kept for as long as ctx.
func (f *follower) load(passCtx, ctx context.Context) (reconcile.Head, error) {
	branch, commit, err := f.clone.Update(passCtx)
	if err != nil {
		return reconcile.Head{}, err
	}
	if f.loaded != nil && f.head.Commit == commit {
		return f.head, nil
	}

	// Opening the clone anew frees all that was read of earlier commits.
	f.close()
	f.loaded = f.parent.inClone(f.dir, branch)

	f.head, err = f.loaded.loadReconcileHead(ctx, commit, f.environments)
	if err != nil {
		f.close()

		return reconcile.Head{}, fmt.Errorf("commit %.12s: %w", commit, err)
	}

	return f.head, nil
}

func (f *follower) close() {
	if f.loaded != nil && f.loaded.repository != nil {
		f.loaded.repository.Close()
	}
	f.loaded = nil
}

// inClone returns the invocation as if it had started in a clone of that default branch.
func (a *app) inClone(dir, branch string) *app {
	inClone := *a
	inClone.dir = dir
	inClone.repository = nil
	inClone.getenv = func(name string) string {
		if name == "CI_DEFAULT_BRANCH" {
			return branch
		}

		return a.getenv(name)
	}

	return &inClone
}
