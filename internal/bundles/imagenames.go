package bundles

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
)

// placeholderRegistry names images while no registry is configured. The domain
// is reserved, so nothing can ever be pulled from it.
const placeholderRegistry = "registry.invalid/scoper"

// tagFormat is part of every tag's hash. Raise it when equal sources must give
// an image that differs from the one already published.
const tagFormat = "1"

// tagHashBytes gives a tag 128 bits of the hash. A published tag is trusted
// without a look at its image, so nobody may be able to make two sources that
// share one.
const tagHashBytes = 16

// maxLabelLength limits the readable part of a tag.
const maxLabelLength = 64

// contentHash hashes what goes into an image.
type contentHash struct {
	sum hash.Hash
}

// newContentHash starts the hash for one kind of image, such as "bundle".
func newContentHash(kind string) contentHash {
	h := contentHash{sum: sha256.New()}
	h.add(tagFormat, kind)
	return h
}

// add hashes each value with its length, so that "ab", "c" differs from "a", "bc".
func (h contentHash) add(values ...string) {
	for _, value := range values {
		fmt.Fprintf(h.sum, "%d:%s", len(value), value)
	}
}

// String returns the hash in hexadecimal, as a tag holds it.
func (h contentHash) String() string {
	return hex.EncodeToString(h.sum.Sum(nil)[:tagHashBytes])
}

// tag returns <label>-<hash>, with the label changed as far as needed to make a valid tag.
func (h contentHash) tag(label string) string {
	isSeparator := func(r rune) bool { return !isAlphanumeric(r) && r != '.' && r != '_' }
	label = strings.Join(strings.FieldsFunc(label, isSeparator), "-")
	if len(label) > maxLabelLength {
		label = label[:maxLabelLength]
	}

	// A tag may not start with a dot or a hyphen.
	return strings.TrimLeft(label+"-"+h.String(), ".-")
}

// repositoryName joins words, such as folder names, into a name that registries
// accept: <registry>/my-addon-index for "My_Addon" and "index". An empty
// registry becomes the placeholder.
func repositoryName(registry string, words ...string) string {
	isSeparator := func(r rune) bool { return !isAlphanumeric(r) }
	cleaned := make([]string, len(words))
	for i, word := range words {
		parts := strings.FieldsFunc(strings.ToLower(word), isSeparator)
		cleaned[i] = strings.Join(parts, "-")
	}

	name := strings.TrimLeft(strings.Join(cleaned, "-"), "-")
	return cmp.Or(registry, placeholderRegistry) + "/" + name
}

func isAlphanumeric(r rune) bool {
	isLower := 'a' <= r && r <= 'z'
	isUpper := 'A' <= r && r <= 'Z'
	isDigit := '0' <= r && r <= '9'
	return isLower || isUpper || isDigit
}
