package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"scoper/internal/format/redact"
)

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func inLiteral(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return quoted[1 : len(quoted)-1]
}

func everyByteEscaped(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&escaped, "%%%02x", b)
	}
	return escaped.String()
}

func TestEveryFormOfASecretIsHidden(t *testing.T) {
	secrets := []string{"glpat-0123456789abcdefghij", `p@s/"w+<d>`, "two words&é", `50%41\"off`, "пароль"}
	forms := map[string]func(string) string{
		"as it is":       func(s string) string { return s },
		"query":          url.QueryEscape,
		"path":           url.PathEscape,
		"every byte":     everyByteEscaped,
		"JSON":           inJSON,
		"JSON of PHP":    func(s string) string { return strings.ReplaceAll(inJSON(s), "/", `\/`) },
		"string literal": inLiteral,
		"HTML":           html.EscapeString,
		"JSON in JSON":   func(s string) string { return inJSON(inJSON(s)) },
		"path in query":  func(s string) string { return url.QueryEscape(url.PathEscape(s)) },
		"base64":         func(s string) string { return base64.RawStdEncoding.EncodeToString([]byte(s)) },
	}

	for _, secret := range secrets {
		redact.Add(secret)
		for name, form := range forms {
			assert.Equal(t, "got [redacted] here", redact.Hide("got "+form(secret)+" here"), "%s, %s", secret, name)
		}
	}
}

func TestALoginIsHiddenWholeAndInParts(t *testing.T) {
	redact.AddLogin(url.UserPassword("org+bot", "sesame"))

	hidden := redact.Hide("b3JnK2JvdDpzZXNhbWU= is org+bot:sesame")

	assert.Equal(t, "[redacted] is org+bot:[redacted]", hidden)
}

func TestAUserNameIsHiddenIfItMayBeAToken(t *testing.T) {
	redact.AddLogin(url.User("k3y-alone"))
	redact.AddLogin(url.UserPassword("Zq8mW2xLp0Rt5vYb7NcD", "x-oauth-basic"))

	assert.Equal(t, "[redacted] and [redacted]", redact.Hide("k3y-alone and Zq8mW2xLp0Rt5vYb7NcD"))
}

func TestACutLeavesNoPartOfASecret(t *testing.T) {
	const secret = "QWERTYUIOPASDFGHJKLZXCVBNM"
	redact.Add(secret)

	assert.Equal(t, "[redacted]...", redact.Hide(secret[:15]+"..."), "cut by the server")

	for padding := 970; padding < 1001; padding++ {
		assert.NotContains(t, redact.Excerpt(strings.Repeat("x", padding)+secret), "Q")
	}
}

func TestCredentialsThatWereNeverAddedAreKnownByTheirPlace(t *testing.T) {
	tests := map[string]string{
		"https://me:a@b@example.com/x@y":      "https://[redacted]@example.com/x@y",
		"Proxy-Authorization: Basic YTpi end": "Proxy-Authorization: Basic [redacted] end",
		`{"Authorization":["Bearer a.b"]}`:    `{"Authorization":["Bearer [redacted]"]}`,
		"JOB-TOKEN: abc end":                  "JOB-TOKEN: [redacted] end",
		`{"refresh_token": "abc"}`:            `{"refresh_token": "[redacted]"}`,
		"HTTP Basic: Access denied":           "HTTP Basic: Access denied",
	}

	for text, want := range tests {
		assert.Equal(t, want, redact.Hide(text))
	}
}

func TestAnErrorBecomesOneShortLineAndKeepsItsCause(t *testing.T) {
	err := redact.Error(fmt.Errorf("%w\r\n\x1b[0m %s", io.EOF, strings.Repeat("é", 5000)))

	assert.ErrorIs(t, err, io.EOF)
	assert.Regexp(t, `^EOF \\x1b\[0m é+…$`, err.Error())
	assert.Less(t, len(err.Error()), 1010)
	assert.True(t, utf8.ValidString(err.Error()))
	assert.NoError(t, redact.Error(nil))
}
