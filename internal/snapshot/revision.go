package snapshot

import (
	"context"
	"fmt"
	"strings"
)

// These are the lengths of object ids, in hexadecimal digits.
const (
	minShortIDLength = 7
	sha1IDLength     = 40
	sha256IDLength   = 64
)

// CheckedOut returns the commit that was checked out at Open, or "" if there is none.
func (r *Repository) CheckedOut() (string, error) {
	if !r.IsGit {
		return "", nil
	}
	return r.headAtOpen()
}

// Resolve returns the full id of the commit that a revision names. A branch or
// commit that the clone lacks is fetched.
func (r *Repository) Resolve(ctx context.Context, revision string) (string, error) {
	if revision == "HEAD" {
		if id, _ := r.CheckedOut(); id != "" {
			return id, nil
		}
	}

	if id, err := r.lookUp(ctx, revision); id != "" || err != nil {
		return id, err
	}
	return r.resolveByFetching(ctx, revision)
}

// lookUp returns the commit that a revision names in this clone, or "". It does not fetch.
func (r *Repository) lookUp(ctx context.Context, revision string) (string, error) {
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if gitAnsweredNo(err) {
		return "", nil
	}
	return id, err
}

// resolveByFetching is Resolve for a revision that the clone does not know by that name.
func (r *Repository) resolveByFetching(ctx context.Context, revision string) (string, error) {
	// A fetch fails whenever a candidate is a wrong guess, so its error matters
	// only if nothing is found in the end.
	var fetchErr error
	for _, candidate := range r.fetchCandidates(ctx, revision) {
		if id, err := r.lookUp(ctx, candidate.localName); id != "" || err != nil {
			return id, err
		}
		fetchErr = r.fetchRef(ctx, candidate.refspec)
		if id, err := r.lookUp(ctx, candidate.localName); id != "" || err != nil {
			return id, err
		}
	}

	if r.isShallow() && mayBeInOlderHistory(revision) {
		var id string
		var err error
		fetchErr = r.deepenUntil(ctx, nil, func() bool {
			id, err = r.lookUp(ctx, revision)
			return id != "" || err != nil
		})
		if id != "" || err != nil {
			return id, err
		}
	}

	return "", r.unresolvedError(revision, fetchErr)
}

// mayBeInOlderHistory reports whether more history could hold a revision that
// cannot be fetched by name. A server may refuse a full id, and neither a short
// id nor HEAD~30 is a ref.
func mayBeInOlderHistory(revision string) bool {
	isRelative := strings.ContainsAny(revision, "~^")
	mayBeID := len(revision) >= minShortIDLength && isHex(revision)
	return isRelative || mayBeID
}

// unresolvedError returns the error for a revision that was not found, given the
// error of the last fetch, if any. It wraps ErrNoHistory if the revision may well
// exist: it is a full id, or a shallow clone was unable to fetch.
func (r *Repository) unresolvedError(revision string, fetchErr error) error {
	unableToFetch := fetchErr != nil && !strings.Contains(fetchErr.Error(), "couldn't find remote ref")
	mayExist := isObjectID(revision) || (unableToFetch && r.isShallow())
	if !mayExist {
		return fmt.Errorf("%q: %w", revision, ErrUnknownRevision)
	}

	cause := fetchErr
	if cause == nil {
		cause = ErrUnknownRevision
	}
	return fmt.Errorf("%w: the clone lacks %s (%w)", ErrNoHistory, revision, cause)
}

// fetchCandidate is one guess at what a revision is on the remote.
type fetchCandidate struct {
	refspec   string // what to fetch
	localName string // its name in the clone once it is fetched
}

// fetchCandidates lists what a revision may be on the remote: a commit, or else
// a branch or a tag.
func (r *Repository) fetchCandidates(ctx context.Context, revision string) []fetchCandidate {
	if isObjectID(revision) {
		return []fetchCandidate{{refspec: revision, localName: revision}}
	}

	remote := r.remote(ctx)
	_, err := r.git(ctx, "check-ref-format", branchPrefix+revision)
	isRefName := err == nil
	if !isRefName || remote == "" {
		return nil
	}

	name := revision
	for _, prefix := range []string{"refs/remotes/", branchPrefix, "refs/tags/", remote + "/"} {
		name = strings.TrimPrefix(name, prefix)
	}

	trackingRef := trackingPrefix(remote) + name
	tagRef := "refs/tags/" + name
	return []fetchCandidate{
		{refspec: "+" + branchPrefix + name + ":" + trackingRef, localName: trackingRef},
		{refspec: tagRef + ":" + tagRef, localName: tagRef},
	}
}

// isObjectID reports whether text is a full object id.
func isObjectID(text string) bool {
	hasFullLength := len(text) == sha1IDLength || len(text) == sha256IDLength
	return hasFullLength && isHex(text)
}

func isHex(text string) bool {
	return strings.Trim(text, "0123456789abcdef") == ""
}
