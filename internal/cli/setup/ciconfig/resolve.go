package ciconfig

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

const referenceTag = "!reference"

// merge returns over laid upon base, and changes neither. Mappings merge at every
// depth, and any other value replaces the one below it.
func merge(base, over *yaml.Node) *yaml.Node {
	if over == nil {
		return base
	}
	if base == nil || base.Kind != yaml.MappingNode || over.Kind != yaml.MappingNode {
		return over
	}

	merged := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range yamlfile.Pairs(base) {
		merged.Content = append(merged.Content, key, merge(value, yamlfile.Get(over, key.Value)))
	}
	for key, value := range yamlfile.Pairs(over) {
		if yamlfile.Get(base, key.Value) == nil {
			merged.Content = append(merged.Content, key, value)
		}
	}

	return merged
}

// resolve applies `extends` and then `!reference`, in GitLab's order. What names a
// key that is missing, as from an unread include, adds nothing. Neither does a cycle.
func resolve(root *yaml.Node) *yaml.Node {
	extended := &yaml.Node{Kind: yaml.MappingNode}
	for key := range yamlfile.Pairs(root) {
		extended.Content = append(extended.Content, key, extend(root, key.Value, nil))
	}

	return dereference(extended, extended, nil)
}

// extend returns a job with all that it extends. chain holds the jobs that led to it.
func extend(root *yaml.Node, name string, chain []string) *yaml.Node {
	if slices.Contains(chain, name) {
		return nil
	}

	job := yamlfile.Get(root, name)

	var inherited *yaml.Node
	for _, parent := range Texts(yamlfile.Get(job, "extends")) {
		inherited = merge(inherited, extend(root, parent, append(chain, name)))
	}

	return merge(inherited, job)
}

// dereference returns a copy of n with its references replaced. One that leads nowhere
// stays, as an empty list. chain holds those that led to n.
func dereference(root, n *yaml.Node, chain []*yaml.Node) *yaml.Node {
	if n.Tag == referenceTag {
		target := yamlfile.Get(root, Texts(n)...)
		if target == nil || slices.Contains(chain, n) {
			return &yaml.Node{Kind: yaml.SequenceNode, Tag: referenceTag}
		}

		return dereference(root, target, append(chain, n))
	}

	copied := *n
	copied.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		copied.Content[i] = dereference(root, child, chain)
	}

	return &copied
}

// IsPartial reports whether a value has a reference that leads nowhere, as into an unread include.
func IsPartial(n *yaml.Node) bool {
	return n != nil && (n.Tag == referenceTag || slices.ContainsFunc(n.Content, IsPartial))
}

// items returns the items of a list, with nested lists flattened. GitLab takes a
// single value for a list of one.
func items(n *yaml.Node) []*yaml.Node {
	if !isSet(n) {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}

	var flat []*yaml.Node
	for _, item := range n.Content {
		flat = append(flat, items(item)...)
	}

	return flat
}

// Texts returns the scalars among the items of a list, or of a single value.
func Texts(n *yaml.Node) []string {
	var texts []string
	for _, item := range items(n) {
		if item.Kind == yaml.ScalarNode {
			texts = append(texts, item.Value)
		}
	}

	return texts
}
