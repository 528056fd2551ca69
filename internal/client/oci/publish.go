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

// Publish uploads image unless its tag exists, and returns the digest that the
// tag has in the registry. A tag is never overwritten: when the registry does
// not say that it is absent, nothing is uploaded. The manifest goes last, so an
// interrupted upload leaves no tag.
func (c *Client) Publish(ctx context.Context, tag name.Tag, image v1.Image) (digest string, uploaded bool, err error) {
	answer := c.Lookup(ctx, tag)
	if answer.Status == NotAllowed {
		// Some registries hide a repository that does not exist yet from all but a token that may push.
		if answer, err = c.lookupAsPusher(ctx, tag); err != nil {
			return "", false, err
		}
	}
	if answer.Status != NotFound {
		return answer.Digest, false, answer.Err
	}
	ctx, cancel := context.WithTimeout(ctx, TransferTimeout)
	defer cancel()
	defer c.answers.Forget(tag.Name())
	if err := c.pusher.Push(ctx, tag, image); StatusOf(err) == NotAllowed {
		return "", false, explained{fmt.Sprintf("%s does not allow pushing %s; sign in with an account that may write to it", tag.RegistryStr(), tag), err}
	} else if err != nil {
		return "", false, fmt.Errorf("pushing %s: %w", tag, err)
	}
	built, err := image.Digest()
	return built.String(), true, err
}

func (c *Client) lookupAsPusher(ctx context.Context, tag name.Tag) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	auth, err := authn.Resolve(ctx, authn.DefaultKeychain, tag.Context())
	if err != nil {
		return Answer{}, err
	}
	pushing, err := transport.NewWithContext(ctx, tag.Registry, auth, remote.DefaultTransport, []string{tag.Scope(transport.PushScope)})
	if err != nil {
		return Answer{}, Explain(tag, err)
	}
	found, err := remote.Head(tag, remote.WithContext(ctx), remote.WithTransport(pushing))
	if err != nil {
		return Answer{Status: StatusOf(err), Err: Explain(tag, err)}, nil
	}
	return Answer{Status: Found, Digest: found.Digest.String()}, nil
}
