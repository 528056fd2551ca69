package oci

import (
	"context"
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Publish uploads image unless its tag exists. It returns the digest that the tag
// has in the registry, and whether it uploaded the image.
//
// A tag is never overwritten: unless the registry says that it is absent, nothing
// is uploaded. The manifest goes last, so an interrupted upload leaves no tag.
func (c *Client) Publish(ctx context.Context, tag name.Tag, image v1.Image) (string, bool, error) {
	answer := c.Lookup(ctx, tag)
	if answer.Status == Found || answer.Status == CouldNotAsk {
		return answer.Digest, false, answer.Err
	}

	logins, err := c.pushLogins(tag.Context())
	if err != nil {
		return "", false, err
	}

	// Some registries deny access to a repository that does not exist yet, except with
	// a token that may push to it. And what one login does not see, another may.
	askAgain := answer.Status == NotAllowed || len(logins) > 1

	err = untilAllowed(logins, func(login authn.AuthConfig) error {
		if askAgain {
			answer = lookupAsPusher(ctx, login, tag)
		}
		if answer.Status != NotFound {
			return answer.Err
		}
		return c.push(ctx, login, tag, image)
	})
	if err != nil || answer.Status == Found {
		return answer.Digest, false, err
	}

	digest, err := image.Digest()
	return digest.String(), true, err
}

// push uploads an image, and forgets what Lookup knew of its tag.
func (c *Client) push(ctx context.Context, login authn.AuthConfig, tag name.Tag, image v1.Image) error {
	ctx, cancel := context.WithTimeout(ctx, TransferTimeout)
	defer cancel()
	defer c.answers.Forget(tag.Name())

	pusher, err := c.pushers.Get(login, func() (*remote.Pusher, error) {
		return remote.NewPusher(c.remoteOptions(login)...)
	})
	if err != nil {
		return err
	}

	err = pusher.Push(ctx, tag, image)
	if StatusOf(err) == NotAllowed {
		return reword(err, "%s does not allow pushing %s; sign in with an account that may write to it",
			tag.RegistryStr(), tag)
	}
	if err != nil {
		return fmt.Errorf("pushing %s: %w", tag, quote(err))
	}
	return nil
}

// lookupAsPusher asks whether a tag exists, with a token that may push to its repository.
func lookupAsPusher(ctx context.Context, login authn.AuthConfig, tag name.Tag) Answer {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()

	scopes := []string{tag.Scope(transport.PushScope)}
	asPusher, err := transport.NewWithContext(ctx, tag.Registry, authenticator(login), baseTransport, scopes)
	if err != nil {
		return failedAnswer(tag, err)
	}

	descriptor, err := remote.Head(tag, remote.WithContext(ctx), remote.WithTransport(asPusher))
	if err != nil {
		return failedAnswer(tag, err)
	}
	return Answer{Status: Found, Digest: descriptor.Digest.String()}
}
