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
	"os"

	git "github.com/go-git/go-git/v5"
	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"scoper/internal/format/redact"
)

// tip is where the clone keeps the branch.
const tip plumbing.ReferenceName = "refs/heads/mirrored"

// tokenUser is the name that GitLab accepts with any access token.
const tokenUser = "oauth2"

// Source is the branch to follow.
type Source struct {
	// URL may be a folder.
	URL string
	// Branch is "" for the remote's default.
	Branch string
	// Token is sent to any http or https URL, so the caller checks that. It may be empty.
	Token string
	// Authorities are certificates to trust besides the system's, as PEM. It may be nil.
	Authorities []byte
}

// Mirror is a clone without a working tree, and without a remote that git could use.
type Mirror struct {
	source Source
	auth   transport.AuthMethod
	folder *os.File
}

// Create makes an empty clone in a temporary folder, which Close removes.
func Create(source Source) (*Mirror, error) {
	folder, err := claimFolder()
	if err != nil {
		return nil, fmt.Errorf("creating a clone: %w", err)
	}

	const isBare = false // package snapshot opens checkouts
	if _, err := git.PlainInit(folder.Name(), isBare); err != nil {
		return nil, errors.Join(fmt.Errorf("creating a clone in %s: %w", folder.Name(), err), removeFolder(folder))
	}

	return &Mirror{source: source, auth: source.auth(), folder: folder}, nil
}

// Dir returns the clone's folder.
func (m *Mirror) Dir() string { return m.folder.Name() }

// Close removes the clone.
func (m *Mirror) Close() error { return removeFolder(m.folder) }

func (s Source) auth() transport.AuthMethod {
	address, err := url.Parse(s.URL)
	isHTTP := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	if isHTTP {
		redact.AddLogin(address.User)
	}
	if !isHTTP || s.Token == "" {
		return nil
	}

	redact.AddLogin(url.UserPassword(tokenUser, s.Token))
	return &githttp.BasicAuth{Username: tokenUser, Password: s.Token}
}

// Update fetches the branch, even after a force push, and returns its name and its tip.
func (m *Mirror) Update(ctx context.Context) (branch, commit string, err error) {
	defer m.tidy(ctx)

	// go-git remembers which packs there are, and tidy may have replaced them.
	repository, err := git.PlainOpen(m.Dir())
	if err != nil {
		return "", "", fmt.Errorf("opening the clone in %s: %w", m.Dir(), err)
	}
	remote := git.NewRemote(repository.Storer, &gitconfig.RemoteConfig{Name: "origin", URLs: []string{m.source.URL}})

	ref, err := m.findBranch(ctx, remote)
	if err != nil {
		return "", "", redact.Error(fmt.Errorf("asking the repository for its branches: %w", err))
	}

	err = remote.FetchContext(ctx, &git.FetchOptions{
		RefSpecs: []gitconfig.RefSpec{gitconfig.RefSpec(fmt.Sprintf("+%s:%s", ref, tip))},
		Auth:     m.auth,
		CABundle: m.source.Authorities,
		Tags:     git.NoTags,
	})
	if err != nil && !errors.Is(err, git.NoErrAlreadyUpToDate) {
		return "", "", redact.Error(fmt.Errorf("fetching %s: %w", ref.Short(), err))
	}

	fetched, err := repository.Reference(tip, false)
	if err != nil {
		return "", "", fmt.Errorf("fetching %s: %w", ref.Short(), err)
	}
	return ref.Short(), fetched.Hash().String(), nil
}

func (m *Mirror) findBranch(ctx context.Context, remote *git.Remote) (plumbing.ReferenceName, error) {
	if m.source.Branch != "" {
		return plumbing.NewBranchReferenceName(m.source.Branch), nil
	}

	refs, err := remote.ListContext(ctx, &git.ListOptions{Auth: m.auth, CABundle: m.source.Authorities})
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
