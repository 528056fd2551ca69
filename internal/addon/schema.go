package addon

import (
	"fmt"

	"scoper/internal/format/yamlfile"
)

// semverPattern matches a semantic version without build metadata.
const semverPattern = `(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)` +
	`(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?`

// schema decodes every file of this package.
var schema = &yamlfile.Schema{Formats: formats}

// formats holds what the format tags of this package's types refer to.
var formats = map[string]yamlfile.Format{
	"id": {
		Pattern: `^[A-Za-z0-9][A-Za-z0-9-]{0,30}[A-Za-z0-9]$`,
		Want:    "2 to 32 letters, digits and inner hyphens",
	},
	"name": {
		Pattern: `^[A-Za-z0-9][A-Za-z0-9-]{0,60}[A-Za-z0-9]$`,
		Want:    "2 to 62 letters, digits and inner hyphens",
	},
	"long-name": {
		Pattern: `^[A-Za-z0-9][A-Za-z0-9-]*[A-Za-z0-9]$`,
		Want:    "at least 2 letters, digits and inner hyphens",
	},
	"secret": {
		Pattern: `^[a-z0-9][a-z0-9-]{1,60}[a-z0-9]$`,
		Want:    "3 to 62 lower-case letters, digits and inner hyphens",
	},
	"label": {
		Pattern: `^api\.openshift\.com/addon-[a-z0-9][a-z0-9-]{0,30}[a-z0-9]$`,
		Want:    "api.openshift.com/addon- and then 2 to 32 lower-case letters, digits and inner hyphens",
	},
	"word": {
		Pattern: `^[A-Za-z0-9_./-]+$`,
		Want:    "made of letters, digits and _ . / -",
	},
	"url": {
		Pattern: `^https?://\S+$`,
		Want:    "an http or https URL without spaces",
	},
	"image": {
		Pattern: `^\S+$`,
		Want:    "an image reference without spaces",
	},
	"quota": {
		Pattern: `^[A-Za-z0-9][A-Za-z0-9_-]{0,35}[A-Za-z0-9]$`,
		Want:    "2 to 37 letters, digits and inner - or _",
	},
	"pin": {
		Pattern: `^(latest|` + semverPattern + `)$`,
		Want:    "latest, a version such as 1.2.0, or null",
	},
	"imageset": {
		Pattern: `^[a-z0-9][a-z0-9-]*\.v` + semverPattern + `$`,
		Want:    "the addon's name, .v and a version, such as example.v1.2.0",
	},
	"variable": {
		Pattern: `^[A-Z][A-Z0-9_]*$`,
		Want:    "upper-case letters, digits and _, starting with a letter",
	},
	"line": {
		Pattern: `^[^\r\n]*\n?$`,
		Want:    "on one line",
	},
	"metric": {
		Pattern: `^[A-Za-z_:][A-Za-z0-9_:]*$`,
		Want:    "a Prometheus metric name",
	},
	"permission": {
		Pattern: `^[A-Za-z0-9-]+:[A-Za-z0-9]+$`,
		Want:    "service:Action, without wildcards",
	},
	"alphanumeric": {
		Pattern: `^[A-Za-z0-9]+$`,
		Want:    "letters and digits",
	},
	"quantity": {
		Pattern: `^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+|[numkMGTPE]|[KMGTPE]i)?$`,
		Want:    "a Kubernetes quantity, such as 500m or 256Mi",
	},
	"versions": {
		Pattern: `^[a-z0-9 <>=.|]+$`,
		Want:    "a version range of lower-case letters, digits, spaces and < > = . |",
	},
}

// CheckNewID fails unless a name can be an addon's id and the end of its label. The
// error continues a sentence about the name.
func CheckNewID(id string) error {
	if !schema.Fits("label", "api.openshift.com/addon-"+id) {
		return fmt.Errorf("must be 2 to 32 lower-case letters, digits and inner hyphens, and %q is not", id)
	}
	return nil
}

// JSONSchemas describes the files of this package for editors, by the name of each schema.
func JSONSchemas() (map[string][]byte, error) {
	fileTypes := map[string]any{
		"addon":          Metadata{},
		"imageset":       ImagesetFields{},
		"bundles-config": FeedFields{},
	}

	schemas := map[string][]byte{}
	for name, fileType := range fileTypes {
		data, err := schema.JSONSchema(name, fileType)
		if err != nil {
			return nil, err
		}
		schemas[name] = data
	}
	return schemas, nil
}
