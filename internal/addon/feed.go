package addon

import (
	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// Feed is main/config.yaml: the addons that a folder's index serves.
type Feed struct {
	File
	FeedFields
	// OCM is the `ocm` mapping as it is written, or nil.
	OCM *yaml.Node `json:"-"`
}

// FeedFields is the content of a Feed's file. Its tags are the schema.
type FeedFields struct {
	Addons    []ServedAddon `json:"addons" must:"fill" example:"[{name: example, environments: [stage]}]"`
	Overrides Overrides     `json:"ocm,omitzero"`
}

// ServedAddon is one addon of a Feed.
type ServedAddon struct {
	// Name is the addon's id.
	Name         string   `json:"name" must:"fill" example:"example"`
	Environments []string `json:"environments" must:"set" example:"[stage]"`
}

// FeedPath returns where a folder's Feed is, or belongs.
func (r *Repository) FeedPath(folder string) string {
	return r.Path(folder, "main", "config.yaml")
}

// Feed returns a folder's main/config.yaml, or nil if it has none.
func (r *Repository) Feed(folder string) *Feed {
	if r.isBorrowed(folder) {
		return r.lender.Feed(folder)
	}

	feed, _ := r.feeds.Get(folder, func() (*Feed, error) {
		return r.loadFeed(folder), nil
	})
	return feed
}

// loadFeed is Feed without the cache.
func (r *Repository) loadFeed(folder string) *Feed {
	path := r.FeedPath(folder)
	if !r.mayExist(path) {
		return nil
	}

	file, root := parseFile(r.files, path)
	feed := &Feed{File: file}
	if root == nil {
		return feed
	}

	origin, findings := schema.Decode(path, upgradeFeed(root, folder), &feed.FeedFields)
	feed.Origin = origin
	feed.report(findings...)

	feed.OCM = yamlfile.Get(root, "ocm")
	feed.report(checkRequirementData(origin, "ocm", feed.OCM)...)
	return feed
}

// upgradeFeed returns a feed in the current form, without changing root. In the
// oldest form, the folder serves the addon of its own name, and
//
//	environments: [stage]
//
// stands for
//
//	addons: [{name: <folder>, environments: [stage]}]
func upgradeFeed(root *yaml.Node, folder string) *yaml.Node {
	environments := yamlfile.Get(root, "environments")
	isOldestForm := environments != nil && yamlfile.Get(root, "addons") == nil
	if !isOldestForm {
		return root
	}

	// A problem with one of the new nodes is reported at the line of environments.
	line := environments.Line
	text := func(value string) *yaml.Node {
		// The quotes keep a folder named like a number from being read as one.
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value, Style: yaml.DoubleQuotedStyle, Line: line}
	}
	served := &yaml.Node{
		Kind:    yaml.MappingNode,
		Content: []*yaml.Node{text("name"), text(folder), text("environments"), environments},
		Line:    line,
	}
	addons := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{served}, Line: line}
	upgraded := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text("addons"), addons}, Line: line}

	for key, value := range yamlfile.Pairs(root) {
		if value != environments {
			upgraded.Content = append(upgraded.Content, key, value)
		}
	}
	return upgraded
}
