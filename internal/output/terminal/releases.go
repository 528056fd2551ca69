package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/format/words"
	"scoper/internal/output/releases"
)

// cell is the text of one place in a table. The zero value stands for nothing.
type cell struct {
	text   string
	colour colour
}

// Releases shows a row for each addon and a column for each environment, and then why
// those that are broken are so.
func (s Style) Releases(list releases.List) string {
	header := []cell{{text: "ADDON", colour: bold}}
	for _, environment := range list.Environments {
		header = append(header, cell{text: environment, colour: bold})
	}
	if len(list.Indexes) > 0 {
		header = append(header, cell{text: "(newest bundle)", colour: bold})
	}

	rowByAddon := map[string][]cell{}
	rowOf := func(addon string) []cell {
		if rowByAddon[addon] == nil {
			rowByAddon[addon] = make([]cell, len(header))
			rowByAddon[addon][0].text = addon
		}

		return rowByAddon[addon]
	}

	for _, a := range list.Addons {
		row := rowOf(a.Addon)
		for i, environment := range list.Environments {
			// A folder that cannot be listed may be in any environment.
			if a.Environment == environment || a.Environment == "" {
				row[1+i] = releaseCell(a)
			}
		}
	}
	for _, index := range list.Indexes {
		rowOf(index.Addon)[len(header)-1].text = cmp.Or(index.Release, "unknown")
	}

	rows := [][]cell{header}
	for _, addon := range slices.Sorted(maps.Keys(rowByAddon)) {
		rows = append(rows, rowByAddon[addon])
	}

	return s.table(rows) + s.brokenAddons(list.Addons)
}

// releaseCell falls back on the index's tag or digest, which still tells two environments apart.
func releaseCell(a releases.Addon) cell {
	switch {
	case len(a.Errors) > 0 && a.Release == "":
		return cell{text: "broken", colour: red}
	case len(a.Errors) > 0:
		return cell{text: a.Release + " (broken)", colour: red}
	}

	text := cmp.Or(a.Release, shortImage(a.IndexImage), "no release")
	if a.Disabled {
		return cell{text: text + " (disabled)", colour: faint}
	}

	return cell{text: text}
}

// shortImage returns the start of an image's digest, or else its tag.
func shortImage(image string) string {
	if _, digest, isPinned := strings.Cut(image, "@"); isPinned {
		return fmt.Sprintf("%.15s", digest)
	}

	name := image[strings.LastIndex(image, "/")+1:]
	if _, tag, hasTag := strings.Cut(name, ":"); hasTag {
		return "tag " + tag
	}

	return name
}

// table lays out rows of the same length.
func (s Style) table(rows [][]cell) string {
	const gap = 3

	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, c := range row {
			columns[i] = append(columns[i], s.paint(c.colour, cmp.Or(c.text, "-")))
		}
	}

	return words.Table(columns, gap, s.Width)
}

// brokenAddons gives the first error of each, or returns "".
func (s Style) brokenAddons(addons []releases.Addon) string {
	var lines []string
	for _, a := range addons {
		if len(a.Errors) > 0 {
			lines = append(lines, s.Wrap(4, "  "+s.paint(plain, a.Errors[0])))
		}
	}
	if len(lines) == 0 {
		return ""
	}

	heading := s.paint(red, "A broken addon cannot be rendered. `scoper check --all` lists all its errors.")

	return "\n" + s.Wrap(0, heading) + strings.Join(slices.Compact(lines), "")
}
