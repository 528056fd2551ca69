package catalog

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
)

// Outline returns the upgrade graphs as indented lines, to be read in a diff. A channel's
// newest bundle comes first, so a release changes lines that stand close to its name.
// The catalog need not be valid.
func (c Catalog) Outline() string {
	var lines []string

	for _, pkg := range c {
		lines = append(lines, "package "+pkg.Name, "  default channel: "+pkg.DefaultChannel)

		for _, channel := range pkg.Channels {
			lines = append(lines, "  channel "+channel.Name, "    "+channel.describeHeads())

			for _, entry := range slices.Backward(channel.Entries) {
				lines = append(lines, entry.outline()...)
			}
		}
	}

	var text strings.Builder
	for _, line := range lines {
		text.WriteString(finding.Printable(line) + "\n")
	}

	return text.String()
}

// describeHeads names the channel's head, or says why OLM would find none.
func (c Channel) describeHeads() string {
	var names []string
	for _, head := range slices.Backward(c.heads()) {
		names = append(names, head.Name)
	}

	switch len(names) {
	case 0:
		return "head: none, because its bundles replace each other"
	case 1:
		return "head: " + names[0]
	default:
		return fmt.Sprintf("heads: %s (a channel must have one)", strings.Join(names, ", "))
	}
}

// outline gives a line for the bundle, and one for each edge that leads to it.
func (e Entry) outline() []string {
	lines := []string{"    " + e.Bundle.Name}

	if e.Replaces != "" {
		lines = append(lines, "      replaces "+e.Replaces)
	}
	for _, name := range slices.Sorted(slices.Values(e.Skips)) {
		lines = append(lines, "      skips "+name)
	}
	if e.Bundle.SkipRange != "" {
		lines = append(lines, "      skipRange "+e.Bundle.SkipRange)
	}

	return lines
}
