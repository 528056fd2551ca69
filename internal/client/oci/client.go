package oci

import (
	"context"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"scoper/internal/client/safehttp"
	"scoper/internal/memo"
)

// TransferTimeout limits the upload or download of one image.
const TransferTimeout = 15 * time.Minute

// lookupTimeout limits the question whether an image exists.
const lookupTimeout = 2 * time.Minute

// How a request is retried after a 429, a 5xx or a broken connection.
const (
	maxAttempts       = 4
	defaultFirstRetry = time.Second / 2
	retryFactor       = 3
	retryJitter       = 0.2
)

// baseTransport carries every request to a registry or to its token service.
var baseTransport = safehttp.Wrap(remote.DefaultTransport)

// Client speaks to registries with the logins of docker, podman and the CI job. It
// remembers every answer, so one Client serves one run. The zero value is ready
// to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then triples. Zero
	// means half a second.
	FirstRetry time.Duration

	// logins is keyed by a repository's name.
	logins memo.Map[string, []authn.AuthConfig]
	// Each login has its own puller and pusher, which keep its tokens.
	pullers memo.Map[authn.AuthConfig, *remote.Puller]
	pushers memo.Map[authn.AuthConfig, *remote.Pusher]

	// Both caches are keyed by an image's full reference.
	answers memo.Map[string, Answer]
	bases   memo.Map[string, v1.Image]
}

// read calls ask with a puller for each login of a repository, until one is not denied.
func (c *Client) read(repository name.Repository, ask func(*remote.Puller) error) error {
	logins, err := c.readLogins(repository)
	if err != nil {
		return err
	}

	return untilAllowed(logins, func(login authn.AuthConfig) error {
		puller, err := c.pullerOf(login)
		if err != nil {
			return err
		}
		return ask(puller)
	})
}

func (c *Client) pullerOf(login authn.AuthConfig) (*remote.Puller, error) {
	return c.pullers.Get(login, func() (*remote.Puller, error) {
		return remote.NewPuller(c.remoteOptions(login)...)
	})
}

// untilAllowed calls try with one login after another while the registry denies
// access, and returns the last result.
func untilAllowed(logins []authn.AuthConfig, try func(authn.AuthConfig) error) error {
	var err error
	for _, login := range logins {
		err = try(login)
		if StatusOf(err) != NotAllowed {
			break
		}
	}
	return err
}

func (c *Client) remoteOptions(login authn.AuthConfig) []remote.Option {
	backoff := remote.Backoff{
		Duration: c.FirstRetry,
		Factor:   retryFactor,
		Jitter:   retryJitter,
		Steps:    maxAttempts,
	}
	if backoff.Duration == 0 {
		backoff.Duration = defaultFirstRetry
	}

	return []remote.Option{
		remote.WithAuth(authenticator(login)),
		remote.WithTransport(baseTransport),
		remote.WithRetryBackoff(backoff),
		remote.WithUserAgent("scoper"),
	}
}

// Answer is the result of a Lookup.
type Answer struct {
	Status Status
	// Digest is set if the image was Found.
	Digest string
	// Err is set unless the image was Found. It names the image and says what to do.
	Err error
}

// Lookup asks whether an image exists. It sends one HEAD request for an image,
// however often it is called.
func (c *Client) Lookup(ctx context.Context, ref name.Reference) Answer {
	answer, _ := c.answers.Get(ref.Name(), func() (Answer, error) {
		return c.lookupUncached(ctx, ref), nil
	})
	return answer
}

func (c *Client) lookupUncached(ctx context.Context, ref name.Reference) Answer {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()

	var descriptor *v1.Descriptor
	err := c.read(ref.Context(), func(puller *remote.Puller) error {
		var err error
		descriptor, err = puller.Head(ctx, ref)
		return err
	})
	if err != nil {
		return failedAnswer(ref, err)
	}
	return Answer{Status: Found, Digest: descriptor.Digest.String()}
}

// IsPrivate reports whether a registry keeps an image that was just published from those
// who do not sign in. Some say that there is no such image. One that does not answer gives false.
func (c *Client) IsPrivate(ctx context.Context, ref name.Reference) bool {
	// Without a login, the caller has seen the image just as anybody would.
	logins, err := c.pushLogins(ref.Context())
	if err != nil || logins[0] == anonymous {
		return false
	}

	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()

	puller, err := c.pullerOf(anonymous)
	if err != nil {
		return false
	}

	_, err = puller.Head(ctx, ref)
	status := StatusOf(err)

	return status == NotAllowed || status == NotFound
}

// failedAnswer is the Answer for a request about ref that ended in err.
func failedAnswer(ref name.Reference, err error) Answer {
	return Answer{Status: StatusOf(err), Err: Explain(ref, err)}
}
