package finding

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Known is an error as a baseline recorded it, perhaps for an earlier release of the
// addon, and in the words of an earlier release of scoper.
type Known struct {
	Check   string `json:"check"`
	Path    string `json:"path"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

// AsKnown returns what a baseline records of a finding. YAML cannot hold bytes that
// are not UTF-8 as text, so those are replaced.
func (f Finding) AsKnown() Known {
	return Known{
		Check:   f.Check,
		Path:    toValidUTF8(f.Path),
		Field:   toValidUTF8(f.Field),
		Message: toValidUTF8(f.Message),
	}
}

func toValidUTF8(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// RulesOfOneRelease lists the rules whose errors say that one release is unreadable,
// misnamed, unpublished or out of place. The same error in the next is a new mistake.
func RulesOfOneRelease() []string {
	return []string{
		"bundle-layout",
		"bundle-version",
		"catalog-template",
		"committed-catalog",
		"crd-change",
		"deployment-selector",
		"image-reference",
		"index-content",
		"index-image",
		"legacy-channels",
		"promotion",
		"related-images",
		"release-config",
		"starting-csv",
		"syntax",
		"template-image",
		"test-harness",
		"upgrade-graph",
	}
}

// Recognize returns the indexes of the errors that are known. An entry stands for one
// error of a file. A file without entries, such as a new imageset, takes those of the
// one earlier release that fits it best.
func (l List) Recognize(known []Known) []int {
	if len(known) == 0 {
		return nil
	}

	errorsByPath := map[string][]int{}
	for i, f := range l {
		if f.Severity == Error && !f.Blocks {
			file := toValidUTF8(f.Path)
			errorsByPath[file] = append(errorsByPath[file], i)
		}
	}

	knownByPath := map[string][]Known{}
	for _, entry := range known {
		knownByPath[entry.Path] = append(knownByPath[entry.Path], entry)
	}

	var recognized []int
	for file, indexes := range errorsByPath {
		var best []int
		for _, other := range filesThatStandFor(file, knownByPath) {
			if matched := l.match(indexes, knownByPath[other]); len(matched) > len(best) {
				best = matched
			}
		}
		recognized = append(recognized, best...)
	}

	slices.Sort(recognized)
	return recognized
}

// filesThatStandFor returns the file itself if it has entries, and otherwise the same
// file of other releases.
func filesThatStandFor(file string, knownByPath map[string][]Known) []string {
	if len(knownByPath[file]) > 0 {
		return []string{file}
	}

	wanted := pathInAnyRelease(file)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(knownByPath)), func(other string) bool {
		return pathInAnyRelease(other) != wanted
	})
}

// match pairs the findings at indexes with entries, the closest pairs first, and
// returns the indexes that found one.
func (l List) match(indexes []int, entries []Known) []int {
	unused := slices.Clone(entries)

	var matched []int
	for _, level := range []likeness{sameMessage, sameValues, samePlace} {
		for _, i := range indexes {
			if slices.Contains(matched, i) {
				continue
			}

			at := slices.IndexFunc(unused, func(entry Known) bool { return entry.likenessTo(l[i]) == level })
			if at >= 0 {
				matched = append(matched, i)
				unused = slices.Delete(unused, at, at+1)
			}
		}
	}
	return matched
}

// likeness says on what grounds an entry is taken for a finding.
type likeness int

const (
	different likeness = iota
	sameMessage
	// sameValues is a message in other words that names all the faulty values.
	sameValues
	// samePlace is a message so unlike the finding's that only its rule and field can tell.
	samePlace
)

// likenessTo compares an entry with a finding in the same file, of this release or another.
func (k Known) likenessTo(f Finding) likeness {
	now := f.AsKnown()
	if k.Check != now.Check || withoutIndexes(k.Field) != withoutIndexes(now.Field) {
		return different
	}

	split := wordsInAnyRelease
	if slices.Contains(RulesOfOneRelease(), k.Check) {
		if k.Path != now.Path {
			return different
		}
		split = wordsOf
	}

	recorded := split(k.Message)
	current := split(now.Message)
	if slices.Equal(recorded, current) {
		return sameMessage
	}

	// Without a value or a field, only its words tell one error of a file from another.
	fault := split(faultOf(now.Message))
	values := intersection(fault, split(toValidUTF8(f.Values)))
	if len(values) == 0 && now.Field == "" {
		values = fault
	}

	switch {
	case len(intersection(values, split(faultOf(k.Message)))) == len(values):
		return sameValues
	case now.Field != "" && !sharePhrase(recorded, current):
		return samePlace
	default:
		return different
	}
}

// faultOf returns the opening of a message, which says what is there. What follows says
// what should be, and how to get there.
func faultOf(message string) string {
	message, _, _ = strings.Cut(message, "; ")
	message, _, _ = strings.Cut(message, ", and ")
	return message
}

// intersection returns the words of a that b has too.
func intersection(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) })
}

// sharePhrase reports whether two messages have three words in a row in common. They are
// then worded alike, so that where they differ, the errors do.
func sharePhrase(a, b []string) bool {
	const length = 3

	text := " " + strings.Join(b, " ") + " "
	for i := 0; i+length <= len(a); i++ {
		if strings.Contains(text, " "+strings.Join(a[i:i+length], " ")+" ") {
			return true
		}
	}
	return false
}

// wordsOf returns the words of a text, without list indexes and the punctuation around them.
func wordsOf(text string) []string {
	words := strings.Fields(withoutIndexes(text))
	for i, word := range words {
		words[i] = strings.Trim(word, `"',;:()[]`)
	}
	return words
}

// wordsInAnyRelease is wordsOf without versions, and without images' tags and digests.
func wordsInAnyRelease(text string) []string {
	words := wordsOf(text)
	for i, word := range words {
		words[i] = withoutVersions(taggedImage().ReplaceAllString(word, "$1"))
	}
	return words
}

// pathInAnyRelease returns a text that is the same for a file in each release.
func pathInAnyRelease(file string) string {
	dir, name := path.Split(file)
	if path.Base(path.Dir(path.Clean(dir))) == "addonimagesets" {
		return dir + "*"
	}

	isInBundle := version().MatchString(dir)
	lowerName := strings.ToLower(name)
	isCSV := strings.Contains(lowerName, "clusterserviceversion") || strings.Contains(lowerName, "csv")
	if isInBundle && isCSV {
		return withoutVersions(dir) + "csv"
	}
	return withoutVersions(file)
}

func withoutVersions(text string) string { return version().ReplaceAllString(text, "*") }

var (
	version = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`v?\d+\.\d+[0-9A-Za-z.+-]*`)
	})
	// taggedImage has the image's repository as its first group.
	taggedImage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\w.:-]+(?:/[\w.-]+)+)[:@][\w.:@-]+$`)
	})
)
