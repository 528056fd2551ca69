package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrNoRemote means that a repository has nowhere to fetch from.
var ErrNoRemote = errors.New("the repository has no remote")

// FetchTip returns the commit that a branch has on the remote at this moment, and
// fetches it if the clone lacks it. It neither reads nor moves the clone's own ref
// of the branch, and leaves the history of the checkout as deep as it is.
func (r *Repository) FetchTip(ctx context.Context, branch string) (string, error) {
	if !r.IsGit {
		return "", ErrNoRemote
	}

	// Unlike r.remote, this tells a failure of git from an empty list.
	remotes, err := r.git(ctx, "remote")
	if err != nil {
		return "", err
	}
	if remotes == "" {
		return "", ErrNoRemote
	}

	commit, err := r.askTip(ctx, branch)
	if err != nil {
		return "", err
	}

	return r.Resolve(ctx, commit)
}

// askTip asks the remote which commit a branch has.
func (r *Repository) askTip(ctx context.Context, branch string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lsRemoteTimeout)
	defer cancel()

	wanted := branchPrefix + branch
	out, err := r.git(ctx, "ls-remote", "--heads", r.remote(ctx), wanted)
	if err != nil {
		return "", err
	}

	// git also lists the refs whose names merely end in the wanted one.
	for line := range strings.SplitSeq(out, "\n") {
		commit, ref, _ := strings.Cut(line, "\t")
		if ref == wanted {
			return commit, nil
		}
	}

	return "", fmt.Errorf("the remote has no branch %q", branch)
}
