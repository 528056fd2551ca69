package kinds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/client/gitlab"
	"scoper/internal/client/oci"
	"scoper/internal/graph"
	"scoper/internal/release/promote"
)

// release returns what is proposed: the index's version and its images.
func (in promoteInputs) release(ctx context.Context, w *graph.Work) (promote.Release, error) {
	index := in.Index.Index

	indexImage, err := pinnedImage(ctx, w, index.Image())
	if err != nil {
		return promote.Release{}, err
	}

	packageImage := index.PackageImage()
	if packageImage != "" {
		packageImage, err = pinnedImage(ctx, w, packageImage)
		if err != nil {
			return promote.Release{}, err
		}
	}

	// Another base image alone does not make another release.
	index.Base = ""
	content := graph.JSONDigest([]any{index.Image(), index.PackageImage(), in.Overrides})

	return promote.Release{
		Source:       in.Index.folder,
		Version:      index.Release(),
		IndexImage:   indexImage,
		PackageImage: packageImage,
		Overrides:    in.Overrides,
		Content:      content,
	}, nil
}

// pinnedImage returns an image by the digest that its registry confirms. A dry run
// makes do with the tag, since it usually comes before the image is published.
func pinnedImage(ctx context.Context, w *graph.Work, image string) (string, error) {
	ref, err := name.ParseReference(image)
	if err != nil {
		return "", err
	}
	if w.Offline {
		return image, nil
	}

	answer := graph.Shared[oci.Client](w).Lookup(ctx, ref)

	switch {
	case answer.Status == oci.Found:
		return strings.TrimSuffix(image, ":"+ref.Identifier()) + "@" + answer.Digest, nil
	case w.Apply:
		return "", fmt.Errorf("only a published index is promoted: %w", answer.Err)
	default:
		return image, nil
	}
}

// proposal is a release for some addons of one environment.
type proposal struct {
	release     promote.Release
	environment string
	addons      []string
}

// propose opens or updates a merge request. A dry run shows as much of the diff as
// it can see, since the token is withheld from merge requests and laptops.
func (in promoteInputs) propose(ctx context.Context, w *graph.Work, p proposal) (promote.Outcome, error) {
	outcome, err := in.proposeInGitLab(ctx, w, p)
	if err == nil {
		return outcome, nil
	}

	hasNoAccess := errors.Is(err, gitlab.ErrNotConfigured) ||
		errors.Is(err, gitlab.ErrNotAllowed) ||
		errors.Is(err, gitlab.ErrNotFound)
	isToThisBranch := in.To.Project == "" && in.To.Branch == ""

	switch {
	case !hasNoAccess:
		return promote.Outcome{}, err

	case w.Apply:
		return promote.Outcome{}, fmt.Errorf("%w; %s must hold a token of the receiving project, "+
			"with the Developer role and the api scope", err, promote.TokenVariable)

	case isToThisBranch && w.Checkout != "":
		w.Logf("%s: comparing with this checkout (%v)", p.environment, err)

		return promote.Preview(ctx, os.DirFS(w.Checkout), in.To.AddonsDir, p.release, p.environment, p.addons)

	default:
		w.Logf("%s: showing imagesets, as the destination cannot be read (%v)", p.environment, err)

		return promote.Sketch(in.To.AddonsDir, p.release, p.environment, p.addons)
	}
}

func (in promoteInputs) proposeInGitLab(ctx context.Context, w *graph.Work, p proposal) (promote.Outcome, error) {
	if w.Offline {
		return promote.Outcome{}, fmt.Errorf("%w: offline", gitlab.ErrNotConfigured)
	}

	// A dry run may read with the comment's token. Only the promotion's own may write.
	tokenVariable := promote.TokenVariable
	if !w.Apply && w.Getenv(tokenVariable) == "" {
		tokenVariable = gitlab.TokenVariable
	}

	job := gitlab.ReadJob(w.Getenv)
	client, err := gitlab.ConnectWith(w.Getenv, tokenVariable, cmp.Or(in.To.Project, job.Project.ID))
	if err != nil {
		return promote.Outcome{}, err
	}

	promoter := promote.Promoter{
		Client:    client,
		Branch:    in.To.Branch,
		AddonsDir: in.To.AddonsDir,
		Job:       job,
		Apply:     w.Apply,
	}

	return promoter.Promote(ctx, p.release, p.environment, p.addons)
}
