package oci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Verdict is what a registry makes of a login. None says what the account may push.
type Verdict int

// NoLogin means that there was none to try.
const (
	NoLogin Verdict = iota
	Accepted
	Refused
)

// Trial is the result of TryLogins.
type Trial struct {
	// IsOpen says that the registry lets anybody in, so that no login was tried.
	IsOpen bool
	// Push is about the logins that a push would use, and Read about ReadAuthVariable's.
	Push Verdict
	Read Verdict
}

// ErrBadLogin marks a credentials file or variable that cannot be read.
var ErrBadLogin = errors.New("the login cannot be read")

// TryLogins signs in to the registry of a repository as `docker login` does, with no
// request about any image. An error other than ErrBadLogin means that it could not be asked.
func (c *Client) TryLogins(ctx context.Context, repository name.Repository) (Trial, error) {
	pushLogins, pushErr := c.pushLogins(repository)
	readLogin, readErr := loginInVariable(ReadAuthVariable, repository)
	if err := cmp.Or(pushErr, readErr); err != nil {
		return Trial{}, fmt.Errorf("%w: %w", ErrBadLogin, err)
	}

	registry := repository.Registry
	challenge, err := transport.Ping(ctx, registry, baseTransport)
	if err != nil {
		return Trial{}, quote(err)
	}
	if challenge.Scheme == "" {
		return Trial{IsOpen: true}, nil
	}

	push, pushErr := tryUntilAccepted(ctx, registry, pushLogins...)
	read, readErr := tryUntilAccepted(ctx, registry, readLogin)
	return Trial{Push: push, Read: read}, quote(cmp.Or(pushErr, readErr))
}

func tryUntilAccepted(ctx context.Context, registry name.Registry, logins ...authn.AuthConfig) (Verdict, error) {
	if logins[0] == anonymous {
		return NoLogin, nil
	}

	err := untilAllowed(logins, func(login authn.AuthConfig) error { return signIn(ctx, registry, login) })
	if StatusOf(err) == NotAllowed {
		return Refused, nil
	}
	return Accepted, err
}

// signIn requests the root of a registry's API with a login.
func signIn(ctx context.Context, registry name.Registry, login authn.AuthConfig) error {
	signedIn, err := transport.NewWithContext(ctx, registry, authenticator(login), baseTransport, nil)
	if err != nil {
		return err
	}

	address := registry.Scheme() + "://" + registry.RegistryStr() + "/v2/"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}

	response, err := (&http.Client{Transport: signedIn}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	return transport.CheckError(response, http.StatusOK)
}
