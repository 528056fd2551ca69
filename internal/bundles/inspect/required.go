package inspect

import "scoper/internal/format/yamlfile"

// requiredField is the type of a field that a manifest must have, and a value in YAML.
type requiredField struct {
	kind    string
	example string
}

// requiredFields describes the fields whose absence OLM's validator reports in a CSV.
var requiredFields = map[string]requiredField{
	"spec.displayName":      {kind: "text", example: "Cedar Operator"},
	"spec.install":          {kind: "a mapping", example: "{strategy: deployment, spec: {deployments: []}}"},
	"spec.install.strategy": {kind: "text", example: "deployment"},

	"spec.install.spec.deployments": {kind: "a list of mappings", example: "[{name: cedar, spec: {}}]"},
}

// describeMissing words the absence of a field of a CSV.
func describeMissing(field string) string {
	required, known := requiredFields[field]
	if !known {
		required.kind = "OLM's ClusterServiceVersion defines it"
	}
	return yamlfile.MissingField(field, required.kind, required.example)
}
