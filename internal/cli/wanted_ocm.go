package cli

// This file turns a revision into what it wants in OCM.

import (
	"scoper/internal/addon"
	"scoper/internal/affected"
	"scoper/internal/fleet/status"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
)

// publishedAddons returns the addons that head publishes to OCM, and those that OCM
// delivers in an environment that publishes nothing.
func (a *app) publishedAddons(head *load.Tree, only affected.Narrowing) ([]status.Published, error) {
	var published []status.Published

	for _, name := range environmentsWithShardsOrOCM(head.Config) {
		if !isKept(name, only.Environments) {
			continue
		}

		for _, loaded := range head.AddonsIn(name) {
			if isKept(loaded.Folder, only.Addons) {
				published = append(published, a.publishedAs(head, loaded)...)
			}
		}
	}

	return published, head.Err()
}

// publishedAs returns what head wants of each service for one addon.
func (a *app) publishedAs(head *load.Tree, loaded *addon.Addon) []status.Published {
	known := status.Publication{
		Addon:          loaded.ID(),
		Folder:         loaded.Folder,
		Environment:    loaded.Environment,
		DeliveredByOCM: loaded.DeliveredByOCM(),
		LacksImageset:  loaded.CatalogMissesOCM(),
	}

	if head.Config.Environments[loaded.Environment].OCM == nil {
		if !known.DeliveredByOCM {
			return nil
		}
		known.Problem = "environments." + loaded.Environment + ".ocm is not set"

		return []status.Published{{Publication: known}}
	}

	in := kinds.LoadPublish(head, loaded)
	if len(in.Blockers) > 0 {
		known.Problem = "its files have errors at head"
	}

	var published []status.Published
	for _, wanted := range in.Wanted {
		known.Service = wanted.Service
		if wanted.Version != nil {
			known.HeadVersion = wanted.Version.ID
		}

		published = append(published, status.Published{Publication: known, Site: in.Site(a.getenv), Bodies: wanted.Bodies})
	}

	return published
}
