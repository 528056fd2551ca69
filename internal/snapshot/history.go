package snapshot

import (
	"context"
	"errors"
	"fmt"
	"slices"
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

// MergeBases returns the best common ancestors of two commits, newest first. There
// are several after a criss-cross merge. It deepens a shallow clone until the answer
// is certain.
func (r *Repository) MergeBases(ctx context.Context, a, b string) ([]string, error) {
	bases, certain, err := r.mergeBasesInClone(ctx, a, b)
	if certain {
		return bases, err
	}

	fetchErr := r.deepenUntil(ctx, []string{a, b}, func() bool {
		bases, certain, err = r.mergeBasesInClone(ctx, a, b)
		return certain
	})
	if fetchErr != nil {
		return nil, tooShallowError(fetchErr)
	}
	return bases, err
}

// mergeBasesInClone is MergeBases without fetching. certain is false if more
// history could change the answer, whether that is commits or ErrUnrelated.
func (r *Repository) mergeBasesInClone(ctx context.Context, a, b string) (bases []string, certain bool, err error) {
	out, err := r.git(ctx, "merge-base", "--all", a, b)
	bases = strings.Fields(out)

	switch {
	case gitAnsweredNo(err):
		return nil, r.hasAllCommits(ctx, a+"..."+b), ErrUnrelated
	case err != nil:
		return nil, true, err
	case out == a || out == b:
		return bases, true, nil
	default:
		return bases, r.hasAllCommits(ctx, a+"..."+b), nil
	}
}

// HasMerges reports whether head has a merge commit that base has not. It deepens a
// shallow clone until the answer is certain.
func (r *Repository) HasMerges(ctx context.Context, base, head string) (bool, error) {
	commits := base + ".." + head

	var merge string
	var err error
	isCertain := func() bool {
		merge, err = r.git(ctx, "rev-list", "--merges", "--max-count=1", commits, "--")
		return err != nil || merge != "" || r.hasAllCommits(ctx, commits)
	}
	if isCertain() {
		return merge != "", err
	}

	if fetchErr := r.deepenUntil(ctx, []string{head}, isCertain); fetchErr != nil {
		return false, tooShallowError(fetchErr)
	}
	return merge != "", err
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

	bases, err := r.MergeBases(ctx, ancestorID, descendantID)
	if errors.Is(err, ErrUnrelated) {
		return false, nil
	}
	return slices.Contains(bases, ancestorID), err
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

// Changes lists the first-parent commits after from, up to to, that touch any of the folders,
// newest first.
func (r *Repository) Changes(ctx context.Context, folders []string, from, to string) ([]string, error) {
	// This also fetches the commits in between.
	isAncestor, err := r.IsAncestor(ctx, from, to)
	if err != nil || !isAncestor {
		return nil, err
	}

	args := []string{"rev-list", "--first-parent", from + ".." + to, "--"}
	for _, folder := range folders {
		args = append(args, ":(literal)"+folder)
	}

	out, err := r.git(ctx, args...)
	return strings.Fields(out), err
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
