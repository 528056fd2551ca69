package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// The rules whose findings this package makes.
const (
	RuleSyntax     = "syntax"
	RuleSchema     = "schema"
	RuleUnknown    = "unknown-field"
	RuleFormat     = "field-format"
	RuleDeprecated = "deprecated-field"
)

// Limits on one file, far above real use.
const (
	// MaxIndicators limits the characters that can start a value, and with them the
	// memory that parsing takes.
	MaxIndicators = 1_000_000
	// MaxDepth limits how deeply values nest.
	MaxDepth = 200
	// MaxAliasNodes limits the number of values that aliases expand to.
	MaxAliasNodes = 1_000_000
	// MaxAliasBytes limits the text that aliases expand to.
	MaxAliasBytes = 64 << 20
)

// Parse returns the root of each document that is not empty. Aliases and merge
// keys are resolved, so callers meet only mappings, sequences and scalars.
//
// Findings without documents mean that the file is unreadable. Findings that come
// with documents are duplicate keys, of which the last has been kept.
func Parse(path string, data []byte) ([]*yaml.Node, finding.List) {
	if hasTooManyValues(data) {
		return nil, finding.List{finding.Errorf(RuleSyntax, path, 1,
			"the file passes the limit of %d values, counted by the signs - : , [ { ?; split it", MaxIndicators)}
	}

	data = replaceJSONEscapes(data)

	// Lifting long values out makes parsing faster. If that fails, the file is parsed again
	// as it is, because which error the library meets first depends on the lengths of lines.
	if shortened, restorer := lift(data); restorer != nil {
		roots, findings := parseDocuments(path, shortened, restorer)
		if len(roots) > 0 {
			return roots, findings
		}
	}
	return parseDocuments(path, data, nil)
}

// parseDocuments does the work of Parse. If data is the result of lift, restorer is the
// replacer that came with it. Otherwise restorer is nil.
func parseDocuments(path string, data []byte, restorer *strings.Replacer) ([]*yaml.Node, finding.List) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	aliases := resolver{path: path}

	var roots []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, aliases.duplicates
		}
		if err != nil {
			return nil, finding.List{syntaxError(path, data, err)}
		}

		if restorer != nil {
			restore(&document, restorer)
		}

		isEmpty := len(document.Content) == 0 || isNull(document.Content[0])
		if isEmpty {
			continue
		}

		root := aliases.resolve(document.Content[0], 0)
		if aliases.fatal != nil {
			return nil, finding.List{*aliases.fatal}
		}
		roots = append(roots, root)
	}
}

// ParseOne is Parse for a file that holds one document. An empty file gives an
// empty mapping, and an unreadable one gives nil.
func ParseOne(path string, data []byte) (*yaml.Node, finding.List) {
	roots, findings := Parse(path, data)

	switch {
	case len(roots) == 1:
		return roots[0], findings
	case len(roots) > 1:
		return nil, finding.List{finding.Errorf(RuleSyntax, path, roots[1].Line,
			"a second YAML document starts here, and this file may hold only one; "+
				"remove the --- or the extra document")}
	case len(findings) > 0:
		return nil, findings
	default:
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}, nil
	}
}

// isUTF16 reports whether data starts with a byte order mark of UTF-16. The library reads
// any other file as UTF-8.
func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// hasTooManyValues reports whether data has more than MaxIndicators characters that
// can start a value.
func hasTooManyValues(data []byte) bool {
	if len(data) <= MaxIndicators {
		return false
	}

	count := 0
	for _, indicator := range []byte("-:,[{?") {
		count += bytes.Count(data, []byte{indicator})
	}
	return count > MaxIndicators
}

// replaceJSONEscapes makes a JSON file readable as YAML. The YAML parser refuses two
// escapes of JSON: \/, and the surrogate pair that encodes an emoji. Each is replaced
// by its character. A file that is not a JSON object is returned as it is.
func replaceJSONEscapes(data []byte) []byte {
	text := bytes.TrimLeft(data, "\ufeff \t\r\n")
	isJSONWithEscapes := bytes.HasPrefix(text, []byte("{")) &&
		bytes.Contains(text, []byte(`\`)) &&
		json.Valid(text)
	if !isJSONWithEscapes {
		return data
	}

	// The pattern also matches \\, so that its second backslash cannot start a match.
	escapes := regexp.MustCompile(`\\[\\/]|(?i)\\ud[89ab]\w\w\\ud[c-f]\w\w`)
	return escapes.ReplaceAllFunc(data, func(escape []byte) []byte {
		if string(escape) == `\\` {
			return escape
		}

		var character string
		if err := json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &character); err != nil {
			return escape
		}
		return []byte(character)
	})
}
