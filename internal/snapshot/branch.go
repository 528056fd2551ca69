package snapshot

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// remote returns origin, else the first remote, else "".
func (r *Repository) remote(ctx context.Context) string {
	out, _ := r.git(ctx, "remote")
	if names := strings.Fields(out); len(names) > 0 && !slices.Contains(names, "origin") {
		return names[0]
	} else if len(names) > 0 {
		return "origin"
	}
	return ""
}

// Branch names a branch on the remote, where there is one, for Resolve.
func (r *Repository) Branch(ctx context.Context, name string) string {
	if remote := r.remote(ctx); remote != "" {
		return remote + "/" + name
	}
	return name
}

var usualBranches = []string{"main", "master", "trunk"}

// DefaultBranch names the default branch for Resolve, or returns "". It prefers
// the remote-tracking ref, because a local branch is often behind.
func (r *Repository) DefaultBranch(ctx context.Context) string {
	remote := r.remote(ctx)
	tracking := "refs/remotes/" + remote + "/"
	patterns := []string{tracking + "HEAD"}
	for _, name := range usualBranches {
		patterns = append(patterns, tracking+name, "refs/heads/"+name)
	}
	out, _ := r.git(ctx, append([]string{"for-each-ref", "--format=%(refname) %(symref)"}, patterns...)...)
	refs := strings.Fields(out)
	stated := ""
	if at := slices.Index(refs, tracking+"HEAD"); at >= 0 && at+1 < len(refs) {
		stated = strings.TrimPrefix(refs[at+1], tracking)
	}
	if name := r.choose(ctx, stated, refs, tracking); name != "" {
		return remote + "/" + name
	}
	if name := r.choose(ctx, "", refs, "refs/heads/"); name != "" || remote == "" {
		return name
	}
	// A clone of one other branch has to ask.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	out, _ = r.git(ctx, slices.Concat([]string{"ls-remote", "--symref", remote, "HEAD"}, usualBranches)...)
	if refs = strings.Fields(out); len(refs) > 1 && refs[0] == "ref:" {
		stated = strings.TrimPrefix(refs[1], "refs/heads/")
	}
	if name := cmp.Or(r.choose(ctx, stated, refs, "refs/heads/"), stated); name != "" {
		return remote + "/" + name
	}
	return ""
}

// choose returns the branch that the remote states, else a usual one among the
// refs. A remote that is somebody's checkout states whichever branch they are on,
// and comparing that with itself would hide the whole change.
func (r *Repository) choose(ctx context.Context, stated string, refs []string, prefix string) string {
	if slices.Contains(usualBranches, stated) {
		return stated
	}
	if stated != "" {
		if current, _ := r.git(ctx, "branch", "--show-current"); current != stated {
			return stated
		}
	}
	for _, name := range usualBranches {
		if slices.Contains(refs, prefix+name) {
			return name
		}
	}
	return ""
}
