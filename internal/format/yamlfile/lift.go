package yamlfile

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An icon is nine tenths of an addon.yaml, and the YAML library scans it a character at
// a time. No character of base64 means anything to YAML. So a long run of base64 is
// "lifted": a short placeholder takes its place while the file is parsed, and the run is
// restored in the parsed nodes. BenchmarkParse shows what that saves.
const (
	// minLiftedRun is the length of the shortest run that is lifted.
	minLiftedRun = 2048
	// keptPrefix is how much of a run stays in place, to give the value its type.
	keptPrefix = 16
	// placeholderMark starts every placeholder.
	placeholderMark = "ZliftedZ"
	// nonNumericLetters are letters that no YAML number has.
	nonNumericLetters = "GHIJKLMNPQRSTUVWYZ"
)

// isBase64 is indexed by a byte.
var isBase64 = func() [256]bool {
	var table [256]bool
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") {
		table[b] = true
	}
	return table
}()

// lift shortens the lines that end in ": " and a long run of base64. It returns the
// shorter file, and a replacer that turns the placeholders back into what they replaced.
// If there is nothing to lift, it returns data itself and nil.
func lift(data []byte) ([]byte, *strings.Replacer) {
	if len(data) < minLiftedRun || isUTF16(data) {
		return data, nil
	}

	var shortened []byte
	var replacements []string // placeholders and their texts in turn
	copied := 0               // data[:copied] is dealt with
	lineStart := 0
	for line := range bytes.Lines(data) {
		content := bytes.TrimRight(line, "\r\n")
		if tail := liftableTail(content); tail != nil {
			tailEnd := lineStart + len(content)
			placeholder := newPlaceholder()

			shortened = append(shortened, data[copied:tailEnd-len(tail)]...)
			shortened = append(shortened, placeholder...)
			replacements = append(replacements, placeholder, string(tail))
			copied = tailEnd
		}
		lineStart += len(line)
	}

	if replacements == nil {
		return data, nil
	}
	shortened = append(shortened, data[copied:]...)
	return shortened, strings.NewReplacer(replacements...)
}

// liftableTail returns the end of a line that a placeholder can replace, or nil.
func liftableTail(line []byte) []byte {
	if len(line) < minLiftedRun {
		return nil
	}

	start := len(line)
	for start > 0 && isBase64[line[start-1]] {
		start--
	}
	run := line[start:]
	if len(run) < minLiftedRun || !bytes.HasSuffix(line[:start], []byte(": ")) {
		return nil
	}

	// A placeholder would turn a number into text.
	if !bytes.ContainsAny(run[:keptPrefix], nonNumericLetters) {
		return nil
	}
	return run[keptPrefix:]
}

// newPlaceholder returns a word that no file holds. It is random because searching the file
// for a fixed word would not be enough: escapes can spell a word with other bytes.
func newPlaceholder() string {
	return fmt.Sprintf("%s%016x", placeholderMark, rand.Uint64())
}

// restore undoes lift in n and in every node below it.
func restore(n *yaml.Node, restorer *strings.Replacer) {
	for _, text := range []*string{&n.Value, &n.HeadComment, &n.LineComment, &n.FootComment} {
		if strings.Contains(*text, placeholderMark) {
			*text = restorer.Replace(*text)
		}
	}

	for _, child := range n.Content {
		restore(child, restorer)
	}
}
