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

// tagFormat is part of every tag. Raise it when equal sources must give an
// image that differs from the one already published.
const tagFormat = "1"

// content hashes what goes into an image.
type content struct{ sum hash.Hash }

func newContent(kind string) content {
	c := content{sha256.New()}
	c.add(tagFormat, kind)
	return c
}

func (c content) add(values ...string) {
	for _, value := range values {
		fmt.Fprintf(c.sum, "%d:%s", len(value), value)
	}
}

// String gives 128 bits. A published tag is trusted without a second look, so
// nobody may be able to make two sources that share one.
func (c content) String() string { return hex.EncodeToString(c.sum.Sum(nil)[:16]) }

// tag puts a readable label before the hash.
func (c content) tag(label string) string {
	const most = 64
	label = strings.Join(strings.FieldsFunc(label, func(r rune) bool { return !isAlphanumeric(r) && r != '.' && r != '_' }), "-")
	return strings.TrimLeft(label[:min(len(label), most)]+"-"+c.String(), ".-")
}

// repository joins folder names into a name that registries accept.
func repository(registry string, words ...string) string {
	for i, word := range words {
		parts := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !isAlphanumeric(r) })
		words[i] = strings.Join(parts, "-")
	}
	return cmp.Or(registry, placeholderRegistry) + "/" + strings.TrimLeft(strings.Join(words, "-"), "-")
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
