package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// These errors say why a question about history has no answer.
var (
	// ErrUnknownRevision is a name that means nothing here or on the remote.
	ErrUnknownRevision = errors.New("no such branch, tag or commit")
	// ErrNoHistory means that commits are missing and could not be fetched.
	ErrNoHistory = errors.New("history is missing")
	// ErrUnrelated means that two commits have no common ancestor.
	ErrUnrelated = errors.New("the two commits share no history")
)

// MergeBase returns the best common ancestor of two commits, deepening a shallow
// clone until the answer is certain. Of several, it takes the one that git does.
func (r *Repository) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, certain, err := r.mergeBaseInClone(ctx, a, b)
	if certain {
		return base, err
	}

	fetchErr := r.deepenUntil(ctx, []string{a, b}, func() bool {
		base, certain, err = r.mergeBaseInClone(ctx, a, b)
		return certain
	})
	if fetchErr != nil {
		return "", tooShallowError(fetchErr)
	}
	return base, err
}

// mergeBaseInClone is MergeBase without fetching. certain is false if more
// history could change the answer, whether that is a commit or ErrUnrelated.
func (r *Repository) mergeBaseInClone(ctx context.Context, a, b string) (base string, certain bool, err error) {
	id, err := r.git(ctx, "merge-base", a, b)

	switch {
	case gitAnsweredNo(err):
		return "", r.hasAllCommits(ctx, a+"..."+b), ErrUnrelated
	case err != nil:
		return id, true, err
	case id == a || id == b:
		return id, true, nil
	default:
		return id, r.hasAllCommits(ctx, a+"..."+b), nil
	}
}

// IsAncestor reports whether descendant is, or descends from, ancestor. It
// fetches what it must, and fails if the answer cannot be known.
func (r *Repository) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	if !r.IsGit {
		return false, fmt.Errorf("%w: %s is not a git repository", ErrNoHistory, r.Root)
	}

	ancestorID, err := r.Resolve(ctx, ancestor)
	if err != nil {
		return false, err
	}
	descendantID, err := r.Resolve(ctx, descendant)
	if err != nil {
		return false, err
	}

	base, err := r.MergeBase(ctx, ancestorID, descendantID)
	if errors.Is(err, ErrUnrelated) {
		return false, nil
	}
	return base == ancestorID, err
}

// FirstParents returns head and its chain of first parents, oldest first. The
// chain starts at base or, if base is "", up to count steps before head. A
// shallow clone is deepened for those steps.
func (r *Repository) FirstParents(ctx context.Context, base, head string, count int) ([]string, error) {
	if base != "" {
		commits, err := r.listFirstParents(ctx, base+".."+head)
		return append([]string{base}, commits...), err
	}

	wanted := count + 1 // head itself is not a step
	var commits []string
	var err error
	listedEnough := func() bool {
		commits, err = r.listFirstParents(ctx, "--max-count="+strconv.Itoa(wanted), head)
		return err != nil || len(commits) == wanted || !r.isShallow()
	}
	if listedEnough() {
		return commits, err
	}

	if fetchErr := r.deepenUntil(ctx, []string{head}, listedEnough); fetchErr != nil {
		return nil, tooShallowError(fetchErr)
	}
	return commits, err
}

// listFirstParents lists, oldest first, the commits that git rev-list finds for
// the arguments when it follows only first parents.
func (r *Repository) listFirstParents(ctx context.Context, selection ...string) ([]string, error) {
	args := []string{"rev-list", "--first-parent", "--reverse"}
	args = append(args, selection...)
	args = append(args, "--")

	out, err := r.git(ctx, args...)
	return strings.Fields(out), err
}

func tooShallowError(fetchErr error) error {
	return fmt.Errorf("%w: the clone is shallow (%w)", ErrNoHistory, fetchErr)
}
