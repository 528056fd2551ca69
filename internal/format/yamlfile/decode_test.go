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

var schema = &yamlfile.Schema{Formats: map[string]yamlfile.Format{"word": {Pattern: `^[a-z]+$`, Want: "lower-case letters"}}}

func decode(text string) (tree, yamlfile.Origin, finding.List) {
	var decoded tree
	root, findings := yamlfile.ParseOne("f.yaml", []byte(text))
	if root == nil {
		return decoded, yamlfile.Origin{}, findings
	}
	origin, faults := schema.Decode("f.yaml", root, &decoded)
	return decoded, origin, append(findings, faults...)
}

func TestDecode(t *testing.T) {
	got, origin, findings := decode(`x-shared: {tags: &tags {a: b}}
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
`)
	require.Empty(t, findings)
	assert.Equal(t, tree{
		Name: "oak", Leafy: new(true), Mode: "off", Tags: map[string]string{"a": "b"}, Pin: yamlfile.Nullable{Present: true},
		Soils: []string{"clay"}, Notes: yamlfile.Object{"depth": int64(2)}, Shoots: []tree{{Name: "twig", Soils: []string{"sand", "1"}}},
	}, got)
	for field, line := range map[string]int{"name": 2, "shoots[0].soils[1]": 12, "shoots[0].height": 11, "absent": 1} {
		assert.Equal(t, line, origin.Line(field), field)
	}
}

func TestEachFaultIsOneFinding(t *testing.T) {
	for text, want := range map[string]string{
		"{}":                            "1: required field name is missing; add it [schema]",
		"\nnam: oak":                    "2: unknown field nam; did you mean name? [schema]",
		"name: oak\nname2: x":           "2: unknown field name2; remove it [unknown-field]",
		"name: oak\nheigt: 2":           "2: unknown field heigt; did you mean height? [unknown-field]",
		"name: oak\nx-note: a":          "2: unknown field x-note; remove it [unknown-field]",
		"name: ''":                      "1: name must not be empty [schema]",
		"name:":                         "1: name must be text, but is empty [schema]",
		"name: null":                    "1: name must be text, but is empty, as YAML reads null without quotes [schema]",
		"name: Oak":                     `1: name is "Oak", and must be lower-case letters [field-format]`,
		"name: true":                    `1: name must be text, and YAML does not read true as text; quote it: "true" [schema]`,
		"name: oak\nheight: 0":          "2: height is 0, and must be at least 1 [schema]",
		"name: oak\nheight: '2'":        `2: height must be a whole number, without quotes, but is the text "2" [schema]`,
		"name: oak\nmode: quite":        `2: mode is "quite", and must be one of "quiet", "off"; did you mean quiet? [schema]`,
		"name: oak\ntags: {A: b}":       `2: the key "A" of tags must be lower-case letters [field-format]`,
		"name: oak\nnotes: [a]":         "2: notes must be a mapping ({} for none), but is a list [schema]",
		"name: oak\nshoots:\n  - twig":  `3: shoots[0] must be a mapping, but is the text "twig" [schema]`,
		"name: oak\nshoots: {name: ab}": "2: shoots must be a list ([] for none), but is a mapping [schema]",
		"name: oak\nold: x":             "2: warning: old is deprecated; remove it [deprecated-field]",
	} {
		_, _, findings := decode(text)
		assert.Equal(t, "f.yaml:"+want, findings.String())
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
		for _, f := range findings {
			require.Positive(t, f.Line)
		}
	})
}
