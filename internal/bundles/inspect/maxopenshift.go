package inspect

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/pkg/registry"
	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

const maxOpenShiftProperty = "olm.maxOpenShiftVersion"

// maxOpenShift is one value of olm.maxOpenShiftVersion.
type maxOpenShift struct {
	at position
	// written is the value as its author typed it, without quotes.
	written string
	// json is the value as a catalog holds it.
	json string
}

// maxOpenShiftInMetadata returns the values among the properties of a file of metadata/.
func maxOpenShiftInMetadata(file string, root *yaml.Node) []maxOpenShift {
	list := yamlfile.Get(root, "properties")
	if list == nil {
		return nil
	}

	var values []maxOpenShift
	for _, item := range list.Content {
		kind := yamlfile.Get(item, "type")
		value := yamlfile.Get(item, "value")
		if kind == nil || kind.Value != maxOpenShiftProperty || value == nil {
			continue
		}

		// decodeTypedValues reports a value that is null, or that JSON cannot hold.
		data, err := json.Marshal(kubernetesValue(value))
		if err == nil && string(data) != "null" {
			values = append(values, maxOpenShift{
				at:      position{path: file, line: value.Line},
				written: value.Value,
				json:    string(data),
			})
		}
	}
	return values
}

// maxOpenShiftInCSV returns the values in the CSV's olm.properties annotation.
func (r *reader) maxOpenShiftInCSV() []maxOpenShift {
	var properties []registry.Property
	if err := json.Unmarshal([]byte(r.csv.Metadata.Annotations[registry.PropertyKey]), &properties); err != nil {
		return nil // declaredProperties reports one that is there and not valid
	}

	var values []maxOpenShift
	for _, p := range properties {
		if p.Type == maxOpenShiftProperty {
			values = append(values, maxOpenShift{
				at:      position{path: r.CSV.Path, line: r.CSV.Line("metadata.annotations." + registry.PropertyKey)},
				written: strings.Trim(string(p.Value), `"`),
				json:    string(p.Value),
			})
		}
	}
	return values
}

// minorEndsInZero matches a JSON or YAML number, such as 4.20, that loses its last digit when it is read.
var minorEndsInZero = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d+\.[1-9]\d*0$`)
})

// checkMaxOpenShiftVersion reports the values that block upgrades of a cluster against
// their author's will. OLM blocks them all for a value that it cannot read.
func (r *reader) checkMaxOpenShiftVersion() {
	values := append(r.maxOpenShiftInCSV(), r.metadata.maxOpenShift...)

	for _, value := range values {
		report := func(format string, args ...any) {
			r.report(finding.Errorf(bundles.RuleMaxOpenShift, value.at.path, value.at.line, format, args...))
		}
		isQuoted := strings.HasPrefix(value.json, `"`)

		switch {
		case !isQuoted && minorEndsInZero().MatchString(value.written):
			report("%s is the number %s, which is read as %s and blocks upgrades of the cluster; quote it: %q",
				maxOpenShiftProperty, value.written, strings.TrimRight(value.written, "0"), value.written)
		case !isMajorMinor(value.written):
			report(`%s is %s, which is no major.minor version and blocks upgrades of the cluster; write one such as "4.20"`,
				maxOpenShiftProperty, value.json)
		case value.json != values[0].json:
			report("%s is both %s and %s, which blocks upgrades of the cluster; keep one of them",
				maxOpenShiftProperty, values[0].json, value.json)
		}
	}
}

// isMajorMinor accepts what OLM does, such as 4.20, v4.20 and 4.20.0, apart from a bare
// major version, which OLM takes for its first minor one.
func isMajorMinor(text string) bool {
	version, err := semver.ParseTolerant(text)
	return err == nil && strings.Contains(text, ".") && version.Patch == 0 && len(version.Pre) == 0
}
