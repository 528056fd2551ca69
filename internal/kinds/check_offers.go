package kinds

// A check reads other addons in two ways: it asks which addons have an id that it
// requires, and which bundles serve its own id. Each folder offers such answers
// about some addons. Inputs are built from the offers, and the folders that read a
// change are found by comparing them, so the two cannot disagree.

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/checks"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// addonRef is an addon's id in an environment.
type addonRef struct {
	environment string
	id          string
}

func refOfAddon(a *addon.Addon) addonRef { return addonRef{environment: a.Environment, id: a.ID()} }

// feed is a folder's bundles, for an addon that they serve: one that the folder's
// main/config.yaml names.
type feed struct {
	Folder  string          `json:"folder"`
	Config  yamlfile.Origin `json:"config"`
	Bundles []bundles.Facts `json:"bundles"`
}

// providersOf returns the addons in the tree's scope that have the id.
func providersOf(t *load.Tree, at addonRef) []checks.Provider {
	type providersKey struct{ environment string }

	byID := load.CachedInScope(t, providersKey{at.environment}, func() map[string][]checks.Provider {
		byID := map[string][]checks.Provider{}
		for _, a := range t.AddonsIn(at.environment) {
			byID[a.ID()] = append(byID[a.ID()], checks.Provider{
				Folder:     a.Folder,
				Origin:     a.Origin,
				Enabled:    a.Metadata.Enabled,
				Unreadable: !a.Valid("enabled"),
			})
		}

		return byID
	})

	return byID[at.id]
}

// feedsOf returns the bundles in the tree's scope that serve an addon.
func feedsOf(t *load.Tree, at addonRef) []feed {
	type factsKey struct{ folder string }

	var feeds []feed
	for _, folder := range feedFolders(t)[at] {
		facts := load.Cached(t, factsKey{folder}, func() []bundles.Facts {
			return bundles.ReadFacts(t.Files, layoutOf(t, folder).Main())
		})

		feeds = append(feeds, feed{
			Folder:  folder,
			Config:  t.Addons.Feed(folder).Origin,
			Bundles: facts,
		})
	}

	return feeds
}

// feedFolders maps each addon to the folders, in the tree's scope, whose
// main/config.yaml names it.
func feedFolders(t *load.Tree) map[addonRef][]string {
	type feedFoldersKey struct{}

	return load.CachedInScope(t, feedFoldersKey{}, func() map[addonRef][]string {
		folders := map[addonRef][]string{}
		for _, folder := range t.Scope() {
			for _, at := range servedBy(t.Addons.Feed(folder)) {
				if !slices.Contains(folders[at], folder) {
					folders[at] = append(folders[at], folder)
				}
			}
		}

		return folders
	})
}

// servedBy returns the addons that a main/config.yaml names. It may be nil.
func servedBy(feed *addon.Feed) []addonRef {
	if feed == nil {
		return nil
	}

	var refs []addonRef
	for _, served := range feed.Addons {
		for _, environment := range served.Environments {
			refs = append(refs, addonRef{environment: environment, id: served.Name})
		}
	}

	return refs
}

// offerReaders returns the folders that may have or require an id under which
// the touched folders offer something else than before. It parses none of them.
func offerReaders(base, head *load.Tree, touched []string) []string {
	before := base.Narrow(touched)
	after := head.Narrow(touched)

	var environments, ids []string
	for _, at := range slices.Concat(offeredRefs(before), offeredRefs(after)) {
		if offerDigest(before, at) != offerDigest(after, at) {
			environments = append(environments, at.environment)
			ids = append(ids, at.id)
		}
	}
	if len(ids) == 0 {
		return nil
	}

	slices.Sort(environments)

	return head.Addons.MayMention(head.Folders(), slices.Compact(environments), ids)
}

// offeredRefs lists the addons about which the folders in the tree's scope offer anything.
func offeredRefs(t *load.Tree) []addonRef {
	return load.InParallel(t.Scope(), func(folder string) []addonRef {
		refs := servedBy(t.Addons.Feed(folder))
		for _, a := range t.AddonsOf(folder) {
			refs = append(refs, refOfAddon(a))
		}

		return refs
	})
}

// offerDigest identifies all that the tree's scope offers about an addon.
func offerDigest(t *load.Tree, at addonRef) string {
	return graph.Digest([]any{providersOf(t, at), feedsOf(t, at)})
}
