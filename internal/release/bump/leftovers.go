package bump

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"scoper/internal/bundles"
	"scoper/internal/format/yamledit"
)

// Leftover is a line that may still belong to the old release. Only a person can tell.
type Leftover struct {
	Path string
	Line int
	// Text is the line, or the part of it that matters.
	Text string
	// Reason says what the line is.
	Reason string
}

// leftovers lists what may still belong to the old release in the edited draft.
func (d *draft) leftovers() []Leftover {
	var all []Leftover
	for _, file := range d.files {
		name := path.Join(d.folder, file.name)
		found := d.leftoverImages(name, file)

		// These values are listed already, or are meant to name the old version.
		explained := map[int][]string{}
		for _, image := range found {
			explained[image.Line] = append(explained[image.Line], image.Text)
		}

		if file.isReleaseConfig() {
			for _, value := range file.yaml.Values() {
				explained[value.Line] = append(explained[value.Line], d.old.Name)
			}
		}

		for _, value := range csvValues(file) {
			if value.Under(replacesPath...) || value.Under(skipsPath...) || value.Under(skipRangePath...) {
				explained[value.Line] = append(explained[value.Line], value.Text)
			}
			if value.Under("metadata", "annotations", "createdAt") && value.Text != "" && !d.isUpstreams {
				date := Leftover{Path: name, Line: value.Line, Text: "createdAt: " + value.Text}
				date.Reason = "the date of " + d.old.Version
				found = append(found, date)
			}
		}

		found = append(found, d.mentionsIn(name, file.bytes(), explained)...)
		slices.SortStableFunc(found, func(a, b Leftover) int { return a.Line - b.Line })
		all = append(all, slices.Compact(found)...)
	}
	return all
}

func csvValues(f *file) []yamledit.Value {
	if !f.isKind(bundles.CSVKind) {
		return nil
	}
	return f.yaml.Values()
}

// mentionsIn lists the lines of a text file that hold the old version, other than in
// the texts that are explained for each line.
func (d *draft) mentionsIn(name string, content []byte, explained map[int][]string) []Leftover {
	if !utf8.Valid(content) || !bytes.Contains(content, []byte(d.old.Version)) {
		return nil
	}

	var mentions []Leftover
	for i, line := range strings.Split(string(content), "\n") {
		for _, text := range explained[i+1] {
			line = strings.Replace(line, text, "…", 1)
		}

		// The new version may start with the old one, as 1.1.0-rc.b does with 1.1.0-rc.
		if mentionsVersion(replaceVersion(line, d.version, ""), d.old.Version) {
			text := excerpt(line, d.old.Version)
			mentions = append(mentions, Leftover{Path: name, Line: i + 1, Text: text, Reason: "mentions " + d.old.Version})
		}
	}
	return mentions
}

// excerpt returns a line or, if it is long, the part around a word.
func excerpt(line, word string) string {
	const context = 60

	before, after, _ := strings.Cut(strings.TrimSpace(line), word)
	if runes := []rune(before); len(runes) > context {
		before = "…" + string(runes[len(runes)-context:])
	}
	if runes := []rune(after); len(runes) > context {
		after = string(runes[:context]) + "…"
	}
	return before + word + after
}

// leftoverImages lists the images of a file that are the old bundle's, and that a
// release may have to change.
func (d *draft) leftoverImages(name string, file *file) []Leftover {
	operators := d.operatorImages()

	var leftovers []Leftover
	for _, value := range shippedValues(file) {
		for _, found := range findImages(value) {
			isOperator := slices.ContainsFunc(operators, func(own image) bool { return own.repository == found.repository })

			isOld := slices.Contains(d.oldImages, found)
			if isLongText(value) {
				// Such a text is copied as it is, and mentionsIn finds the versions in it.
				isOld = !d.isUpstreams && found.digest != ""
			}

			var reason string
			switch {
			case !isOld:
				continue
			case found.digest != "":
				reason = "the same digest as in " + d.old.Version
			case mentionsVersion(found.tag, d.old.Version) && !isOperator:
				reason = "tagged " + d.old.Version + ", but seems not to be released with the operator"
			case isOperator:
				reason = "the same tag as in " + d.old.Version
			default:
				continue
			}
			leftovers = append(leftovers, Leftover{Path: name, Line: value.Line, Text: found.text, Reason: reason})
		}
	}
	return leftovers
}

// leftoverDependencies lists what the operators that are not bumped require of the bundles that go away.
func (r Request) leftoverDependencies(ctx context.Context, layout bundles.Layout, drafts []*draft) []Leftover {
	var removed []bundles.Facts
	for _, d := range drafts {
		if d.isSingle {
			removed = append(removed, d.history...)
		}
	}
	if len(removed) == 0 {
		return nil
	}

	var leftovers []Leftover
	for _, operator := range layout.Operators {
		if slices.ContainsFunc(drafts, func(d *draft) bool { return d.operator.Name == operator.Name }) {
			continue
		}

		for _, bundle := range r.readFacts(ctx, operator) {
			leftovers = append(leftovers, r.dependenciesOn(removed, bundle)...)
		}
	}
	return leftovers
}

func (r Request) dependenciesOn(removed []bundles.Facts, bundle bundles.Facts) []Leftover {
	files, _ := r.readBundle(bundle) // its own target reports a bundle that cannot be read

	var leftovers []Leftover
	for _, file := range files {
		if !file.isMetadata() {
			continue
		}

		for _, value := range file.yaml.Values() {
			i := slices.IndexFunc(removed, func(gone bundles.Facts) bool { return requiresExactly(file, value, gone) })
			if i >= 0 {
				leftovers = append(leftovers, Leftover{
					Path:   path.Join(bundle.Folder, file.name),
					Line:   value.Line,
					Text:   removed[i].Name,
					Reason: "is removed, and still required; bump that operator too, with --operator",
				})
			}
		}
	}
	return leftovers
}

// leftoversOutside lists the mentions of the old version in package/, which is released
// with the bundle, and each startingCSV that names a bundle which goes away.
func (r Request) leftoversOutside(d *draft) []Leftover {
	if isDependency(d.operator) || d.isFlat() {
		return nil
	}

	var leftovers []Leftover

	packageFiles := r.Files.Folder(path.Join(r.Dir, bundles.PackageDir), nil)
	for _, listed := range packageFiles.Files {
		content, _ := fs.ReadFile(packageFiles, listed.Name) // the index reports a file that cannot be read
		leftovers = append(leftovers, d.mentionsIn(path.Join(packageFiles.Path, listed.Name), content, nil)...)
	}

	for _, a := range r.Addons {
		startsFrom := func(bundle bundles.Facts) bool { return bundle.Name != "" && bundle.Name == a.Metadata.StartingCSV }
		if d.isSingle && slices.ContainsFunc(d.history, startsFrom) {
			leftovers = append(leftovers, Leftover{
				Path:   a.Path,
				Line:   a.Line("startingCSV"),
				Text:   "startingCSV: " + a.Metadata.StartingCSV,
				Reason: "not in the next index; change it when that is promoted here",
			})
		}
	}
	return leftovers
}
