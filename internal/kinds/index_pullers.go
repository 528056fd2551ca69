package kinds

// This file finds the addons that would pull an index without a login. Their settings
// are no input of the index: they only decide about a warning, and an edit to an addon
// must not start a promotion.

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles/images"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph/load"
	"scoper/internal/render"
)

// pullersOfIndex returns the addons that a folder's index serves, but for those with a
// pull secret. One that is in another repository has only what config.yaml gives it.
func pullersOfIndex(t *load.Tree, folder string) []images.Puller {
	feed := t.Addons.Feed(folder)
	if feed == nil {
		return []images.Puller{{Name: folder, Origin: yamlfile.Origin{Path: t.Addons.Path(folder)}}}
	}

	feedHasSecret := yamlfile.Get(feed.OCM, "pullSecretName") != nil
	everywhere := t.Narrow(t.Folders())

	var pullers []images.Puller

	for _, at := range servedBy(feed) {
		addons := everywhere.AddonsIn(at.environment)
		i := slices.IndexFunc(addons, func(a *addon.Addon) bool { return a.ID() == at.id })

		switch {
		case i < 0 && !feedHasSecret:
			pullers = append(pullers, images.Puller{Name: at.id + " in " + at.environment, Origin: feed.Origin})
		case i >= 0 && !nextReleaseHasSecret(addons[i], feedHasSecret, t.Config.Promote != nil):
			pullers = append(pullers, pullerOf(addons[i]))
		}
	}

	return pullers
}

// nextReleaseHasSecret is about the imageset that will bring the index. A promotion gives
// it the ocm section of config.yaml, and a person is likely to copy the present one.
func nextReleaseHasSecret(a *addon.Addon, feedHasSecret, isPromoted bool) bool {
	switch {
	case a.Metadata.PullSecretName != "":
		return true
	case a.Metadata.PullSecret != "" && !a.DeliveredByOCM(): // OCM is never sent it
		return true
	case feedHasSecret:
		return a.Metadata.ImagesetPin.Present
	default:
		return !isPromoted && a.Release != nil && a.Release.PullSecretName != ""
	}
}

// pullersOfFlatIndex returns the addon, unless its render has a pull secret.
func pullersOfFlatIndex(a *addon.Addon) []images.Puller {
	if spec := render.SpecOf(a); spec.PullSecretName != "" || spec.PullSecret != "" {
		return nil
	}

	return []images.Puller{pullerOf(a)}
}

func pullerOf(a *addon.Addon) images.Puller {
	return images.Puller{Name: a.ID() + " in " + a.Environment, Origin: a.Origin}
}
