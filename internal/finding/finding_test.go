package finding_test

import (
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
)

func TestListsPrintInFileOrderWithoutRepeats(t *testing.T) {
	late := finding.Errorf("icon", "a.yaml", 10, "late")
	early := finding.Warnf("label", "a.yaml", 0, "early\n%s", "\x1b[2J")
	baselined := finding.Warnf("sku", "b.yaml", 2, "größe")
	baselined.Baselined = true
	list := finding.List{baselined, late, early, late}

	const want = `a.yaml:1: warning: early\n\x1b[2J [label]
a.yaml:10: late [icon]
b.yaml:2: warning (in the baseline): größe [sku]`
	assert.Equal(t, want, list.Sorted().String())
	assert.Equal(t, baselined, list[0], "Sorted makes a copy")

	assert.True(t, list.Failed())
	assert.False(t, finding.List{baselined, early}.Failed())
	assert.Equal(t, finding.List{late, late}, list.Errors())
}

func TestIdentity(t *testing.T) {
	original := finding.Finding{
		Check:    "schema",
		Severity: finding.Error,
		Path:     "a",
		Line:     3,
		Field:    "env[0].value",
		Message:  "env[0].value is 1",
	}

	moved := original
	moved.Severity = finding.Warning
	moved.Line = 9
	moved.Field = "env[12].value"
	moved.Message = "env[12].value is 1"
	assert.Equal(t, original.Identity(), moved.Identity())

	otherValue := original
	otherValue.Message = "env[0].value is 2"
	assert.NotEqual(t, original.Identity(), otherValue.Identity())

	otherFile := original
	otherFile.Path = "b"
	assert.NotEqual(t, original.Identity(), otherFile.Identity())
}

func TestNearest(t *testing.T) {
	known := []string{"id", "installMode", "namespaces", "namespaceLabels"}
	tests := []struct {
		word string
		want string
	}{
		{word: "instalMode", want: "installMode"},
		{word: "INSTALLMODE", want: "installMode"},
		{word: "namespace", want: "namespaces"},
		{word: "xy", want: ""},
		{word: "colour", want: ""},
	}

	for _, test := range tests {
		assert.Equal(t, test.want, finding.Nearest(test.word, known), test.word)
	}
	assert.Equal(t, "; did you mean id?", finding.DidYouMean("Id", known))
	assert.Empty(t, finding.DidYouMean("colour", known))
}

func FuzzPrintable(f *testing.F) {
	f.Add("plain größe \"quoted\"")
	f.Add("a\r\n\x1b[0m\u202e\u00a0\xff")

	f.Fuzz(func(t *testing.T, text string) {
		printable := finding.Printable(text)

		require.True(t, utf8.ValidString(printable))
		for _, r := range printable {
			require.True(t, unicode.IsPrint(r))
		}
		require.Equal(t, printable, finding.Printable(printable))
	})
}
