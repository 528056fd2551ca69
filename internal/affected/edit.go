package affected

import (
	"cmp"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"scoper/internal/format/yamlfile"
)

// Edit is one changed field.
type Edit struct {
	Field string `json:"field"`
	// Line is in head's file. For a field that is gone, it is that of its parent.
	Line int `json:"line"`
	// Values are as scoper decodes them, and Written as the files write them.
	Values
	Written Values `json:"-"`

	// onlyDigests says that the field names the same images as before, by other digests.
	onlyDigests bool
	// isUnchanged marks a setting that is new only to a target that came or went.
	isUnchanged bool
}

// Values are those of a field on the two revisions, shortened for display.
type Values struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Added and Removed take the place of Before and After where the field is a list.
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// hiddenFields never show their values: one is a secret, and the other is huge.
var hiddenFields = []string{"pullSecret", "icon"}

// throughJSON returns a value as encoding/json reads it back: maps, lists and scalars.
func throughJSON(value any) any {
	var plain any
	if data, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(data, &plain) // it was just written
	}

	return plain
}

// isEmpty reports whether a value from throughJSON holds nothing but zero values.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case nil:
		return true

	case map[string]any:
		for _, item := range value {
			if !isEmpty(item) {
				return false
			}
		}

		return true

	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isEmpty(item) })

	default:
		return reflect.ValueOf(value).IsZero()
	}
}

// place is where a value stands on one revision. An entry of a list may have another
// field on the other.
type place struct {
	origin yamlfile.Origin
	field  string
}

func (p place) child(key string) place {
	return place{origin: p.origin, field: yamlfile.Child(p.field, key)}
}

func (p place) item(index int) place {
	return place{origin: p.origin, field: yamlfile.Item(p.field, index)}
}

// show gives the value at a place as its file writes it, and "" if the file has none.
func (p place) show(value any) string {
	switch value := value.(type) {
	case map[string]any, []any:
		return show(value)
	case string:
		if value != "" {
			return show(value)
		}
	}

	spelling, known := p.origin.Spelling(p.field)

	switch {
	case spelling != "":
		return show(spelling)
	case known && isEmpty(value):
		return "" // decoding has filled it in
	default:
		return show(value)
	}
}

// edits lists the fields in which two values from throughJSON differ, in the order
// of the file. from and to are where the values stand.
func edits(from, to place, before, after any) []Edit {
	found := editsBelow(from, to, before, after)
	for i := range found {
		found[i].Line = to.origin.Line(found[i].Field)
	}

	slices.SortStableFunc(found, func(a, b Edit) int { return cmp.Compare(a.Line, b.Line) })

	return found
}

// editsBelow descends into objects, and into lists of objects that keep their length.
func editsBelow(from, to place, before, after any) []Edit {
	if reflect.DeepEqual(before, after) {
		return nil
	}

	oldObject, wasObject := before.(map[string]any)
	newObject, isObject := after.(map[string]any)
	onlyObjects := (wasObject || before == nil) && (isObject || after == nil)

	oldList, wasList := before.([]any)
	newList, isList := after.([]any)

	var found []Edit

	switch {
	case onlyObjects && len(oldObject)+len(newObject) > 0:
		for _, key := range keysOfEither(oldObject, newObject) {
			found = append(found, editsBelow(from.child(key), to.child(key), oldObject[key], newObject[key])...)
		}

	case len(oldList) == len(newList) && holdsObject(newList):
		for i := range newList {
			found = append(found, editsBelow(from.item(i), to.item(i), oldList[i], newList[i])...)
		}

	case wasList || isList:
		var decoded, written Values
		decoded.Added, written.Added = missingFrom(oldList, newList, to)
		decoded.Removed, written.Removed = missingFrom(newList, oldList, from)

		found = []Edit{{
			Field:       to.field,
			Values:      decoded,
			Written:     written,
			onlyDigests: differOnlyInDigests(before, after),
		}}

	case slices.Contains(hiddenFields, to.field):
		found = []Edit{{Field: to.field}}

	default:
		found = []Edit{{
			Field:       to.field,
			Values:      Values{Before: show(before), After: show(after)},
			Written:     Values{Before: from.show(before), After: to.show(after)},
			onlyDigests: differOnlyInDigests(before, after),
		}}
	}

	return found
}

// digestPattern matches the end of an image's name: its digest, and any tag before that.
var digestPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(:[\w.-]+)?@sha256:[0-9a-f]+`)
})

func differOnlyInDigests(before, after any) bool {
	withoutDigests := func(value any) string { return digestPattern().ReplaceAllString(compactJSON(value), "") }

	return withoutDigests(before) == withoutDigests(after)
}

func holdsObject(list []any) bool {
	for _, item := range list {
		if _, isObject := item.(map[string]any); isObject {
			return true
		}
	}

	return false
}

// missingFrom shows the items that a list lacks. at is where the items stand.
func missingFrom(list, items []any, at place) (decoded, written []string) {
	inList := map[string]bool{}
	for _, item := range list {
		inList[compactJSON(item)] = true
	}

	for i, item := range items {
		if !inList[compactJSON(item)] {
			decoded = append(decoded, show(item))
			written = append(written, at.item(i).show(item))
		}
	}

	return decoded, written
}

func compactJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON

	return strings.TrimSpace(text.String())
}

// show gives a value in a few words. An object goes by its id or name.
func show(value any) string {
	switch value := value.(type) {
	case nil:
		return ""

	case string:
		oneLine := strings.Join(strings.Fields(value), " ")

		return shorten(cmp.Or(oneLine, `""`))

	case map[string]any:
		id, _ := value["id"].(string)
		name, _ := value["name"].(string)

		return shorten(cmp.Or(id, name, compactJSON(value)))

	default:
		return shorten(compactJSON(value))
	}
}

// shorten keeps both ends of a long text, since digests and versions differ at the far one.
func shorten(text string) string {
	const (
		longest   = 60
		keptStart = 42
		keptEnd   = 12
	)

	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}

	return string(runes[:keptStart]) + "…" + string(runes[len(runes)-keptEnd:])
}
