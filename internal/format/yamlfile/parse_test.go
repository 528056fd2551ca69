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

// parsePlain returns the value of a file that must have no findings.
func parsePlain(t *testing.T, text string) any {
	t.Helper()

	root, findings := yamlfile.ParseOne("f.yaml", []byte(text))
	require.Empty(t, findings)
	return yamlfile.Plain(root)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: größe 🌳\nlist:\n  - a/b\n  - 1\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)

	tests := []struct {
		name string
		text string
	}{
		{name: "CRLF", text: strings.ReplaceAll(clean, "\n", "\r\n")},
		{name: "byte order mark", text: "\ufeff" + clean},
		{name: "UTF-16", text: wide},
		{name: "markers", text: "# a note\n---\n" + clean + "...\n---\n# nothing\n"},
		{name: "directive", text: "%YAML 1.1\n---\n" + clean},
		{name: "JSON", text: "{\n\t\"name\": \"größe 🌳\",\n\t\"list\": [\"a/b\", 1]\n}"},
		{name: "escaped JSON", text: `{"name":"gr\u00f6\u00dfe \ud83c\udf33","list":["a\/b",1]}`},
		{
			name: "merge keys",
			text: "<<: [{name: größe 🌳}, {name: loses, list: loses}]\nlist: [a/b, 1]\n",
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, parsePlain(t, clean), parsePlain(t, test.text))
		})
	}
}

func TestScalars(t *testing.T) {
	tests := []struct {
		text string
		want any
	}{
		{text: `"0123456"`, want: "0123456"},
		{text: `"NO"`, want: "NO"},
		{text: `'9090'`, want: "9090"},
		{text: "!!str 1", want: "1"},
		{text: "2024-01-02", want: "2024-01-02"},
		{text: "1234e56", want: "1234e56"},
		{text: ".inf", want: ".inf"},
		{text: "NO", want: false},
		{text: "on", want: true},
		{text: "9090", want: int64(9090)},
		{text: "1.5", want: 1.5},
		{text: "~", want: nil},
	}

	for _, test := range tests {
		assert.Equal(t, map[string]any{"v": test.want}, parsePlain(t, "v: "+test.text), test.text)
	}
}

func TestSyntaxErrorsGiveTheLineAndTheFix(t *testing.T) {
	const firstLines = "a: 1\nb:\n  c: 2\n"
	tests := []struct {
		text string
		want string // a regular expression
	}{
		{text: " d: 3\ne: 4\n", want: "4: .*check the indentation"},
		{text: "d: 3\n\te: 4\n", want: "5: .*indented with a tab"},
		{text: "d: [x,\n  y\ne: 4\nf: 5\n", want: "[456]: .*missing comma, bracket or quote"},
		{text: "d: 'open\ne: 4\n", want: "4: .*missing comma, bracket or quote"},
		{text: "d:\u00a03\ne: 4\n", want: "4: .*no-break space"},
		{text: "d:\u00a0x\n  e: 4\n", want: "4: .*no-break space"},
		{text: "```\n", want: "4: .*Markdown fence"},
		{text: "d: x: y\n", want: "4: .*quote a value that holds"},
		{text: "d: @x\n", want: "4: .*quote a value that starts with @"},
		{text: "d: *\n", want: `4: .*quote a value that starts with \*`},
		{text: "d: *x\ne: 4\n", want: "4: .*starts with \\*"},
		{text: "d: \"\\d+\"\n", want: "4: .*single quotes"},
		{text: "d: gr\xf6\xdfe\ne: 4\n", want: "4: .*save the file as UTF-8"},
		{text: "d: \x1a\ne: 4\n", want: "4: .*control character"},
		{text: "d: {{ x }}\n", want: "4: .*quote a value that starts with {{"},
		{text: "<<<<<<< HEAD\nd: 1\n=======\n", want: "4: .*merge conflict"},
		{text: "---\nd: 1\n", want: "5: a second YAML document"},
		{text: "<<: 1\n", want: "4: << merges mappings only"},
		{text: "d: &d [*d]\n", want: "4: nesting is deeper"},
		{
			text: "d: " + strings.Repeat("[", 300) + strings.Repeat("]", 300),
			want: "4: nesting is deeper",
		},
	}

	for _, test := range tests {
		root, findings := yamlfile.ParseOne("f.yaml", []byte(firstLines+test.text))

		assert.Nil(t, root, test.text)
		assert.Regexp(t, `^f\.yaml:`+test.want+`.* \[syntax\]$`, findings.String(), test.text)
	}
}

func TestAliasesAreBounded(t *testing.T) {
	// Each line doubles the one before.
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
	assert.Equal(t, 3, findings[0].Line)
	assert.Equal(t, "a[0].b", findings[0].Field)
	assert.Equal(t, map[string]any{"a": []any{map[string]any{"b": int64(2)}}}, yamlfile.Plain(root))
}

func TestUnder(t *testing.T) {
	assert.True(t, yamlfile.Under("name", "name"))
	assert.True(t, yamlfile.Under("name.x", "name"))
	assert.True(t, yamlfile.Under("name[0]", "name"))
	assert.False(t, yamlfile.Under("namespaces", "name"))
	assert.False(t, yamlfile.Under("", "name"))
}

func TestProblemsCompareWithoutLines(t *testing.T) {
	encode := func(firstLine, secondLine int) string {
		data, err := json.Marshal(yamlfile.Problems{
			finding.Errorf("a", "f", firstLine, "x"),
			finding.Errorf("b", "f", secondLine, "y"),
		})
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
		value := yamlfile.Get(root, "a")

		if value != nil && value.Value == "oak" {
			require.True(t, yamlfile.MayContain([]byte(text), "oak"))
		}
	})
}

// Long runs of base64 are lifted out before parsing, which must not show. In the inputs,
// ": @" marks where such a run goes.
func FuzzLongValues(f *testing.F) {
	f.Add("icon: @\nb: @\r\nc: 1")
	f.Add("a: |\n  b: @\n  c")
	f.Add("a: \"b: @\n  c\"")
	f.Add("# a: @\nb: 1")
	f.Add("a: &x\n  b: @\nc: *x")
	f.Add("a: @\n  more")
	f.Add("a: @\n\tb")
	longRun := "iVBORw0KGgoAAAANSUhEUg" + strings.Repeat("+A/9", 600) + "=="

	f.Fuzz(func(t *testing.T, text string) {
		data := []byte(strings.ReplaceAll(text, ": @", ": "+longRun))
		root, findings := yamlfile.ParseOne("f.yaml", data)
		if root == nil || findings != nil {
			return
		}

		var want any
		if err := yaml.Unmarshal(data, &want); err != nil {
			return
		}

		var got any
		require.NoError(t, root.Decode(&got))
		require.Equal(t, strings.Count(fmt.Sprint(want), longRun), strings.Count(fmt.Sprint(got), longRun))
	})
}
