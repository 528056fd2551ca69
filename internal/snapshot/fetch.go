package snapshot

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"
)

const fetchTimeout = 10 * time.Minute

// shallowBoundary returns the commits whose parents the clone lacks, or nil if
// it has all of its history.
func (r *Repository) shallowBoundary() []string {
	data, _ := os.ReadFile(r.shallowFile)
	if len(data) == 0 {
		return nil
	}
	return strings.Fields(string(data))
}

func (r *Repository) isShallow() bool {
	return r.shallowBoundary() != nil
}

// hasAllCommits reports whether the clone is known to hold every commit of a
// range such as a...b, because the range does not reach the shallow boundary.
func (r *Repository) hasAllCommits(ctx context.Context, commitRange string) bool {
	boundary := r.shallowBoundary()
	if boundary == nil {
		return true
	}

	commits, err := r.git(ctx, "rev-list", commitRange, "--")
	if err != nil {
		return false
	}
	for _, id := range boundary {
		if strings.Contains(commits, id) {
			return false
		}
	}
	return true
}

// deepenUntil fetches more and more history behind the commits, or behind the
// clone's own branches if commits is nil. It calls done after every fetch, even
// a failed one, and returns nil once that reports true.
func (r *Repository) deepenUntil(ctx context.Context, commits []string, done func() bool) error {
	for _, depthFlag := range []string{"--deepen=100", "--deepen=2000", "--unshallow"} {
		err := r.deepen(ctx, depthFlag, commits)
		if done() {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return errors.New("the remote has no more history")
}

// deepen fetches as much history behind the commits as depthFlag says.
func (r *Repository) deepen(ctx context.Context, depthFlag string, commits []string) error {
	err := r.fetch(ctx, append([]string{depthFlag}, commits...)...)
	if err == nil || commits == nil {
		return err
	}

	// A local commit is unknown to the server, and some servers refuse to fetch by
	// id. Deepening every branch works in both cases.
	allBranches := "+" + branchPrefix + "*:" + trackingPrefix(r.remote(ctx)) + "*"
	return r.fetch(ctx, depthFlag, allBranches)
}

// fetchRef fetches one ref or commit. A shallow clone gets it without its history.
func (r *Repository) fetchRef(ctx context.Context, refspec string) error {
	if r.isShallow() {
		return r.fetch(ctx, refspec, "--depth=1")
	}
	return r.fetch(ctx, refspec)
}

// fetch runs git fetch on the remote with more arguments, one fetch at a time.
func (r *Repository) fetch(ctx context.Context, args ...string) error {
	remote := r.remote(ctx)
	if remote == "" {
		return errors.New("there is no remote to fetch from")
	}

	r.fetchMu.Lock()
	defer r.fetchMu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()

	fetchArgs := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", remote}
	_, err := r.git(ctx, append(fetchArgs, args...)...)
	return err
}
