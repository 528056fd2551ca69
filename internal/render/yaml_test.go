package render_test

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	kubeyaml "sigs.k8s.io/yaml"

	"scoper/internal/render"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

func TestMain(m *testing.M) { proptest.Main(m, 2000) }

// render.YAML has its own writer, for speed. This holds it equal to the library's encoder.
//
// Equal means that a reader gets the same JSON from both outputs, and that this is the JSON
// of the objects themselves. The bytes of the YAML differ, because the writer quotes more.
// For the few values that the library gets wrong, only the second condition applies.
func TestYAMLReadsBackAsTheLibrarysOutputDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := []unstructured.Unstructured{{Object: mappings(3).Draw(t, "object")}}
		want, err := json.Marshal(asList(objects))
		require.NoError(t, err)

		fromWriter := render.YAML(objects)
		fromLibrary := libraryYAML(t, objects)

		for _, reader := range readers {
			got, err := reader.toJSON(fromWriter)
			require.NoError(t, err, "%s reading:\n%s", reader.name, fromWriter)
			require.Equal(t, string(want), string(got), "%s reading:\n%s", reader.name, fromWriter)

			if libraryMayMisprint(objects[0].Object) {
				continue
			}
			gotFromLibrary, err := reader.toJSON(fromLibrary)
			require.NoError(t, err, "%s reading:\n%s", reader.name, fromLibrary)
			require.Equal(t, string(gotFromLibrary), string(got), "%s reading:\n%s", reader.name, fromLibrary)
		}
	})
}

// BenchmarkYAML shows what the writer saves on the render of a typical addon.
func BenchmarkYAML(b *testing.B) {
	objects := renderAddon(b, repotest.Demo(b), "atlas", "stage")

	b.Run("writer", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			render.YAML(objects)
		}
	})

	b.Run("library", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			libraryYAML(b, objects)
		}
	})
}

// libraryYAML is what render.YAML would be without its own writer.
func libraryYAML(t require.TestingT, objects []unstructured.Unstructured) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()

	require.NoError(t, encoder.Encode(asList(objects)))
	require.NoError(t, encoder.Close())
	return out.Bytes()
}

// libraryMayMisprint reports whether value holds something that may not survive the library's
// own round trip: a negative zero, or text of several lines that starts with white space.
func libraryMayMisprint(value any) bool {
	switch value := value.(type) {
	case float64:
		return value == 0 && math.Signbit(value)
	case string:
		return strings.Contains(value, "\n") && strings.IndexFunc(value, unicode.IsSpace) == 0
	case []any:
		return slices.ContainsFunc(value, libraryMayMisprint)
	case map[string]any:
		for key, child := range value {
			if libraryMayMisprint(key) || libraryMayMisprint(child) {
				return true
			}
		}
	}
	return false
}

func asList(objects []unstructured.Unstructured) map[string]any {
	var items []any
	for _, object := range objects {
		items = append(items, object.Object)
	}
	return map[string]any{"apiVersion": "v1", "kind": "List", "metadata": map[string]any{}, "items": items}
}

// readers are the libraries that programs read a render with.
var readers = []struct {
	name   string
	toJSON func(data []byte) ([]byte, error)
}{
	{name: "sigs.k8s.io/yaml", toJSON: kubeyaml.YAMLToJSONStrict}, // YAML 1.1, as in kubectl
	{name: "go.yaml.in/yaml/v3", toJSON: yamlV3ToJSON},            // mostly YAML 1.2
}

func yamlV3ToJSON(data []byte) ([]byte, error) {
	var value any
	if err := yaml.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// mappings generates the content of an unstructured object, nested up to depth levels.
func mappings(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(texts, values(depth-1), 0, 4)
}

func values(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return scalars
	}

	lists := rapid.SliceOfN(values(depth-1), 0, 4)
	return rapid.OneOf(scalars, lists.AsAny(), mappings(depth).AsAny())
}

// scalars are mostly texts, as those are the hard part.
var scalars = rapid.OneOf(
	texts.AsAny(),
	texts.AsAny(),
	texts.AsAny(),
	rapid.Int64().AsAny(),
	rapid.Float64().AsAny(),
	rapid.SampledFrom([]any{nil, true, false, 1.0, 1e21, 1e-7, math.MaxFloat64, math.Copysign(0, -1)}),
)

// texts generates valid UTF-8. Nothing else gets through the parser and into a render.
var texts = rapid.OneOf(
	rapid.SampledFrom(trickyTexts),
	// Words and numbers that are not text in some version of YAML.
	rapid.StringMatching(`(?i)y|n|yes|no|on|off|true|false|null|~|[-+]?\.(inf|nan)`),
	rapid.StringMatching(`[-+]?(0[xob]?)?[0-9_]{1,3}([.:][0-9]{0,2})?([eE][-+]?[0-9])?`),
	// Text that is nearly safe without quotes.
	rapid.StringMatching(`[aZ/][a0 :#@=./_-]{0,4}`),
	// Text that nearly fits a | block.
	joined("a", "b: c", "\n", "\n", "\n", " ", "  ", "#", "- ", "---", "é"),
	// YAML's syntax, and every kind of space and line break.
	joined("a", " ", "\n", "\t", "\r", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\x00", "\x1b", "\x7f",
		":", "#", "-", "?", ",", "[", "]", "{", "}", "&", "*", "!", "|", ">", "'", `"`, `\`, "%", "@", "`", "..."),
	// Lengths on both sides of the longest key that YAML allows without "? ".
	rapid.Map(rapid.IntRange(995, 1030), func(length int) string { return strings.Repeat("k", length) }),
	rapid.String(),
)

// joined generates texts that are made of a few of the given pieces.
func joined(pieces ...string) *rapid.Generator[string] {
	sequences := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6)
	return rapid.Map(sequences, func(sequence []string) string { return strings.Join(sequence, "") })
}
