package addon

import (
	"errors"
	"io/fs"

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

// FeedFields is the file of a Feed. Its tags are the schema.
type FeedFields struct {
	Addons    []Served  `json:"addons" must:"fill"`
	Overrides Overrides `json:"ocm,omitzero"`
}

// Served is one addon of a Feed.
type Served struct {
	// Name is the addon's id.
	Name         string   `json:"name" must:"fill"`
	Environments []string `json:"environments" must:"set"`
}

// FeedPath is where a folder's Feed is, or belongs.
func (r *Repository) FeedPath(folder string) string { return r.Path(folder, "main", "config.yaml") }

// Feed returns a folder's main/config.yaml, or nil if it has none.
func (r *Repository) Feed(folder string) *Feed {
	if r.twin != nil && r.same(folder) {
		return r.twin.Feed(folder)
	}
	feed, _ := r.feeds.Get(folder, func() (*Feed, error) { return r.loadFeed(folder), nil })
	return feed
}

func (r *Repository) loadFeed(folder string) *Feed {
	path := r.FeedPath(folder)
	if _, err := r.files.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file, root := parse(r.files, path)
	feed := &Feed{File: file}
	if root == nil {
		return feed
	}
	origin, findings := schema.Decode(path, modernFeed(root, folder), &feed.FeedFields)
	feed.Origin, feed.OCM = origin, yamlfile.Get(root, "ocm")
	feed.report(findings...)
	feed.report(checkRequirementData(origin, "ocm", feed.OCM)...)
	return feed
}

// modernFeed rewrites the oldest form, in which `environments` stood at the top
// and the folder served the addon of its own name.
func modernFeed(root *yaml.Node, folder string) *yaml.Node {
	environments := yamlfile.Get(root, "environments")
	if environments == nil || yamlfile.Get(root, "addons") != nil {
		return root
	}
	node := func(kind yaml.Kind, text string, content ...*yaml.Node) *yaml.Node {
		return &yaml.Node{Kind: kind, Value: text, Style: yaml.DoubleQuotedStyle, Content: content, Line: environments.Line}
	}
	text := func(text string) *yaml.Node { return node(yaml.ScalarNode, text) }
	modern := node(yaml.MappingNode, "", text("addons"),
		node(yaml.SequenceNode, "", node(yaml.MappingNode, "", text("name"), text(folder), text("environments"), environments)))
	for key, value := range yamlfile.Pairs(root) {
		if value != environments {
			modern.Content = append(modern.Content, key, value)
		}
	}
	return modern
}
