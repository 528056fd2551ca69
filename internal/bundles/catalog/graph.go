package catalog

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// checkGraph applies opm's rules for a channel: it has one head, no cycle and no
// stranded bundle. It returns at most one finding, on the file to edit.
func (c Channel) checkGraph(packageName string) finding.List {
	where := fmt.Sprintf("channel %s of %s", c.Name, packageName)

	heads := c.heads()
	if len(heads) > 1 {
		return finding.List{multipleHeadsFinding(where, heads)}
	}
	if len(heads) == 0 {
		return finding.List{cycleFinding(where, c.cycleOfHeadlessChannel())}
	}

	// OLM never installs a skipped bundle, so the chain from the head ends before one.
	skipped := c.skippedNames()
	fromHead := c.followReplaces(heads[0], skipped)
	if fromHead.cycle != nil {
		return finding.List{cycleFinding(where, fromHead.cycle)}
	}

	var stranded []*inspect.Bundle
	for _, entry := range c.Entries {
		if !skipped[entry.Bundle.Name] && !slices.Contains(fromHead.bundles, entry.Bundle) {
			stranded = append(stranded, entry.Bundle)
		}
	}
	if len(stranded) == 0 {
		return nil
	}

	// A cycle among the stranded bundles is the cause, and so the better report.
	for _, bundle := range slices.Backward(stranded) {
		if cycle := c.followReplaces(bundle, nil).cycle; cycle != nil {
			return finding.List{cycleFinding(where, cycle)}
		}
	}
	return finding.List{strandedFinding(where, fromHead.bundles, stranded)}
}

// heads lists the bundles that nothing replaces or skips, oldest first.
func (c Channel) heads() []*inspect.Bundle {
	superseded := c.skippedNames()
	for _, entry := range c.Entries {
		superseded[entry.Replaces] = true
	}

	var heads []*inspect.Bundle
	for _, entry := range c.Entries {
		if !superseded[entry.Bundle.Name] {
			heads = append(heads, entry.Bundle)
		}
	}
	return heads
}

// skippedNames returns a new set of the names that any entry skips.
func (c Channel) skippedNames() map[string]bool {
	skipped := map[string]bool{}
	for _, entry := range c.Entries {
		for _, name := range entry.Skips {
			skipped[name] = true
		}
	}
	return skipped
}

// findEntry returns the entry of the bundle with the given name.
func (c Channel) findEntry(name string) (Entry, bool) {
	for _, entry := range c.Entries {
		if entry.Bundle.Name == name {
			return entry, true
		}
	}
	return Entry{}, false
}

// replacesChain is a path through a channel, on which each bundle replaces the next.
type replacesChain struct {
	bundles []*inspect.Bundle
	// cycle is the end of bundles if that loops back on itself, and otherwise nil.
	cycle []*inspect.Bundle
}

// followReplaces walks from start to the bundle that it replaces, and so on. It
// stops at a cycle, and before a name that is in stopBefore or not in the channel.
func (c Channel) followReplaces(start *inspect.Bundle, stopBefore map[string]bool) replacesChain {
	var visited []*inspect.Bundle
	entry, found := c.findEntry(start.Name)
	for found {
		if i := slices.Index(visited, entry.Bundle); i >= 0 {
			return replacesChain{bundles: visited, cycle: visited[i:]}
		}
		visited = append(visited, entry.Bundle)

		if stopBefore[entry.Replaces] {
			break
		}
		entry, found = c.findEntry(entry.Replaces)
	}
	return replacesChain{bundles: visited}
}

// cycleOfHeadlessChannel returns a cycle in which each bundle supersedes the next.
// The channel must have no head. Every bundle then has a successor, so a walk
// from successor to successor must come back to a bundle that it has visited.
func (c Channel) cycleOfHeadlessChannel() []*inspect.Bundle {
	var visited []*inspect.Bundle // the latest first
	bundle := c.Entries[0].Bundle
	for {
		if i := slices.Index(visited, bundle); i >= 0 {
			return visited[:i+1]
		}
		visited = slices.Insert(visited, 0, bundle)
		bundle = c.successor(bundle)
	}
}

// successor returns the oldest bundle that replaces or skips the given one, or
// nil for a head.
func (c Channel) successor(bundle *inspect.Bundle) *inspect.Bundle {
	for _, entry := range c.Entries {
		if entry.Replaces == bundle.Name || slices.Contains(entry.Skips, bundle.Name) {
			return entry.Bundle
		}
	}
	return nil
}

// multipleHeadsFinding blames the newest head, which should supersede the others.
func multipleHeadsFinding(where string, heads []*inspect.Bundle) finding.Finding {
	newest := heads[len(heads)-1]
	hint := ""
	if newest.SkipRange != "" {
		hint = " (olm.skipRange alone does not count)"
	}

	return newest.CSV.Errorf(bundles.RuleGraph, "spec.replaces",
		"%s has %d heads, and must have one: %s; name the older in spec.replaces or spec.skips of a newer one%s",
		where, len(heads), joinNamesAndPaths(heads, " and "), hint)
}

// cycleFinding blames the oldest bundle of a cycle, since the one that it
// supersedes cannot be older.
func cycleFinding(where string, cycle []*inspect.Bundle) finding.Finding {
	oldest := slices.MinFunc(cycle, inspect.Compare)
	return oldest.CSV.Errorf(bundles.RuleGraph, "spec.replaces",
		"%s has a cycle: %s supersedes %s; a bundle may replace or skip only older ones",
		where, joinNamesAndPaths(cycle, " supersedes "), cycle[0].Name)
}

// strandedFinding blames the bundle at which the chain from the head ends, since
// it should replace the newest stranded one. stranded is oldest first.
func strandedFinding(where string, fromHead, stranded []*inspect.Bundle) finding.Finding {
	head := fromHead[0]
	chainEnd := fromHead[len(fromHead)-1]
	newestStranded := stranded[len(stranded)-1]

	names := []string{nameAndPath(newestStranded)}
	for _, bundle := range slices.Backward(stranded[:len(stranded)-1]) {
		names = append(names, bundle.Name)
	}

	return chainEnd.CSV.Errorf(bundles.RuleGraph, "spec.replaces",
		"%s has stranded versions, from which no upgrade leads to its head, %s: %s; have %s replace %s",
		where, head.Name, strings.Join(names, ", "), chainEnd.Name, newestStranded.Name)
}

// nameAndPath names a bundle in a message, with the path of its CSV.
func nameAndPath(bundle *inspect.Bundle) string {
	return fmt.Sprintf("%s (%s)", bundle.Name, bundle.CSV.Path)
}

func joinNamesAndPaths(all []*inspect.Bundle, separator string) string {
	names := make([]string, len(all))
	for i, bundle := range all {
		names[i] = nameAndPath(bundle)
	}
	return strings.Join(names, separator)
}
