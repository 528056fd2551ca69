package fleetview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
	"scoper/internal/output/gather"
)

// How much a group shows.
const (
	maxEntries    = 8
	maxCommands   = 3
	maxClusters   = 3
	maxTextLength = 500
)

// addonPlaceholder stands for the addon's id in a text that several addons share.
const addonPlaceholder = "<addon>"

// group is one piece of advice, with every place that it applies to.
type group struct {
	status.Advice
	Places  []status.Place
	Entries []entry
	// Commands has the first few, and MoreCommands counts the others.
	Commands     []string
	MoreCommands int
}

// entry is one detail of a group, with the places that share it.
type entry struct {
	Places []status.Place
	// Text is empty for the places that have no detail.
	Text string
}

// groupsOf gathers the diagnoses that have the same advice. The worst come first, and
// among them those that apply to most places.
func groupsOf(diagnoses []status.Diagnosis) []group {
	var groups []group
	for _, same := range gather.By(diagnoses, func(d status.Diagnosis) status.Advice { return d.Advice }) {
		groups = append(groups, groupOf(same))
	}

	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(len(b.Places), len(a.Places)))
	})
	return groups
}

// rank puts whole shards before all else, since what cannot be read may be the worst.
func rank(g group) status.Severity {
	if areShards(g.Places) {
		return status.Critical + 1
	}
	return g.Severity
}

// placedDetail is one detail of one diagnosis.
type placedDetail struct {
	status.Detail
	place status.Place
}

func groupOf(diagnoses []status.Diagnosis) group {
	g := group{Advice: diagnoses[0].Advice}

	var details []placedDetail
	var commands []string
	for _, diagnosis := range diagnoses {
		g.Places = append(g.Places, diagnosis.Place)
		if diagnosis.Command != "" {
			commands = append(commands, diagnosis.Command)
		}

		for _, detail := range diagnosis.Details {
			details = append(details, placedDetail{Detail: detail, place: diagnosis.Place})
		}
		if len(diagnosis.Details) == 0 {
			details = append(details, placedDetail{place: diagnosis.Place})
		}
	}

	g.Places = distinct(g.Places)
	g.Commands, g.MoreCommands = firstOf(distinct(commands), maxCommands)

	for _, same := range gather.By(details, placedDetail.generalText) {
		g.Entries = append(g.Entries, entryOf(same))
	}
	slices.SortStableFunc(g.Entries, func(a, b entry) int { return cmp.Compare(len(b.Places), len(a.Places)) })
	if !g.ListsAll {
		g.Entries = shorten(g.Entries)
	}
	return g
}

// generalText is the same for details that differ only in their addon's id.
func (d placedDetail) generalText() string {
	return replaceWord(d.Text, d.place.Addon, addonPlaceholder)
}

// entryOf joins details that have the same general text.
func entryOf(details []placedDetail) entry {
	var places []status.Place
	var clusters []string
	text := details[0].Text

	for _, detail := range details {
		places = append(places, detail.place)
		clusters = append(clusters, detail.Clusters...)
		if detail.Text != details[0].Text {
			text = detail.generalText()
		}
	}

	joined := status.Detail{Text: text, Clusters: distinct(clusters)}
	return entry{Places: distinct(places), Text: describeDetail(joined)}
}

// describeDetail gives a detail's text and its first few clusters.
func describeDetail(detail status.Detail) string {
	text := clip(detail.Text)
	if len(detail.Clusters) == 0 {
		return text
	}

	clusters := words.Count(len(detail.Clusters), "cluster") + ": " + joinFirst(detail.Clusters, maxClusters, asIs)
	if text == "" {
		return clusters
	}
	return text + " (" + clusters + ")"
}

// shorten keeps the first entries, and names the places of the others in a last one.
func shorten(entries []entry) []entry {
	if len(entries) <= maxEntries+1 {
		return entries
	}

	var places []status.Place
	for _, other := range entries[maxEntries:] {
		places = append(places, other.Places...)
	}
	text := fmt.Sprintf("%d other details; narrow to an addon or a shard to read them", len(entries)-maxEntries)

	return append(entries[:maxEntries], entry{Places: distinct(places), Text: text})
}

// replaceWord replaces a word wherever no letter or digit touches it.
func replaceWord(text, word, replacement string) string {
	if word == "" {
		return text
	}

	parts := strings.Split(text, word)

	var out strings.Builder
	out.WriteString(parts[0])
	for i, after := range parts[1:] {
		previous, _ := utf8.DecodeLastRuneInString(parts[i])
		next, _ := utf8.DecodeRuneInString(after)

		if isAlphanumeric(previous) || isAlphanumeric(next) {
			out.WriteString(word)
		} else {
			out.WriteString(replacement)
		}
		out.WriteString(after)
	}
	return out.String()
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// clip shortens a message of any length.
func clip(text string) string {
	if len(text) <= maxTextLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextLength], "") + "…"
}

// distinct keeps the first of equal values.
func distinct[T comparable](values []T) []T {
	var kept []T
	seen := map[T]bool{}

	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

// firstOf keeps at most limit values, and counts the rest.
func firstOf[T any](values []T, limit int) (kept []T, more int) {
	kept = values[:min(len(values), limit)]
	return kept, len(values) - len(kept)
}

// joinFirst lists the first names, and says how many more there are.
func joinFirst(names []string, limit int, quote func(string) string) string {
	kept, more := firstOf(names, limit)

	var quoted []string
	for _, name := range kept {
		quoted = append(quoted, quote(name))
	}

	list := strings.Join(quoted, ", ")
	if more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func asIs(text string) string { return text }
