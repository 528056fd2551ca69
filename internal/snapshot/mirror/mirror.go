// Package mirror keeps a clone of one branch, for a process that follows it for weeks.
//
// It uses go-git, which suits a clone that scoper makes and owns, and which holds a token
// in memory: none reaches a file or a command line. Package snapshot reads the clone.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	git "github.com/go-git/go-git/v5"
	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"scoper/internal/config"
	"scoper/internal/format/redact"
)

// tip is where the clone keeps the branch.
const tip plumbing.ReferenceName = "refs/heads/mirrored"

// Source is the branch to follow.
type Source struct {
	// URL may be a folder.
	URL string
	// Branch is "" for the remote's default.
	Branch string
	// Token is for an http or https URL, and may be empty.
	Token string
}

// Mirror is a clone without a working tree, and without a remote that git could use.
type Mirror struct {
	source     Source
	repository *git.Repository
	remote     *git.Remote
	auth       transport.AuthMethod
}

// Create makes an empty clone in an empty folder.
func Create(dir string, source Source) (*Mirror, error) {
	auth, err := source.auth()
	if err != nil {
		return nil, err
	}

	const isBare = false // package snapshot opens checkouts
	repository, err := git.PlainInit(dir, isBare)
	if err != nil {
		return nil, fmt.Errorf("creating a clone in %s: %w", dir, err)
	}

	remote := git.NewRemote(repository.Storer, &gitconfig.RemoteConfig{Name: "origin", URLs: []string{source.URL}})
	return &Mirror{source: source, repository: repository, remote: remote, auth: auth}, nil
}

func (s Source) auth() (transport.AuthMethod, error) {
	address, err := url.Parse(s.URL)
	isHTTP := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	if isHTTP {
		redact.AddLogin(address.User)
	}
	if !isHTTP || s.Token == "" {
		return nil, nil
	}

	if !config.CarriesToken(s.URL) {
		return nil, errors.New("a token is not sent over plain HTTP; give the repository an https address")
	}
	redact.Add(s.Token)
	return &githttp.BasicAuth{Username: "oauth2", Password: s.Token}, nil
}

// Update fetches the branch, even after a force push, and returns its name and its tip.
func (m *Mirror) Update(ctx context.Context) (branch, commit string, err error) {
	ref, err := m.findBranch(ctx)
	if err != nil {
		return "", "", redact.Error(fmt.Errorf("asking the repository for its branches: %w", err))
	}

	err = m.remote.FetchContext(ctx, &git.FetchOptions{
		RefSpecs: []gitconfig.RefSpec{gitconfig.RefSpec(fmt.Sprintf("+%s:%s", ref, tip))},
		Auth:     m.auth,
		Tags:     git.NoTags,
	})
	if err != nil && !errors.Is(err, git.NoErrAlreadyUpToDate) {
		return "", "", redact.Error(fmt.Errorf("fetching %s: %w", ref.Short(), err))
	}

	fetched, err := m.repository.Reference(tip, false)
	if err != nil {
		return "", "", fmt.Errorf("fetching %s: %w", ref.Short(), err)
	}
	return ref.Short(), fetched.Hash().String(), nil
}

func (m *Mirror) findBranch(ctx context.Context) (plumbing.ReferenceName, error) {
	if m.source.Branch != "" {
		return plumbing.NewBranchReferenceName(m.source.Branch), nil
	}

	refs, err := m.remote.ListContext(ctx, &git.ListOptions{Auth: m.auth})
	if err != nil {
		return "", err
	}

	for _, ref := range refs {
		if ref.Name() == plumbing.HEAD && ref.Target().IsBranch() {
			return ref.Target(), nil
		}
	}
	return "", errors.New("it has no default branch; name one with --branch")
}
