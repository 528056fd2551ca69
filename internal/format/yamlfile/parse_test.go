package yamlfile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func plain(t *testing.T, text string) any {
	t.Helper()
	root, findings := yamlfile.ParseOne("f.yaml", []byte(text))
	require.Empty(t, findings)
	return yamlfile.Plain(root)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: größe 🌳\nlist:\n  - a/b\n  - 1\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte order mark": "\ufeff" + clean,
		"UTF-16":          wide,
		"markers":         "# a note\n---\n" + clean + "...\n---\n# nothing\n",
		"directive":       "%YAML 1.1\n---\n" + clean,
		"JSON":            "{\n\t\"name\": \"größe 🌳\",\n\t\"list\": [\"a/b\", 1]\n}",
		"escaped JSON":    `{"name":"gr\u00f6\u00dfe \ud83c\udf33","list":["a\/b",1]}`,
		"merge keys":      "<<: [{name: größe 🌳}, {name: loses, list: loses}]\nlist: [a/b, 1]\n",
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, plain(t, clean), plain(t, text)) })
	}
}

func TestScalars(t *testing.T) {
	for text, want := range map[string]any{
		`"0123456"`: "0123456", `"NO"`: "NO", `'9090'`: "9090", "!!str 1": "1", "2024-01-02": "2024-01-02", "1234e56": "1234e56", ".inf": ".inf",
		"NO": false, "on": true, "9090": int64(9090), "1.5": 1.5, "~": nil,
	} {
		assert.Equal(t, map[string]any{"v": want}, plain(t, "v: "+text), text)
	}
}

func TestSyntaxErrorsGiveTheLineAndTheFix(t *testing.T) {
	const head = "a: 1\nb:\n  c: 2\n"
	for text, want := range map[string]string{
		" d: 3\ne: 4\n":                 "4: .*check the indentation",
		"d: 3\n\te: 4\n":                "5: .*indented with a tab",
		"d: [x,\n  y\ne: 4\nf: 5\n":     "[456]: .*missing comma, bracket or quote",
		"d: 'open\ne: 4\n":              "4: .*missing comma, bracket or quote",
		"d:\u00a03\ne: 4\n":             "4: .*no-break space",
		"d:\u00a0x\n  e: 4\n":           "4: .*no-break space",
		"```\n":                         "4: .*Markdown fence",
		"d: x: y\n":                     "4: .*quote a value that holds",
		"d: @x\n":                       "4: .*quote a value that starts with @",
		"d: *x\ne: 4\n":                 "4: .*starts with \\*",
		"d: \"\\d+\"\n":                 "4: .*single quotes",
		"d: gr\xf6\xdfe\ne: 4\n":        "4: .*save the file as UTF-8",
		"d: \x1a\ne: 4\n":               "4: .*control character",
		"d: {{ x }}\n":                  "4: .*quote a value that starts with {{",
		"<<<<<<< HEAD\nd: 1\n=======\n": "4: .*merge conflict",
		"---\nd: 1\n":                   "5: a second YAML document",
		"<<: 1\n":                       "4: << merges mappings only",
		"d: &d [*d]\n":                  "4: nesting is deeper",
		"d: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "4: nesting is deeper",
	} {
		root, findings := yamlfile.ParseOne("f.yaml", []byte(head+text))
		assert.Nil(t, root, text)
		assert.Regexp(t, `^f\.yaml:`+want+`.* \[syntax\]$`, findings.String(), text)
	}
}

func TestAliasesAreBounded(t *testing.T) {
	text := "l0: &l0 [x]\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i, i-1)
	}
	_, findings := yamlfile.Parse("f.yaml", []byte(text))
	assert.Contains(t, findings.String(), "aliases expand past the limit")
}

func TestARepeatedKeyIsReportedAndTheLastIsKept(t *testing.T) {
	root, findings := yamlfile.ParseOne("f.yaml", []byte("a:\n  - b: 1\n    b: 2\n"))
	require.Len(t, findings, 1)
	assert.Equal(t, []any{3, "a[0].b"}, []any{findings[0].Line, findings[0].Field})
	assert.Equal(t, map[string]any{"a": []any{map[string]any{"b": int64(2)}}}, yamlfile.Plain(root))
}

func TestUnder(t *testing.T) {
	for field, want := range map[string]bool{"name": true, "name.x": true, "name[0]": true, "namespaces": false, "": false} {
		assert.Equal(t, want, yamlfile.Under(field, "name"), field)
	}
}

func TestProblemsCompareWithoutLines(t *testing.T) {
	encode := func(first, second int) string {
		data, err := json.Marshal(yamlfile.Problems{finding.Errorf("a", "f", first, "x"), finding.Errorf("b", "f", second, "y")})
		require.NoError(t, err)
		return string(data)
	}
	assert.Equal(t, encode(1, 2), encode(9, 3))
}

// A file that holds a word must never be passed over unparsed.
func FuzzMayContain(f *testing.F) {
	f.Add("a: oak")
	f.Add(`a: "\x6fak"`)
	f.Add("a: \"o\\\n  ak\"")
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := yamlfile.ParseOne("f.yaml", []byte(text))
		if value := yamlfile.Get(root, "a"); value != nil && value.Value == "oak" {
			require.True(t, yamlfile.MayContain([]byte(text), "oak"))
		}
	})
}

// Long runs of base64 take a shortcut, which must not show.
func FuzzLongValues(f *testing.F) {
	for _, text := range []string{"icon: @\nb: @\r\nc: 1", "a: |\n  b: @\n  c", "a: \"b: @\n  c\"", "# a: @\nb: 1", "a: &x\n  b: @\nc: *x", "a: @\n  more", "a: @\n\tb"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const short = "iVBORw0KGgoAAAANSUhEUg"
		long := short + strings.Repeat("+A/9", 600) + "=="
		text = strings.ReplaceAll(text, ": @", ": "+long)
		var want any
		root, findings := yamlfile.ParseOne("f.yaml", []byte(text))
		if root == nil || findings != nil || yaml.Unmarshal([]byte(text), &want) != nil {
			return
		}
		var got any
		require.NoError(t, root.Decode(&got))
		require.Equal(t, strings.Count(fmt.Sprint(want), long), strings.Count(fmt.Sprint(got), long))
	})
}
