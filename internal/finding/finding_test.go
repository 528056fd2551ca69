package finding_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
)

func TestListsPrintInFileOrderWithoutRepeats(t *testing.T) {
	late, early := finding.Errorf("icon", "a.yaml", 10, "late"), finding.Warnf("label", "a.yaml", 0, "early\n%s", "\x1b[2J")
	old := finding.Warnf("sku", "b.yaml", 2, "größe")
	old.Baselined = true
	list := finding.List{old, late, early, late}
	assert.Equal(t, `a.yaml:1: warning: early\n\x1b[2J [label]
a.yaml:10: late [icon]
b.yaml:2: warning (in the baseline): größe [sku]`, list.Sorted().String())
	assert.Equal(t, old, list[0], "Sorted makes a copy")
	assert.True(t, list.Failed())
	assert.False(t, finding.List{old, early}.Failed())
	assert.Equal(t, finding.List{late, late}, list.Errors())
}

func TestIdentity(t *testing.T) {
	f := finding.Finding{Check: "schema", Path: "a", Line: 3, Field: "env[0].value", Message: "env[0].value is 1", Severity: finding.Error}
	moved := finding.Finding{Check: "schema", Path: "a", Line: 9, Field: "env[12].value", Message: "env[12].value is 1", Severity: finding.Warning}
	assert.Equal(t, f.Identity(), moved.Identity())
	otherValue, otherFile := f, f
	otherValue.Message, otherFile.Path = "env[0].value is 2", "b"
	assert.NotEqual(t, f.Identity(), otherValue.Identity())
	assert.NotEqual(t, f.Identity(), otherFile.Identity())
}

func TestNearest(t *testing.T) {
	known := []string{"id", "installMode", "namespaces", "namespaceLabels"}
	for word, want := range map[string]string{"instalMode": "installMode", "INSTALLMODE": "installMode", "namespace": "namespaces", "xy": "", "colour": ""} {
		assert.Equal(t, want, finding.Nearest(word, known), word)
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
		require.False(t, strings.ContainsFunc(printable, func(r rune) bool { return !unicode.IsPrint(r) }))
		require.Equal(t, printable, finding.Printable(printable))
	})
}
