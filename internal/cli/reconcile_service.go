package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/cafile"
	"scoper/internal/output/fleetview"
	"scoper/internal/snapshot"
	"scoper/internal/snapshot/mirror"
)

// gitTokenVariable holds the token with which the reconciler fetches the repository.
const gitTokenVariable = "SCOPER_GIT_TOKEN"

// serveTimeout limits each request to the reconciler.
const serveTimeout = time.Minute

// reconcileForever runs until a signal ends it, which is no failure.
func (a *app) reconcileForever(ctx context.Context, o reconcileOptions) error {
	source, err := a.sourceToFollow(ctx, o)
	if err != nil {
		return err
	}

	clone, err := mirror.Create(source)
	if err != nil {
		return err
	}
	defer clone.Close()

	follower := &follower{parent: a, clone: clone, environments: o.environments}
	defer follower.close()

	service := &reconcile.Service{
		LoadHead:  func(passCtx context.Context) (reconcile.Head, error) { return follower.load(passCtx, ctx) },
		NewShards: func() rollout.Shards { return new(rollout.Kubeconfig) },
		Apply:     o.apply,
		Holder:    a.reconcilerName(),
		Every:     o.every,
		Log:       a.newLog(),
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

		service.Log("serving at http://" + listener.Addr().String())
	}

	service.Run(ctx)

	return nil
}

// newLog returns a function that prints a line with its time, and is safe for concurrent use.
func (a *app) newLog() func(line string) {
	logger := log.New(a.stdout, "", 0)

	return func(line string) {
		logger.Println(time.Now().UTC().Format(time.RFC3339), finding.Printable(line))
	}
}

func (a *app) sourceToFollow(ctx context.Context, o reconcileOptions) (mirror.Source, error) {
	authorities, err := cafile.Read(a.getenv)
	if err != nil {
		return mirror.Source{}, err
	}

	source := mirror.Source{
		URL:         absoluteIfFolder(o.repository, a.dir),
		Branch:      cmp.Or(o.branch, a.job.DefaultBranch),
		Token:       strings.TrimSpace(a.getenv(gitTokenVariable)),
		Authorities: authorities,
	}

	if source.URL == "" {
		if err := a.openRepository(ctx); err != nil {
			return mirror.Source{}, err
		}
		if !a.repository.IsGit {
			return mirror.Source{}, errors.New("--every needs --repository, or a git checkout to start in")
		}

		source.URL = absoluteIfFolder(cmp.Or(a.repository.RemoteURL(ctx), a.repository.Root), a.repository.Root)
	}

	isPlainHTTP := strings.HasPrefix(strings.ToLower(source.URL), "http:")
	if source.Token != "" && isPlainHTTP && !config.CarriesToken(source.URL) {
		return mirror.Source{}, errors.New(gitTokenVariable + " is not sent over plain HTTP; give the repository an https address")
	}

	// A server names its default branch, but a checkout names whichever one somebody is on.
	folder := strings.TrimPrefix(source.URL, "file://")
	_, err = os.Stat(filepath.Join(folder, ".git"))
	isCheckout := err == nil
	if source.Branch == "" && isCheckout {
		source.Branch, err = defaultBranchOf(ctx, folder)

		return source, err
	}

	return source, nil
}

// absoluteIfFolder resolves an address that names a folder from dir, and returns any other as it is.
func absoluteIfFolder(address, dir string) string {
	if address == "" || filepath.IsAbs(address) {
		return address
	}

	folder, err := filepath.Abs(filepath.Join(dir, address))
	if err != nil {
		return address
	}
	if _, err := os.Stat(folder); err != nil {
		return address
	}

	return folder
}

func defaultBranchOf(ctx context.Context, checkout string) (string, error) {
	repository, err := snapshot.Open(ctx, checkout)
	if err != nil {
		return "", err
	}
	defer repository.Close()

	branch := repository.DefaultBranchName(ctx)
	if branch == "" {
		return "", fmt.Errorf("the default branch of %s is not known; name it with --branch", checkout)
	}

	return branch, nil
}

// follower loads each new tip of the clone's branch.
type follower struct {
	parent       *app
	clone        *mirror.Mirror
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
	f.loaded = f.parent.inClone(f.clone.Dir(), branch)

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
