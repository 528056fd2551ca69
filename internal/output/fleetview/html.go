package fleetview

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's files
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
)

// How much a cell's panel shows, so that the page does not grow with the clusters.
const (
	maxPanelDetails  = 8
	maxPanelLags     = 8
	maxPanelClusters = 10
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// pageTemplate is parsed on first use, since most commands never need it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"text":        func(value any) string { return shown(fmt.Sprint(value)) },
		"printable":   finding.Printable,
		"split":       strings.Split,
		"count":       words.Count,
		"commit":      status.ShortCommit,
		"version":     status.VersionOf,
		"anchor":      anchorOf,
		"countPlaces": countPlaces,
		"areShards":   areShards,
		"severity":    severityClass,
		"stage":       func(name string) stage { return stageOf(rollout.Phase(name)) },
		"time":        func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") },
		"isWeb":       isWebAddress,
		"clusters":    func(names []string) string { return joinFirst(names, maxPanelClusters, shown) },
		"panel":       panelOf,
	}

	// Indentation would otherwise be repeated for every cell.
	var source strings.Builder
	for line := range strings.Lines(pageSource) {
		source.WriteString(strings.TrimLeft(line, " "))
	}

	return template.Must(template.New("page").Funcs(functions).Parse(source.String()))
})

// HTML returns the view as one page, which requests nothing and carries its own
// Content-Security-Policy. It is safe for concurrent use.
func HTML(report status.Report) ([]byte, error) {
	f := arrange(report)

	p := page{
		Policy: contentSecurityPolicy(),
		Style:  template.CSS(pageStyle),
		Script: template.JS(pageScript),

		Head:     report.Head,
		ReadAt:   lastObserved(report.Rows),
		Totals:   f.totals(),
		Grids:    f.grids,
		Cells:    f.cells,
		Problems: f.problems,
		UnderWay: f.underWay,
		fleet:    f,
	}

	var out bytes.Buffer
	if err := pageTemplate().Execute(&out, p); err != nil {
		return nil, fmt.Errorf("writing the page: %w", err)
	}
	return out.Bytes(), nil
}

// page is what page.html shows.
type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Head string
	// ReadAt is zero if no shard has a record that could be read.
	ReadAt   time.Time
	Totals   totals
	Grids    []grid
	Cells    []*cell
	Problems []group
	UnderWay []group

	fleet fleet
}

// pageGroup is a group with its places in words.
type pageGroup struct {
	group
	Where []string
}

// Worded returns a group with the places of each entry in words.
func (p page) Worded(g group) pageGroup {
	worded := pageGroup{group: g}
	for _, e := range g.Entries {
		worded.Where = append(worded.Where, p.fleet.where(e.Places, shown))
	}
	return worded
}

// contentSecurityPolicy allows the page's own style and script, and its empty icon.
func contentSecurityPolicy() string {
	return fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'",
		hashSource(pageStyle), hashSource(pageScript))
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func lastObserved(rows []status.Row) time.Time {
	var last time.Time
	for _, row := range rows {
		if row.ObservedAt != nil && row.ObservedAt.After(last) {
			last = row.ObservedAt.UTC()
		}
	}
	return last
}

// shown clips a text, and spells out the characters that could hide or reorder others.
func shown(text string) string {
	return finding.Printable(clip(text))
}

// anchorOf returns an id that stays the same from one page to the next, so that a
// link to a cell keeps working. No two places have the same.
func anchorOf(place status.Place) string {
	var parts []string
	for _, name := range []string{place.Environment, place.Addon, place.Shard} {
		var part strings.Builder
		for _, b := range []byte(name) {
			if b == '-' || (b < utf8.RuneSelf && isAlphanumeric(rune(b))) {
				part.WriteByte(b)
			} else {
				fmt.Fprintf(&part, "_%02x", b)
			}
		}
		parts = append(parts, part.String())
	}
	return strings.Join(parts, ".")
}

func severityClass(severity status.Severity) string {
	return map[status.Severity]string{
		status.Fine:     "fine",
		status.UnderWay: "busy",
		status.Unsure:   "unsure",
		status.Warning:  "warning",
		status.Critical: "critical",
	}[severity]
}

func isWebAddress(address string) bool {
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	return isWeb && len(address) <= maxTextLength
}

// panel is what the page shows of a cell that has been opened.
type panel struct {
	Notes []note
	Lags  []status.Lag
	// MoreLags counts the causes that are left out.
	MoreLags int
	// Events has the newest first.
	Events []rollout.Event
}

// note is a diagnosis in a panel.
type note struct {
	status.Advice
	Details []string
	Command string
}

func panelOf(c *cell) panel {
	var p panel
	p.Lags, p.MoreLags = firstOf(c.Lagging, maxPanelLags)

	p.Events = slices.Clone(c.History)
	slices.Reverse(p.Events)

	for _, diagnosis := range c.Diagnoses {
		p.Notes = append(p.Notes, noteOf(diagnosis))
	}
	return p
}

func noteOf(diagnosis status.Diagnosis) note {
	n := note{Advice: diagnosis.Advice, Command: diagnosis.Command}

	// The panel has a list of its own for lagging clusters.
	details := slices.DeleteFunc(slices.Clone(diagnosis.Details), func(d status.Detail) bool { return d.IsLag })

	details, more := firstOf(details, maxPanelDetails)
	for _, detail := range details {
		n.Details = append(n.Details, describeDetail(detail))
	}
	if more > 0 {
		n.Details = append(n.Details, fmt.Sprintf("and %d more", more))
	}
	return n
}
