package yamlfile_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

type tree struct {
	Name   string              `json:"name" must:"fill" format:"word"`
	Height int                 `json:"height" min:"1"`
	Leafy  *bool               `json:"leafy"`
	Mode   string              `json:"mode" enum:"quiet|off"`
	Tags   map[string]string   `json:"tags" format:"word"`
	Pin    yamlfile.Nullable   `json:"pin"`
	Soils  yamlfile.TextOrList `json:"soils"`
	Notes  yamlfile.Object     `json:"notes"`
	Old    string              `json:"old" deprecated:"remove it"`
	Shoots []tree              `json:"shoots"`
}

var schema = &yamlfile.Schema{
	Formats: map[string]yamlfile.Format{
		"word": {Pattern: `^[a-z]+$`, Want: "lower-case letters"},
	},
}

// decode parses and decodes text, and returns the findings of both steps.
func decode(text string) (tree, yamlfile.Origin, finding.List) {
	var decoded tree
	root, parseFindings := yamlfile.ParseOne("f.yaml", []byte(text))
	if root == nil {
		return decoded, yamlfile.Origin{}, parseFindings
	}

	origin, decodeFindings := schema.Decode("f.yaml", root, &decoded)
	return decoded, origin, append(parseFindings, decodeFindings...)
}

func TestDecode(t *testing.T) {
	const text = `x-shared: {tags: &tags {a: b}}
name: oak
height:
leafy: yes
mode: off
tags: *tags
pin: null
soils: clay
notes: {depth: 2}
shoots:
  - name: twig
    soils: [sand, "1"]
`
	want := tree{
		Name:   "oak",
		Leafy:  new(true),
		Mode:   "off",
		Tags:   map[string]string{"a": "b"},
		Pin:    yamlfile.Nullable{Present: true},
		Soils:  yamlfile.TextOrList{Text: "clay"},
		Notes:  yamlfile.Object{"depth": int64(2)},
		Shoots: []tree{{Name: "twig", Soils: yamlfile.TextOrList{List: []string{"sand", "1"}}}},
	}

	got, origin, findings := decode(text)

	require.Empty(t, findings)
	assert.Equal(t, want, got)
	assert.Equal(t, 2, origin.Line("name"))
	assert.Equal(t, 12, origin.Line("shoots[0].soils[1]"))
	assert.Equal(t, 11, origin.Line("shoots[0].height"))
	assert.Equal(t, 1, origin.Line("absent"))
}

func TestEachProblemIsOneFinding(t *testing.T) {
	tests := []struct {
		text string
		want string
	}{
		{text: "{}", want: "1: required field name is missing; add it as text [schema]"},
		{text: "\nnam: oak", want: "2: unknown field nam; did you mean name? [schema]"},
		{text: "name: oak\nname2: x", want: "2: unknown field name2; remove it [unknown-field]"},
		{
			text: "name: oak\nheigt: 2",
			want: "2: unknown field heigt; did you mean height? [unknown-field]",
		},
		{text: "name: oak\nx-note: a", want: "2: unknown field x-note; remove it [unknown-field]"},
		{text: "name: ''", want: "1: name must not be empty [schema]"},
		{text: "name:", want: "1: name must be text, but is empty [schema]"},
		{
			text: "name: null",
			want: "1: name must be text, but is empty, as YAML reads null without quotes [schema]",
		},
		{text: "name: Oak", want: `1: name is "Oak", and must be lower-case letters [field-format]`},
		{
			text: "name: true",
			want: `1: name must be text, and YAML does not read true as text; quote it: "true" [schema]`,
		},
		{text: "name: oak\nheight: 0", want: "2: height is 0, and must be at least 1 [schema]"},
		{
			text: "name: oak\nheight: '2'",
			want: `2: height must be a whole number, without quotes, but is the text "2" [schema]`,
		},
		{
			text: "name: oak\nmode: quite",
			want: `2: mode is "quite", and must be one of "quiet", "off"; did you mean quiet? [schema]`,
		},
		{
			text: "name: oak\ntags: {A: b}",
			want: `2: the key "A" of tags must be lower-case letters [field-format]`,
		},
		{
			text: "name: oak\nnotes: [a]",
			want: "2: notes must be a mapping ({} for none), but is a list [schema]",
		},
		{
			text: "name: oak\nshoots:\n  - twig",
			want: `3: shoots[0] must be a mapping, but is the text "twig" [schema]`,
		},
		{
			text: "name: oak\nshoots: {name: ab}",
			want: "2: shoots must be a list ([] for none), but is a mapping [schema]",
		},
		{
			text: "name: oak\nold: x",
			want: "2: warning: old is deprecated; remove it [deprecated-field]",
		},
	}

	for _, test := range tests {
		_, _, findings := decode(test.text)
		assert.Equal(t, "f.yaml:"+test.want, findings.String())
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: &a oak\ntags: {<<: {a: *a}}\nnotes: {a: [1.5, .nan, !!binary aGk=]}\nshoots: [{name: 1}]")
	f.Add("a: [\n\tb")
	f.Add(`{"name": "\ud83c\udf33"}`)

	f.Fuzz(func(t *testing.T, text string) {
		decoded, _, findings := decode(text)

		_, err := json.Marshal(decoded)
		require.NoError(t, err, "inputs are compared as JSON")
		require.True(t, findings.Failed() || decoded.Name != "")
		for _, problem := range findings {
			require.Positive(t, problem.Line)
		}
	})
}
