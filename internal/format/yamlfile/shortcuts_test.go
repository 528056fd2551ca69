package yamlfile

// This package avoids the YAML library's work in two ways: lift and Search. Each has a
// property that holds it to what the library alone gives, and a benchmark of what it saves.

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"scoper/internal/testutil/proptest"
)

func TestMain(m *testing.M) { proptest.Main(m, 2000) }

// The nodes must be equal in every field, with their tags, styles, comments, lines and
// columns. So must the findings, with their lines and messages.
func TestLiftingChangesNoNodeAndNoFinding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(filesWithRuns.Draw(t, "file"))
		wantRoots, wantFindings := parseDocuments("f.yaml", data, nil)

		roots, findings := Parse("f.yaml", data)

		require.Equal(t, wantFindings, findings)
		require.Equal(t, wantRoots, roots)
	})
}

// filesWithRuns generates files that have long runs of base64 in all kinds of places.
var filesWithRuns = rapid.Custom(func(t *rapid.T) string {
	var file strings.Builder
	for i := range rapid.IntRange(1, 4).Draw(t, "snippets") {
		snippet := snippets.Draw(t, "snippet")
		snippet = strings.ReplaceAll(snippet, "KEY", string(rune('p'+i)))
		for strings.Contains(snippet, "RUN") {
			snippet = strings.Replace(snippet, "RUN", runs.Draw(t, "run"), 1)
		}
		file.WriteString(snippet)
	}

	lineBreak := rapid.SampledFrom([]string{"\n", "\n", "\r\n", "\r"}).Draw(t, "line break")
	text := strings.ReplaceAll(file.String(), "\n", lineBreak)
	if rapid.Bool().Draw(t, "last line is open") {
		text = strings.TrimSuffix(text, lineBreak)
	}
	return text
})

// snippets generates parts of a file. RUN marks the place of a run, and KEY that of a key
// that no other snippet has. Most are valid, so that most files are.
var snippets = rapid.OneOf(
	validSnippets, validSnippets, validSnippets, validSnippets, validSnippets,
	brokenSnippets,
)

var validSnippets = rapid.SampledFrom([]string{
	// Values.
	"KEY: RUN\n",
	"KEY: RUN\n  continued\n",
	"KEY: RUN # comment\n",
	"KEY: !!binary RUN\n",
	"KEY:\n  - a: RUN\n    b:\n  - c: RUN\n",
	"KEY: {a: RUN\n  , b: [c: RUN\n  ]}\n",
	// Keys.
	"? KEY\n: RUN\n",
	"? 'KEY: RUN\n  '\n",
	"same: RUN\nsame: RUN\n",
	// The inside of other scalars.
	"KEY: |\n  a: RUN\n  b\n",
	"KEY: >-\n  a: RUN\n  b: RUN\n",
	"KEY: 'a: RUN\n  b'\n",
	"KEY: \"a\\t: RUN\n  b\"\n",
	// Comments.
	"# head: RUN\nKEY: a\n",
	"KEY: # line: RUN\n",
	"KEY:\n  a: b\n  # foot: RUN\n\n",
	// Anchors, and further documents.
	"KEY: &x\n  a: RUN\nKEY2: *x\nKEY3: {<<: *x}\n",
	"---\n",
	"--- &x !!null 'a: RUN\n  '\n---\nKEY: *x\n",
	// Text that looks like the placeholder of another file.
	"KEY: " + foreignPlaceholder + "\n",
	"KEY: \"" + foreignPlaceholder[:1] + "\\\n  " + foreignPlaceholder[1:] + "\"\n",
})

var brokenSnippets = rapid.SampledFrom([]string{
	"KEY: a: RUN\n",
	"KEY: 'a: RUN\n",
	"KEY: [a: RUN\n",
	"KEY: RUN\n\tb\n",
	"KEY:\u00a0a: RUN\n",
	"KEY: *unknown\n",
	"RUN: RUN\n",
	"<<: RUN\n",
	"<<<<<<< a: RUN\n",
	// The library checks the encoding a block at a time, ahead of the syntax.
	"KEY: ]\nKEY2: RUN\n\xff\n",
	"<<: a\n---\nKEY: b\nKEY2: RUN\n\x01\n",
	// In UTF-16, the bytes of a run spell other characters.
	"\xff\xfe: RUN",
	"\xfe\xff: RUN",
})

// foreignPlaceholder is a placeholder that lift made for some other file.
var foreignPlaceholder = func() string {
	const key = "a: "
	shortened, _ := lift([]byte(key + strings.Repeat("Q", minLiftedRun)))
	return string(shortened[len(key)+keptPrefix:])
}()

// runs generates base64 with lengths around the shortest that is lifted. Some runs are
// numbers to YAML.
var runs = rapid.Custom(func(t *rapid.T) string {
	start := rapid.OneOf(
		rapid.Just("iVBORw0KGgo"),
		rapid.StringMatching(`[A-Za-z0-9+/=]{16}`),
		rapid.SampledFrom([]string{"", "+", "0x", "0X", "0o", "0O", "0b", "0B", "1e", "1E"}),
	).Draw(t, "start")
	filler := rapid.SampledFrom([]string{"0", "+A/9z="}).Draw(t, "filler")
	end := rapid.StringMatching(`[01Z=]{2}`).Draw(t, "end")
	length := minLiftedRun + rapid.SampledFrom([]int{0, 1, 2, 500, -1}).Draw(t, "extra length")

	body := start + strings.Repeat(filler, length)
	return body[:length-len(end)] + end
})

func TestMayContainFindsEveryScalar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(filesWithOneScalar.Draw(t, "file"))

		root, _ := ParseOne("f.yaml", data)

		if root != nil && root.Kind == yaml.ScalarNode {
			require.True(t, MayContain(data, root.Value), "the scalar is %q", root.Value)
			require.True(t, NewSearch([]string{"elm", root.Value}).MayMatch(data), "the scalar is %q", root.Value)
		}
	})
}

func TestASearchFindsANameWhereverItStands(t *testing.T) {
	signs := rapid.SampledFrom([]string{
		"oak", "a", "-", "_", ".", "=", "+", "/", ":", ",", "?", "[", "]", "{", "}", "'", `"`, "#", "&a", "*a", "!",
		" ", "\t", "\n", "\r", "\u0085", "\ufeff", "- ", ": ", "|", "|-\n ", "---", "...",
	})

	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOfN(signs, 1, 6).Draw(t, "file"), ""))

		var check func(*yaml.Node)
		check = func(n *yaml.Node) {
			if n.Kind == yaml.ScalarNode {
				require.True(t, NewSearch([]string{n.Value}).MayMatch(data), "the scalar is %q", n.Value)
			}
			for _, child := range n.Content {
				check(child)
			}
		}

		roots, _ := Parse("f.yaml", data)
		for _, root := range roots {
			check(root)
		}
	})
}

func TestASearchPassesOverLongerNames(t *testing.T) {
	search := NewSearch([]string{"oak", "elm"})

	require.False(t, search.MayMatch([]byte("id: oak-edge\nnamespaces: [redhat-elm]\n")))
	require.True(t, search.MayMatch([]byte("id: oak-edge\nnamespaces: [elm]")))
}

// filesWithOneScalar generates the ways to spell a scalar: in each style and encoding, with
// escapes, and over several lines.
var filesWithOneScalar = rapid.Custom(func(t *rapid.T) string {
	style := rapid.SampledFrom([]string{
		"TEXT", "'TEXT'", `"TEXT"`, "|-\n  TEXT", ">-\n  TEXT", "!!str TEXT", "&a TEXT",
	}).Draw(t, "style")
	pieces := rapid.SampledFrom([]string{
		"oak", "-", "木", " ", "\t", "''", `\x6f`, `\u006f`, "\\\n  ",
		"\n  ", "\n\n  ", "\r\n  ", "\u0085  ", "\u2028  ", "\u2029  ",
	})
	text := strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "text"), "")
	file := strings.Replace(style, "TEXT", text, 1)

	if rapid.Bool().Draw(t, "is UTF-8") {
		return file
	}

	byteOrder := rapid.SampledFrom([]unicode.Endianness{unicode.LittleEndian, unicode.BigEndian})
	encoded, err := unicode.UTF16(byteOrder.Draw(t, "byte order"), unicode.UseBOM).NewEncoder().String(file)
	require.NoError(t, err)
	return encoded
})

// BenchmarkParse shows what the shortcuts save on an addon.yaml with a typical icon.
func BenchmarkParse(b *testing.B) {
	data := addonWithIcon(b)

	b.Run("library", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			parseDocuments("addon.yaml", data, nil)
		}
	})

	b.Run("lifted", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			Parse("addon.yaml", data)
		}
	})

	b.Run("skipped-by-a-search", func(b *testing.B) {
		search := NewSearch([]string{"another-addon"})

		b.ReportAllocs()
		for b.Loop() {
			search.MayMatch(data)
		}
	})
}

// addonWithIcon returns an addon.yaml of the demo, with an icon of 10 KB as real addons have.
func addonWithIcon(b *testing.B) []byte {
	data, err := os.ReadFile("../../../testdata/repos/demo/addons/atlas/metadata/production/addon.yaml")
	require.NoError(b, err)

	noise := make([]byte, 7500)
	_, err = rand.NewChaCha8([32]byte{}).Read(noise)
	require.NoError(b, err)

	icon := base64.StdEncoding.EncodeToString(append([]byte("\x89PNG\r\n\x1a\n"), noise...))
	return regexp.MustCompile(`(?m)^icon: .*`).ReplaceAllLiteral(data, []byte("icon: "+icon))
}
