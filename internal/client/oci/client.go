package oci

import (
	"context"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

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

// Client speaks to registries with the credentials of docker or podman. It
// remembers every answer, so one Client serves one run. The zero value is ready
// to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then triples. Zero
	// means half a second.
	FirstRetry time.Duration

	setupOnce sync.Once
	setupErr  error
	puller    *remote.Puller
	pusher    *remote.Pusher

	// Both caches are keyed by an image's full reference.
	answers memo.Map[string, Answer]
	bases   memo.Map[string, v1.Image]
}

// ensureSetup creates the puller and the pusher on first use.
func (c *Client) ensureSetup() error {
	c.setupOnce.Do(func() {
		options := c.remoteOptions()
		c.puller, c.setupErr = remote.NewPuller(options...)
		if c.setupErr != nil {
			return
		}
		c.pusher, c.setupErr = remote.NewPusher(options...)
	})
	return c.setupErr
}

func (c *Client) remoteOptions() []remote.Option {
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
		remote.WithAuthFromKeychain(authn.DefaultKeychain),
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

	if err := c.ensureSetup(); err != nil {
		return failedAnswer(ref, err)
	}
	descriptor, err := c.puller.Head(ctx, ref)
	if err != nil {
		return failedAnswer(ref, err)
	}
	return Answer{Status: Found, Digest: descriptor.Digest.String()}
}

// failedAnswer is the Answer for a request about ref that ended in err.
func failedAnswer(ref name.Reference, err error) Answer {
	return Answer{Status: StatusOf(err), Err: Explain(ref, err)}
}
