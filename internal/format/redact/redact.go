// Package redact makes what a server has said fit for a log, an artifact or a
// comment. A proxy's error page may repeat the request, with its credentials.
//
// [Add] registers a secret for the rest of the process, since it is no less secret
// in another server's reply. [Hide] takes the secrets out of a text, however they
// are escaped. [Excerpt] and [Error] also cut the result down to one short line.
package redact

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"scoper/internal/finding"
)

const (
	placeholder = "[redacted]"
	// maxExcerptBytes keeps a message short enough for a command line or a comment.
	maxExcerptBytes = 1000
	// pieceBytes is the length from which a part of a secret is hidden too, as when
	// the server has cut it off or wrapped it.
	pieceBytes = 12
	// minSecretBytes is the length below which a value would match ordinary words.
	minSecretBytes = 4
	// minTokenBytes is the length from which a user's name may be a token. GitLab's
	// shortest tokens have it.
	minTokenBytes = 20
)

// known holds every piece of every secret. A short secret is its own only piece.
var known = struct {
	sync.RWMutex
	secrets map[string]bool
	pieces  map[string]bool
	lengths map[int]bool // of the pieces
}{
	secrets: map[string]bool{},
	pieces:  map[string]bool{},
	lengths: map[int]bool{},
}

// credentialPatterns find secrets that nobody has added, by what stands around
// them. The secret is the first group.
var credentialPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`://([^/\s"]+)@`),
		regexp.MustCompile(`(?i)authorization\W{1,6}(?:basic|bearer) ([\w.~+/=-]+)`),
		regexp.MustCompile(`(?i)(?:private|job)-token["']?[:=][ "'\[]{0,3}([\w.-]+)`),
		regexp.MustCompile(`(?i)token": ?"([^"\\]+)`),
	}
})

// Add registers a secret. It is safe for concurrent use.
func Add(secret string) {
	known.Lock()
	defer known.Unlock()

	if len(secret) < minSecretBytes || known.secrets[secret] {
		return
	}
	known.secrets[secret] = true

	addPieces(base64.RawStdEncoding.EncodeToString([]byte(secret)))
	addPieces(strings.ReplaceAll(secret, " ", "+")) // as in a form
	// A secret may itself hold what looks like an escape.
	for _, r := range readingsOf(secret) {
		addPieces(r.text)
	}
}

func addPieces(secret string) {
	length := min(len(secret), pieceBytes)
	if length < minSecretBytes {
		return
	}

	known.lengths[length] = true
	for start := range len(secret) - length + 1 {
		known.pieces[secret[start:start+length]] = true
	}
}

// AddLogin registers a login's password, and the form in which HTTP sends the login.
// It registers the user's name only if that may be a token, as some services allow.
// An ordinary name is often part of an address too, which must stay readable.
func AddLogin(login *url.Userinfo) {
	if login == nil {
		return
	}
	password, _ := login.Password()

	nameMayBeToken := password == "" || len(login.Username()) >= minTokenBytes
	if nameMayBeToken {
		Add(login.Username())
	}

	Add(password)
	Add(base64.StdEncoding.EncodeToString([]byte(login.Username() + ":" + password)))
}

// Hide replaces each secret in text, and changes nothing else. So JSON stays JSON.
func Hide(text string) string {
	isSecret := make([]bool, len(text))
	for _, r := range readingsOf(text) {
		for _, found := range findSecrets(r.text) {
			for i := r.offsets[found.start]; i < r.offsets[found.end]; i++ {
				isSecret[i] = true
			}
		}
	}

	var hidden strings.Builder
	for i := range len(text) {
		switch {
		case !isSecret[i]:
			hidden.WriteByte(text[i])
		case i == 0 || !isSecret[i-1]:
			hidden.WriteString(placeholder)
		}
	}
	return hidden.String()
}

// span is the bytes of a text from start up to end.
type span struct {
	start int
	end   int
}

// findSecrets returns the places of the secrets that text holds literally. They may overlap.
func findSecrets(text string) []span {
	var found []span
	for _, pattern := range credentialPatterns() {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, span{start: match[2], end: match[3]})
		}
	}

	known.RLock()
	defer known.RUnlock()

	for length := range known.lengths {
		for start := range len(text) - length + 1 {
			if known.pieces[text[start:start+length]] {
				found = append(found, span{start: start, end: start + length})
			}
		}
	}
	return found
}

// Excerpt returns the start of text on one printable line, without secrets. It
// hides them first, so that the cut cannot leave half of one.
func Excerpt(text string) string {
	line := strings.Join(strings.Fields(Hide(text)), " ")
	line = finding.Printable(line)
	if len(line) <= maxExcerptBytes {
		return line
	}

	return strings.ToValidUTF8(line[:maxExcerptBytes], "") + "…"
}

// Error returns an error that wraps err, and whose text is an Excerpt of err's.
// It returns nil for nil.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return redactedError{message: Excerpt(err.Error()), cause: err}
}

type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }

func (e redactedError) Unwrap() error { return e.cause }
