package snapshot

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

const (
	// branchPrefix starts the ref of a branch in the repository that owns it.
	branchPrefix = "refs/heads/"

	lsRemoteTimeout = time.Minute
)

// usualBranches holds the usual names of a default branch, in order of preference.
var usualBranches = []string{"main", "master", "trunk"}

// trackingPrefix starts the refs under which a clone keeps the branches of a remote.
func trackingPrefix(remote string) string {
	return "refs/remotes/" + remote + "/"
}

// remote returns the remote to use: origin, else the first one, else "".
func (r *Repository) remote(ctx context.Context) string {
	out, _ := r.git(ctx, "remote")
	names := strings.Fields(out)

	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(names, "origin"):
		return "origin"
	default:
		return names[0]
	}
}

// Branch returns the revision to give Resolve for a branch: the branch on the
// remote if there is a remote, and otherwise the local one.
func (r *Repository) Branch(ctx context.Context, name string) string {
	if remote := r.remote(ctx); remote != "" {
		return remote + "/" + name
	}
	return name
}

// DefaultBranch returns the revision to give Resolve for the default branch, or
// "". It prefers the remote-tracking ref, because a local branch is often behind.
func (r *Repository) DefaultBranch(ctx context.Context) string {
	remote := r.remote(ctx)
	tracking := trackingPrefix(remote)
	refs, remoteHead := r.knownCandidates(ctx, tracking)

	if r.trustRemoteHead(ctx, remoteHead) {
		return remote + "/" + remoteHead
	}
	if name := firstUsualBranch(refs, tracking); name != "" {
		return remote + "/" + name
	}
	if name := firstUsualBranch(refs, branchPrefix); name != "" {
		return name
	}
	if remote == "" {
		return ""
	}

	// A clone of one other branch knows none of these, and has to ask.
	if name := r.askDefaultBranch(ctx, remote, remoteHead); name != "" {
		return remote + "/" + name
	}
	return ""
}

// DefaultBranchName is DefaultBranch without the name of the remote.
func (r *Repository) DefaultBranchName(ctx context.Context) string {
	return strings.TrimPrefix(r.DefaultBranch(ctx), r.remote(ctx)+"/")
}

// knownCandidates returns what the clone knows about the default branch: the
// refs of the usual branches that it has, locally or below tracking, and the
// branch that the remote's HEAD points to, or "".
func (r *Repository) knownCandidates(ctx context.Context, tracking string) (refs []string, remoteHead string) {
	args := []string{"for-each-ref", "--format=%(refname) %(symref)", tracking + "HEAD"}
	for _, name := range usualBranches {
		args = append(args, tracking+name, branchPrefix+name)
	}
	out, _ := r.git(ctx, args...)

	// HEAD is a symbolic ref, so the word after it is the ref that it points to.
	words := strings.Fields(out)
	head := slices.Index(words, tracking+"HEAD")
	if head < 0 || head+1 == len(words) {
		return words, ""
	}
	return words, strings.TrimPrefix(words[head+1], tracking)
}

// askDefaultBranch asks the remote for the name of its default branch, and
// returns "" if that stays unknown. remoteHead is the branch that the clone
// remembers as the remote's HEAD, and serves if the remote names none.
func (r *Repository) askDefaultBranch(ctx context.Context, remote, remoteHead string) string {
	ctx, cancel := context.WithTimeout(ctx, lsRemoteTimeout)
	defer cancel()

	args := append([]string{"ls-remote", "--symref", remote, "HEAD"}, usualBranches...)
	out, _ := r.git(ctx, args...)

	// If HEAD points to a branch, the output starts with "ref: refs/heads/<name>".
	words := strings.Fields(out)
	if len(words) > 1 && words[0] == "ref:" {
		remoteHead = strings.TrimPrefix(words[1], branchPrefix)
	}

	if r.trustRemoteHead(ctx, remoteHead) {
		return remoteHead
	}
	return cmp.Or(firstUsualBranch(words, branchPrefix), remoteHead)
}

// trustRemoteHead reports whether the branch that the remote's HEAD points to can
// be taken for the default branch. If the remote is somebody's checkout, its HEAD
// is whichever branch they are on, and comparing that branch with itself would
// hide the whole change. So an unusual name must differ from the current branch.
func (r *Repository) trustRemoteHead(ctx context.Context, branch string) bool {
	if branch == "" {
		return false
	}
	if slices.Contains(usualBranches, branch) {
		return true
	}

	current, _ := r.git(ctx, "branch", "--show-current")
	return current != branch
}

// firstUsualBranch returns the first of usualBranches that is among the refs
// with the given prefix, or "".
func firstUsualBranch(refs []string, prefix string) string {
	for _, name := range usualBranches {
		if slices.Contains(refs, prefix+name) {
			return name
		}
	}
	return ""
}
