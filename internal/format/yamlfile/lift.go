package yamlfile

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An icon is nine tenths of an addon.yaml, and the YAML library scans it a
// character at a time. Base64 means nothing to YAML, so a long run of it is lifted
// out before parsing and put back afterwards, which makes parsing three times faster.
const (
	shortestLift = 2048
	// keptStart stays in place, in case it ends an escape or gives a value its type.
	keptStart = 16
	liftMark  = "ZliftedZ"
)

var isBase64 = func() (table [256]bool) {
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") {
		table[b] = true
	}
	return table
}()

// lift shortens the lines that end in ": " and a long run of base64. It returns
// pairs of a stand-in and the text that it stands for.
func lift(data []byte) ([]byte, []string) {
	if len(data) < shortestLift || bytes.Contains(data, []byte(liftMark)) {
		return data, nil
	}
	var short []byte
	var pairs []string
	done, next := 0, 0
	for line := range bytes.Lines(data) {
		end := next + len(bytes.TrimRight(line, "\r\n"))
		if next += len(line); len(line) < shortestLift {
			continue
		}
		start := end
		for start > 0 && isBase64[data[start-1]] {
			start--
		}
		if end-start < shortestLift || !bytes.HasSuffix(data[:start], []byte(": ")) || !bytes.ContainsAny(data[start:start+keptStart], "GHIJKLMNPQRSTUVWYZ") {
			continue
		}
		standIn := fmt.Sprintf("%s%dZ", liftMark, len(pairs))
		short = append(append(short, data[done:start+keptStart]...), standIn...)
		pairs, done = append(pairs, standIn, string(data[start+keptStart:end])), end
	}
	if pairs == nil {
		return data, nil
	}
	return append(short, data[done:]...), pairs
}

// putBack undoes lift in a parsed document.
func putBack(n *yaml.Node, lifted *strings.Replacer) {
	for _, text := range []*string{&n.Value, &n.HeadComment, &n.LineComment, &n.FootComment} {
		if strings.Contains(*text, liftMark) {
			*text = lifted.Replace(*text)
		}
	}
	for _, child := range n.Content {
		putBack(child, lifted)
	}
}
