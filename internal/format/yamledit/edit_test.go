package yamledit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/yamledit"
)

// change is a file's text before an edit, and after it.
type change struct{ before, after string }

// assertEdits makes an edit to each text, also as Windows and as a careless editor save it.
func assertEdits(t *testing.T, name string, edit func(*yamledit.File) error, changes []change) {
	savings := []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\uFEFF" + strings.ReplaceAll(text+"# end\n", "\n", "\r\n") },
		func(text string) string { return strings.TrimSuffix(text, "\n") },
	}

	for _, c := range changes {
		for i, save := range savings {
			if i == 1 && strings.HasPrefix(c.before, `{"`) {
				continue // JSON has no comments
			}

			file, err := yamledit.Open(name, []byte(save(c.before)))
			require.NoError(t, err, c.before)

			assert.NoError(t, edit(file), c.before)
			assert.Equal(t, save(c.after), string(file.Bytes()))
		}
	}
}

func TestSetChangesOneValue(t *testing.T) {
	set := func(f *yamledit.File) error { return f.SetAfter("v", "new", "a", "b") }

	assertEdits(t, "f.yaml", set, []change{
		{"a:\n  b:   old # old\nb: old\n", "a:\n  b:   new # old\nb: old\n"},
		{"a: {é: ü, b: 'it''s'}\n", "a: {é: ü, b: \"new\"}\n"},
		{"a:\n  b: &x !!str old\n", "a:\n  b: &x !!str new\n"},
		{"a:\n  b: two\n    lines\n  c: d\n", "a:\n  b: new\n  c: d\n"},
		{"a:\n  b: >- # old\n    old\n", "a:\n  b: >- # old\n    new\n"},
		{"x: &x old\na:\n  b: *x\n", "x: &x old\na:\n  b: new\n"},
		{"a:\n  b: # soon\n", "a:\n  b: new # soon\n"},
		{"a:\n  b: first\n  b: last\n", "a:\n  b: first\n  b: new\n"},
		{"a:\n  b: old\n---\na:\n  b: old\n", "a:\n  b: new\n---\na:\n  b: old\n"},
		{`{"u": "x\/\ud83d\ude00", "a": {"b": null}}`, `{"u": "x\/\ud83d\ude00", "a": {"b": "new"}}`},

		// The key is missing.
		{"a:\n  v: 1 # one\n  z: 2\n", "a:\n  v: 1 # one\n  b: new\n  z: 2\n"},
		{"a:\n    z:\n    - [1, {}] # list\nc: d\n", "a:\n    z:\n    - [1, {}] # list\n    b: new\nc: d\n"},
		{"a:\n  z: |\n    text\n\n    # more\nc: d\n", "a:\n  z: |\n    text\n\n    # more\n  b: new\nc: d\n"},
		{"c: d\ne: f\n", "c: d\ne: f\na:\n  b: new\n"},
		{"a: {}\n", "a: {\"b\": \"new\"}\n"},
		{"a:\nc: d\n", "a: {\"b\": \"new\"}\nc: d\n"},
		{"{\"a\": {\n\t\"v\": 1\n}}\n", "{\"a\": {\n\t\"v\": 1,\n\t\"b\": \"new\"\n}}\n"},
	})
}

func TestSetKeepsTextText(t *testing.T) {
	for _, text := range []string{"1.2", "no", "null", ">=1.0.0 <2.0.0", "a: b", "a #b", "it's"} {
		for _, before := range []string{"a: old\n", "a: 'old'\n", "z: 1\n", "{z: 1}\n"} {
			file, err := yamledit.Open("f.yaml", []byte(before))
			require.NoError(t, err)

			require.NoError(t, file.Set(text, "a"), before)

			assert.Equal(t, text, file.Get("a"), string(file.Bytes()))
		}
	}
}

func TestDeleteRemovesOneKey(t *testing.T) {
	remove := func(f *yamledit.File) error { return f.Delete("a", "b") }

	assertEdits(t, "f.yaml", remove, []change{
		{"a:\n  # kept\n  b: old\n  c: d\n", "a:\n  # kept\n  c: d\n"},
		{"a:\n  c: d\n  b:\n  - x\n  - y\n", "a:\n  c: d\n"},
		{"a: {b: [x], c: d}\n", "a: {c: d}\n"},
		{"a: {c: d, b: x}\n", "a: {c: d}\n"},
		{"a:\n  b: first\n  c: d\n  b: last\n", "a:\n  c: d\n"},
		{"a:\n  b: only\nc: d\n", "a:\nc: d\n"},
		{"a:\n  c: d\n", "a:\n  c: d\n"},
	})

	removeFirst := func(f *yamledit.File) error { return f.Delete("a") }
	assertEdits(t, "f.yaml", removeFirst, []change{{"a: b\nc: d\n", "c: d\n"}})
}

func TestReplacePassesOverJinja(t *testing.T) {
	replace := func(f *yamledit.File) error {
		return f.Replace(func(v yamledit.Value) string { return strings.ReplaceAll(v.Text, "old", "new") })
	}

	const template = "{# old #}\n{% if é %}\na: {{ host }}/WORD\n{% else %}\na: \"WORD\"\n{% endif %}\n{{ more }}\nb: [WORD]\n"
	assertEdits(t, "f.yaml.j2", replace, []change{
		{strings.ReplaceAll(template, "WORD", "old"), strings.ReplaceAll(template, "WORD", "new")},
	})
	assertEdits(t, "f.json", replace, []change{{`{"a": "x\/old"}`, `{"a": "x/new"}`}})
}

func TestAnEditThatWouldChangeMoreIsRefused(t *testing.T) {
	for _, text := range []string{"a: {b: &x old}\nc: *x\n", "x: &x {b: old}\nz: *x\na: {<<: *x}\nc: &y [*x]\n"} {
		file, err := yamledit.Open("f.yaml", []byte(text))
		require.NoError(t, err)

		assert.ErrorContains(t, file.Delete("a", "b"), "cannot be removed")
		assert.Equal(t, text, string(file.Bytes()))
	}
}
