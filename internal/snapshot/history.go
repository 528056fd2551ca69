package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Why history cannot answer.
var (
	// ErrUnknownRevision is a name that means nothing here or on the remote.
	ErrUnknownRevision = errors.New("no such branch, tag or commit")
	// ErrNoHistory means that commits are missing and could not be fetched.
	ErrNoHistory = errors.New("history is missing")
	// ErrUnrelated means that two commits have no common ancestor.
	ErrUnrelated = errors.New("the two commits share no history")
)

const fetchTimeout = 10 * time.Minute

// lookUp returns the commit that a revision names in this clone, or "".
func (r *Repository) lookUp(ctx context.Context, revision string) (string, error) {
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return id, err
}

// CheckedOut returns the commit that was checked out at Open, or "" if there is none.
func (r *Repository) CheckedOut() (string, error) {
	if !r.IsGit {
		return "", nil
	}
	return r.checkedOut()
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
	var id string
	var err, failure error
	found := func(name string) bool { id, err = r.lookUp(ctx, name); return id != "" || err != nil }
	for _, source := range r.sourcesOf(ctx, revision) {
		if found(source.local) {
			return id, err
		}
		args := []string{source.refspec}
		if r.shallow() != nil {
			args = append(args, "--depth=1")
		}
		if failure = r.fetch(ctx, args...); found(source.local) {
			return id, err
		}
	}
	// The server may refuse a bare id, and a short one or HEAD~30 is no ref: more history may hold them.
	if r.shallow() != nil && (strings.ContainsAny(revision, "~^") || len(revision) >= 7 && isHex(revision)) {
		failure = r.deepenUntil(ctx, nil, func() bool { return found(revision) })
	}
	switch {
	case id != "" || err != nil:
		return id, err
	case isObjectID(revision), failure != nil && r.shallow() != nil && !strings.Contains(failure.Error(), "couldn't find remote ref"):
		return "", fmt.Errorf("%w: the clone lacks %s (%w)", ErrNoHistory, revision, cmp.Or(failure, ErrUnknownRevision))
	}
	return "", fmt.Errorf("%q: %w", revision, ErrUnknownRevision)
}

func isHex(text string) bool      { return strings.Trim(text, "0123456789abcdef") == "" }
func isObjectID(text string) bool { return (len(text) == 40 || len(text) == 64) && isHex(text) }

// source is how to fetch something, and its name afterwards.
type source struct{ refspec, local string }

// sourcesOf lists what a revision may be on the remote: a commit, a branch or a tag.
func (r *Repository) sourcesOf(ctx context.Context, revision string) []source {
	if isObjectID(revision) {
		return []source{{revision, revision}}
	}
	remote := r.remote(ctx)
	if _, err := r.git(ctx, "check-ref-format", "refs/heads/"+revision); err != nil || remote == "" {
		return nil
	}
	name := revision
	for _, prefix := range []string{"refs/remotes/", "refs/heads/", "refs/tags/", remote + "/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	branch, tag := "refs/remotes/"+remote+"/"+name, "refs/tags/"+name
	return []source{{"+refs/heads/" + name + ":" + branch, branch}, {tag + ":" + tag, tag}}
}

// MergeBase returns the best common ancestor of two commits, deepening a shallow
// clone until the answer is certain. Of several, it takes the one that git does.
func (r *Repository) MergeBase(ctx context.Context, a, b string) (string, error) {
	var base string
	var err error
	certain := func() bool {
		if base, err = r.git(ctx, "merge-base", a, b); saidNo(err) {
			base, err = "", ErrUnrelated
		} else if err != nil || base == a || base == b {
			return true
		}
		return !r.cutShort(ctx, a+"..."+b)
	}
	if !certain() {
		if failure := r.deepenUntil(ctx, []string{a, b}, certain); failure != nil {
			return "", fmt.Errorf("%w: the clone is shallow (%w)", ErrNoHistory, failure)
		}
	}
	return base, err
}

// IsAncestor reports whether descendant is, or descends from, ancestor. It
// fetches what it must, and fails if the answer cannot be known.
func (r *Repository) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	if !r.IsGit {
		return false, fmt.Errorf("%w: %s is not a git repository", ErrNoHistory, r.Root)
	}
	ancestor, err := r.Resolve(ctx, ancestor)
	if err != nil {
		return false, err
	}
	if descendant, err = r.Resolve(ctx, descendant); err != nil {
		return false, err
	}
	base, err := r.MergeBase(ctx, ancestor, descendant)
	if errors.Is(err, ErrUnrelated) {
		return false, nil
	}
	return base == ancestor, err
}

// FirstParents returns head's own line of commits, oldest first: from base, or
// from as far back as count steps lead. A shallow clone is deepened for that.
func (r *Repository) FirstParents(ctx context.Context, base, head string, count int) ([]string, error) {
	args := []string{"rev-list", "--first-parent", "--reverse", "--max-count=" + strconv.Itoa(count+1), head}
	var line []string
	if base != "" {
		args, line = []string{"rev-list", "--first-parent", "--reverse", base + ".." + head}, []string{base}
	}
	var out string
	var err error
	enough := func() bool {
		out, err = r.git(ctx, append(args, "--")...)
		return err != nil || base != "" || strings.Count(out, "\n") == count || r.shallow() == nil
	}
	if !enough() {
		if failure := r.deepenUntil(ctx, []string{head}, enough); failure != nil {
			return nil, fmt.Errorf("%w: the clone is shallow (%w)", ErrNoHistory, failure)
		}
	}
	return append(line, strings.Fields(out)...), err
}

// shallow returns the commits whose parents the clone lacks.
func (r *Repository) shallow() []string {
	if data, _ := os.ReadFile(r.shallowFile); len(data) > 0 {
		return strings.Fields(string(data))
	}
	return nil
}

// cutShort reports whether a range of commits runs into the clone's shallow edge.
func (r *Repository) cutShort(ctx context.Context, commits string) bool {
	edge := r.shallow()
	if edge == nil {
		return false
	}
	out, err := r.git(ctx, "rev-list", commits, "--")
	return err != nil || slices.ContainsFunc(edge, func(id string) bool { return strings.Contains(out, id) })
}

// deepenUntil fetches ever more history behind the commits until done says so.
func (r *Repository) deepenUntil(ctx context.Context, commits []string, done func() bool) error {
	var failure error
	for _, step := range []string{"--deepen=100", "--deepen=2000", "--unshallow"} {
		failure = r.fetch(ctx, append([]string{step}, commits...)...)
		if failure != nil && commits != nil {
			// A local commit is unknown to the server, and some servers refuse bare ids.
			failure = r.fetch(ctx, step, "+refs/heads/*:refs/remotes/"+r.remote(ctx)+"/*")
		}
		if done() {
			return nil
		}
		if failure != nil {
			return failure
		}
	}
	return errors.New("the remote has no more history")
}

func (r *Repository) fetch(ctx context.Context, args ...string) error {
	remote := r.remote(ctx)
	if remote == "" {
		return errors.New("there is no remote to fetch from")
	}
	r.fetching.Lock()
	defer r.fetching.Unlock()
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	_, err := r.git(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", remote}, args...)...)
	return err
}
