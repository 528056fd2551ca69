package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// resolver rewrites the documents of one file in place, so that they have no aliases,
// merge keys or duplicate keys.
type resolver struct {
	path string

	// steps lead from the root to the current node. Only a finding needs them as a field.
	steps []descent

	// openAliases is the number of aliases that enclose the current node.
	openAliases int
	// aliasNodes and aliasBytes measure all that aliases have expanded to so far.
	aliasNodes, aliasBytes int

	// duplicates has a finding for each repeated key.
	duplicates finding.List
	// fatal is the first problem that makes the file unreadable. It stops the work.
	fatal *finding.Finding
}

// descent leads to the value of a key, or to the item at index if key is nil.
type descent struct {
	key   *yaml.Node
	index int
}

// fail records a fatal problem at n, unless there already is one.
func (r *resolver) fail(n *yaml.Node, format string, args ...any) {
	if r.fatal == nil {
		r.fatal = new(finding.Errorf(RuleSyntax, r.path, n.Line, format, args...))
	}
}

// resolve returns the node that takes the place of n: the target if n is an alias,
// and otherwise n itself. Everything below that node is resolved too.
func (r *resolver) resolve(n *yaml.Node, depth int) *yaml.Node {
	r.enforceLimits(n, depth)
	if r.fatal != nil {
		return n
	}

	switch n.Kind {
	case yaml.AliasNode:
		r.openAliases++
		target := r.resolve(n.Alias, depth+1)
		r.openAliases--
		return target
	case yaml.SequenceNode:
		r.resolveSequence(n, depth)
	case yaml.MappingNode:
		r.resolveMapping(n, depth)
	}
	return n
}

// resolveChild is resolve for the node that one more step leads to.
func (r *resolver) resolveChild(step descent, n *yaml.Node, depth int) *yaml.Node {
	r.steps = append(r.steps, step)
	resolved := r.resolve(n, depth)
	r.steps = r.steps[:len(r.steps)-1]
	return resolved
}

// enforceLimits counts n if an alias led to it, and fails once a limit is passed.
func (r *resolver) enforceLimits(n *yaml.Node, depth int) {
	if r.openAliases > 0 {
		r.aliasNodes++
		r.aliasBytes += len(n.Value)
	}

	switch {
	case depth > MaxDepth:
		r.fail(n, "nesting is deeper than the limit of %d levels", MaxDepth)
	case r.aliasNodes > MaxAliasNodes || r.aliasBytes > MaxAliasBytes:
		r.fail(n, "aliases expand past the limit of %d values or %d MiB", MaxAliasNodes, MaxAliasBytes>>20)
	}
}

func (r *resolver) resolveSequence(n *yaml.Node, depth int) {
	for i, item := range n.Content {
		// A scalar has nothing to resolve, but below an alias it counts towards the limits.
		if item.Kind == yaml.ScalarNode && r.openAliases == 0 {
			continue
		}
		n.Content[i] = r.resolveChild(descent{index: i}, item, depth+1)
	}
}

// resolveMapping leaves each key in the mapping once. Of a repeated key the last value
// is kept, and the mapping's own keys win over those that << merges in.
func (r *resolver) resolveMapping(n *yaml.Node, depth int) {
	content := make([]*yaml.Node, 0, len(n.Content))   // keys and values in turn, as in yaml.Node
	var mergeSources []*yaml.Node                      // the later wins
	keyIndex := make(map[string]int, len(n.Content)/2) // where each key is in content

	for i := 0; i < len(n.Content); i += 2 {
		key := r.resolve(n.Content[i], depth+1)
		value := r.resolveChild(descent{key: key}, n.Content[i+1], depth+1)
		index, isDuplicate := keyIndex[key.Value]

		switch {
		case key.Kind != yaml.ScalarNode:
			r.fail(key, "a key must be text; quote a value that starts with {{")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			// Within one list, the earlier wins.
			for _, source := range slices.Backward(value.Content) {
				mergeSources = append(mergeSources, source)
			}
		case key.Tag == "!!merge":
			mergeSources = append(mergeSources, value)
		case isDuplicate:
			r.reportDuplicate(key)
			content[index] = key
			content[index+1] = value
		default:
			keyIndex[key.Value] = len(content)
			content = append(content, key, value)
		}

		if r.fatal != nil {
			return
		}
	}

	n.Content = content
	if len(mergeSources) > 0 {
		n.Content = r.merge(append(mergeSources, n))
	}
}

// merge returns the keys and values of mappings in the order that PyYAML gives them,
// which templates can see: a key stays where it first appears, and has its last value.
// The key's node is the one beside that value, so that findings point at its line.
func (r *resolver) merge(mappings []*yaml.Node) []*yaml.Node {
	var content []*yaml.Node
	keyIndex := map[string]int{}

	for _, mapping := range mappings {
		if mapping.Kind != yaml.MappingNode {
			r.fail(mapping, "<< merges mappings only")
			return nil
		}

		for key, value := range Pairs(mapping) {
			index, isSet := keyIndex[key.Value]
			if isSet {
				content[index] = key
				content[index+1] = value
				continue
			}

			keyIndex[key.Value] = len(content)
			content = append(content, key, value)
		}
	}
	return content
}

func (r *resolver) reportDuplicate(key *yaml.Node) {
	duplicate := finding.Errorf(RuleSyntax, r.path, key.Line, "duplicate key %s; keep one of the two", key.Value)
	duplicate.Field = Child(r.field(), key.Value)
	r.duplicates = append(r.duplicates, duplicate)
}

// field names the current node.
func (r *resolver) field() string {
	field := ""
	for _, step := range r.steps {
		if step.key != nil {
			field = Child(field, step.key.Value)
		} else {
			field = Item(field, step.index)
		}
	}
	return field
}
