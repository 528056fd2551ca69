package target

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/checks"
	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
)

// An offer is what the check of one addon can learn from other folders, filed
// under an environment and an addon's id. Inputs are built from offers, and
// edges are traced by comparing them, so the two cannot disagree.
type offers struct {
	providers memo.Map[string, map[string][]checks.Provider] // by environment, then id
	feeds     memo.Map[struct{}, map[address][]string]
}

type address struct{ environment, id string }

// feed is the bundles of a folder whose main/config.yaml names an addon.
type feed struct {
	Folder  string          `json:"folder"`
	Config  yamlfile.Origin `json:"config"`
	Bundles []bundles.Facts `json:"bundles"`
}

// providers returns the addons of the scope that have an id.
func (t *Tree) providers(at address) []checks.Provider {
	byID, _ := t.offers.providers.Get(at.environment, func() (map[string][]checks.Provider, error) {
		byID := map[string][]checks.Provider{}
		for _, a := range t.addonsIn(at.environment) {
			provider := checks.Provider{Folder: a.Folder, Origin: a.Origin, Enabled: a.Metadata.Enabled, Unreadable: !a.Valid("enabled")}
			byID[a.ID()] = append(byID[a.ID()], provider)
		}
		return byID, nil
	})
	return byID[at.id]
}

// feeds returns the bundles of the scope that serve an id.
func (t *Tree) feeds(at address) []feed {
	var feeds []feed
	for _, folder := range t.feeders()[at] {
		facts, _ := t.cache.facts.Get(folder, func() ([]bundles.Facts, error) { return bundles.ReadFacts(t.Files, t.Layout(folder).Main()), nil })
		feeds = append(feeds, feed{folder, t.Addons.Feed(folder).Origin, facts})
	}
	return feeds
}

func (t *Tree) feeders() map[address][]string {
	feeders, _ := t.offers.feeds.Get(struct{}{}, func() (map[address][]string, error) {
		feeders := map[address][]string{}
		for _, folder := range t.scope {
			for _, at := range served(t.Addons.Feed(folder)) {
				if !slices.Contains(feeders[at], folder) {
					feeders[at] = append(feeders[at], folder)
				}
			}
		}
		return feeders, nil
	})
	return feeders
}

func served(feed *addon.Feed) []address {
	if feed == nil {
		return nil
	}
	var addresses []address
	for _, s := range feed.Addons {
		for _, environment := range s.Environments {
			addresses = append(addresses, address{environment, s.Name})
		}
	}
	return addresses
}

// offerReaders returns the folders that may have or require an id under which
// the touched folders offer something else than before. It parses none of them.
func offerReaders(base, head *Tree, touched []string) []string {
	all := head.Folders()
	base, head = base.Narrow(touched), head.Narrow(touched)
	addresses := slices.Concat(base.addresses(), head.addresses())
	var environments, ids []string
	for _, at := range addresses {
		if base.offered(at) != head.offered(at) {
			environments, ids = append(environments, at.environment), append(ids, at.id)
		}
	}
	if ids == nil {
		return nil
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return flatMap(all, func(folder string) []string {
		if head.Addons.MayMention(folder, environments, ids) {
			return []string{folder}
		}
		return nil
	})
}

// addresses lists where the scope offers anything.
func (t *Tree) addresses() []address {
	return flatMap(t.scope, func(folder string) []address {
		addresses := served(t.Addons.Feed(folder))
		for _, a := range t.addonsOf(folder) {
			addresses = append(addresses, address{a.Environment, a.ID()})
		}
		return addresses
	})
}

func (t *Tree) offered(at address) string { return digest([]any{t.providers(at), t.feeds(at)}) }
