package catalog

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// check applies opm's rules for a channel, and says which file to edit.
func (c Channel) check(pkg string) finding.List {
	where := fmt.Sprintf("channel %s of %s", c.Name, pkg)
	heads := c.heads()
	switch {
	case len(heads) > 1:
		return finding.List{twoHeads(where, heads)}
	case len(heads) == 0:
		return finding.List{cycle(where, c.anyCycle())}
	}
	skipped, reached := c.skipped(), []*inspect.Bundle{}
	for entry, found := c.entry(heads[0].Name); found; entry, found = c.entry(entry.Replaces) {
		if i := slices.Index(reached, entry.Bundle); i >= 0 {
			return finding.List{cycle(where, reached[i:])}
		}
		// OLM never installs a skipped bundle, so the way down ends before one.
		if reached = append(reached, entry.Bundle); skipped[entry.Replaces] {
			break
		}
	}
	var stranded []*inspect.Bundle
	for _, entry := range c.Entries {
		if !skipped[entry.Bundle.Name] && !slices.Contains(reached, entry.Bundle) {
			stranded = append(stranded, entry.Bundle)
		}
	}
	if len(stranded) == 0 {
		return nil
	}
	for _, bundle := range slices.Backward(stranded) {
		if loop := c.replacesCycle(bundle); loop != nil {
			return finding.List{cycle(where, loop)}
		}
	}
	return finding.List{strandedBelow(where, reached, stranded)}
}

// replacesCycle returns the cycle that replaces leads to from a bundle, or nil.
func (c Channel) replacesCycle(from *inspect.Bundle) []*inspect.Bundle {
	var walked []*inspect.Bundle
	for entry, found := c.entry(from.Name); found; entry, found = c.entry(entry.Replaces) {
		if i := slices.Index(walked, entry.Bundle); i >= 0 {
			return walked[i:]
		}
		walked = append(walked, entry.Bundle)
	}
	return nil
}

// strandedBelow blames the bundle at which the way down from the head ends.
func strandedBelow(where string, reached, stranded []*inspect.Bundle) finding.Finding {
	last, newest := reached[len(reached)-1], stranded[len(stranded)-1]
	names := []string{located(newest)}
	for _, bundle := range slices.Backward(stranded[:len(stranded)-1]) {
		names = append(names, bundle.Name)
	}
	return last.CSV.Errorf(bundles.RuleGraph, "spec.replaces", "%s has stranded versions, from which no upgrade leads to its head, %s: %s; have %s replace %s",
		where, reached[0].Name, strings.Join(names, ", "), last.Name, newest.Name)
}

// heads lists the bundles that nothing replaces or skips.
func (c Channel) heads() []*inspect.Bundle {
	superseded := c.skipped()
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

func (c Channel) skipped() map[string]bool {
	skipped := map[string]bool{}
	for _, entry := range c.Entries {
		for _, name := range entry.Skips {
			skipped[name] = true
		}
	}
	return skipped
}

func (c Channel) entry(name string) (Entry, bool) {
	if i := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Bundle.Name == name }); i >= 0 {
		return c.Entries[i], true
	}
	return Entry{}, false
}

// anyCycle needs a channel without a head. Every bundle then has a successor,
// so following them must come round.
func (c Channel) anyCycle() []*inspect.Bundle {
	var walked []*inspect.Bundle
	for bundle := c.Entries[0].Bundle; ; {
		if i := slices.Index(walked, bundle); i >= 0 {
			return walked[:i+1]
		}
		walked = slices.Insert(walked, 0, bundle)
		supersedes := func(e Entry) bool { return e.Replaces == bundle.Name || slices.Contains(e.Skips, bundle.Name) }
		bundle = c.Entries[slices.IndexFunc(c.Entries, supersedes)].Bundle
	}
}

func twoHeads(where string, heads []*inspect.Bundle) finding.Finding {
	newest := heads[len(heads)-1]
	hint := ""
	if newest.SkipRange != "" {
		hint = " (olm.skipRange alone does not count)"
	}
	return newest.CSV.Errorf(bundles.RuleGraph, "spec.replaces", "%s has %d heads, and must have one: %s; name the older in spec.replaces or spec.skips of a newer one%s",
		where, len(heads), locatedAll(heads, " and "), hint)
}

// cycle blames the oldest bundle, which must be the one that points forward.
func cycle(where string, members []*inspect.Bundle) finding.Finding {
	oldest := slices.MinFunc(members, inspect.Compare)
	return oldest.CSV.Errorf(bundles.RuleGraph, "spec.replaces", "%s has a cycle: %s supersedes %s; a bundle may replace or skip only older ones",
		where, locatedAll(members, " supersedes "), members[0].Name)
}

func located(bundle *inspect.Bundle) string {
	return fmt.Sprintf("%s (%s)", bundle.Name, bundle.CSV.Path)
}

func locatedAll(all []*inspect.Bundle, separator string) string {
	names := make([]string, len(all))
	for i, bundle := range all {
		names[i] = located(bundle)
	}
	return strings.Join(names, separator)
}
