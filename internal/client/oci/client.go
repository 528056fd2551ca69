// Package oci builds container images without a daemon, and is the only package
// that speaks to registries.
package oci

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"scoper/internal/memo"
)

const (
	// attempts bounds the tries of a request that meets 429, 5xx or a broken connection.
	attempts      = 4
	lookupTimeout = 2 * time.Minute
	// TransferTimeout limits the upload or download of one image.
	TransferTimeout = 15 * time.Minute
)

// Client speaks to registries with the credentials of docker or podman. It
// remembers every answer, so one Client serves one run. The zero value is ready
// to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then triples. Zero means half a second.
	FirstRetry time.Duration

	connect sync.Once
	puller  *remote.Puller
	pusher  *remote.Pusher
	err     error

	answers memo.Map[string, Answer]
	bases   memo.Map[string, v1.Image]
}

func (c *Client) open() error {
	c.connect.Do(func() {
		wait := c.FirstRetry
		if wait == 0 {
			wait = time.Second / 2
		}
		options := []remote.Option{
			remote.WithAuthFromKeychain(authn.DefaultKeychain),
			remote.WithRetryBackoff(remote.Backoff{Duration: wait, Factor: 3, Jitter: 0.2, Steps: attempts}),
			remote.WithUserAgent("scoper"),
		}
		if c.puller, c.err = remote.NewPuller(options...); c.err == nil {
			c.pusher, c.err = remote.NewPusher(options...)
		}
	})
	return c.err
}

// Status is what a registry said about an image.
type Status int

// Only NotFound says that an image is absent. Many registries answer NotAllowed
// for a repository that does not exist.
const (
	CouldNotAsk Status = iota
	Found
	NotFound
	NotAllowed
)

// StatusOf classifies an error of this package that is not an ErrUnusable.
func StatusOf(err error) Status {
	if err == nil {
		return Found
	}
	reply, ok := errors.AsType[*transport.Error](err)
	switch {
	case !ok:
		return CouldNotAsk
	case reply.StatusCode == http.StatusUnauthorized || reply.StatusCode == http.StatusForbidden:
		return NotAllowed
	case reply.StatusCode == http.StatusNotFound && asksForManifest(reply.Request):
		return NotFound
	}
	return CouldNotAsk
}

// asksForManifest tells a missing image from a host that is no registry, or a missing token service.
func asksForManifest(request *http.Request) bool {
	for ; request != nil; request = request.Response.Request {
		if path.Base(path.Dir(request.URL.Path)) == "manifests" {
			return true
		}
		if request.Response == nil {
			break
		}
	}
	return false
}

// Answer is the result of a Lookup.
type Answer struct {
	Status Status
	// Digest is set if the image was Found.
	Digest string
	// Err, set unless the image was Found, names the image and says what to do.
	Err error
}

// Lookup asks whether an image exists, with one HEAD request in a run.
func (c *Client) Lookup(ctx context.Context, ref name.Reference) Answer {
	answer, _ := c.answers.Get(ref.Name(), func() (Answer, error) {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		digest, err := c.head(ctx, ref)
		return Answer{StatusOf(err), digest, Explain(ref, err)}, nil
	})
	return answer
}

func (c *Client) head(ctx context.Context, ref name.Reference) (string, error) {
	if err := c.open(); err != nil {
		return "", err
	}
	found, err := c.puller.Head(ctx, ref)
	if err != nil {
		return "", err
	}
	return found.Digest.String(), nil
}

// Explain words a registry's error for users, and keeps it for StatusOf.
func Explain(ref name.Reference, err error) error {
	host := ref.Context().RegistryStr()
	switch StatusOf(err) {
	case Found:
		return nil
	case NotFound:
		return explained{fmt.Sprintf("the image %s does not exist", ref), err}
	case NotAllowed:
		return explained{fmt.Sprintf("%s denies access to %s; check the name, and sign in with docker login or podman login", host, ref), err}
	}
	return fmt.Errorf("could not ask %s about %s: %w", host, ref, err)
}

type explained struct {
	message string
	cause   error
}

func (e explained) Error() string { return e.message }
func (e explained) Unwrap() error { return e.cause }
