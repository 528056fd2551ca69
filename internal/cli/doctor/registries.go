package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/bundles"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/graph/load"
	"scoper/internal/output/checklist"
)

// pushRegistries returns a repository in each registry that index jobs push to: the
// configured one, and those that addons with flat bundles name in quayRepo.
func pushRegistries(tree *load.Tree) []name.Repository {
	var names []string
	if tree.Config.Registry != "" {
		names = append(names, tree.Config.Registry+"/"+sampleAddon)
	}

	for _, folder := range tree.Folders() {
		if len(bundles.Discover(tree.Files, tree.Addons.Path(folder)).Flat) == 0 {
			continue
		}
		for _, addon := range tree.AddonsOf(folder) {
			names = append(names, addon.Metadata.QuayRepo)
		}
	}

	var repositories []name.Repository
	for _, text := range names {
		// `scoper check` reports a quayRepo that is no repository.
		repository, err := name.NewRepository(text, name.StrictValidation)
		isKnown := slices.ContainsFunc(repositories, func(known name.Repository) bool {
			return known.RegistryStr() == repository.RegistryStr()
		})
		if err == nil && !isKnown {
			repositories = append(repositories, repository)
		}
	}

	return repositories
}

func (d *doctor) registryChecks() []check {
	const baseImage = "index base image"

	var checks []check
	for _, repository := range d.registries {
		run := func(ctx context.Context) checklist.Line { return d.checkRegistry(ctx, repository) }
		checks = append(checks, d.online("registry "+repository.RegistryStr(), run))
	}

	switch {
	case d.tree.Config.IndexBaseImage != "":
		checks = append(checks, d.online(baseImage, d.checkBaseImage))
	case len(d.registries) > 0:
		checks = append(checks, settled(baseImage,
			checklist.Fail("there is none, so the default branch cannot publish an index").
				WithFix("set indexBaseImage in %s to an opm image, pinned by digest", config.FileName)))
	}

	return checks
}

func (d *doctor) checkRegistry(ctx context.Context, repository name.Repository) checklist.Line {
	const signIn = "sign in with docker login or podman login, or set " + oci.AuthVariable

	trial, err := new(oci.Client).TryLogins(ctx, repository)

	switch {
	case errors.Is(err, oci.ErrBadLogin):
		return checklist.Fail("%v", err).WithFix("write it as docker login writes its config.json")
	case err != nil:
		return d.noAnswer(err)
	case trial.IsOpen:
		return checklist.Pass("it answers, and asks for no login; only a push can show whether it allows one")
	case trial.Push == oci.Refused:
		return checklist.Fail("it refuses the login").WithFix("renew the password, and " + signIn)
	case trial.Read == oci.Refused:
		return checklist.Fail("it refuses the login in %s", oci.ReadAuthVariable).WithFix("renew its password")
	case trial.Push == oci.Accepted:
		return checklist.Pass("it accepts the login; only a push can show whether that may push")
	case trial.Read == oci.Accepted:
		return checklist.Skip("it accepts the read-only login, and there is none here for pushing").WithFix(signIn)
	default:
		return checklist.Skip("it answers, and there is no login for it here").WithFix(signIn)
	}
}

func (d *doctor) checkBaseImage(ctx context.Context) checklist.Line {
	const correct = "correct indexBaseImage in " + config.FileName

	image, err := name.ParseReference(d.tree.Config.IndexBaseImage)
	if err != nil {
		return checklist.Fail("%v", err).WithFix(correct)
	}

	answer := new(oci.Client).Lookup(ctx, image)

	switch answer.Status {
	case oci.Found:
		return checklist.Pass("%s has it", image.Context())
	case oci.NotFound:
		return checklist.Fail("%v", answer.Err).WithFix(correct)
	case oci.NotAllowed:
		return checklist.Fail("%s denies access to it", image.Context()).
			WithFix("%s, or give every pipeline a login that may read it in %s", correct, oci.ReadAuthVariable)
	default:
		return d.noAnswer(answer.Err)
	}
}
