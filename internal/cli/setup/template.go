package setup

import (
	"io/fs"
	"reflect"

	"scoper/ci/templates"
	"scoper/internal/format/yamlfile"
)

// IsCurrentTemplate reports whether a text is this release's CI template, as YAML.
func IsCurrentTemplate(text []byte) bool {
	return reflect.DeepEqual(valuesOf(text), valuesOf([]byte(templates.Scoper)))
}

func valuesOf(text []byte) []any {
	documents, _ := yamlfile.Parse(IncludeFile, text)

	var values []any
	for _, document := range documents {
		values = append(values, yamlfile.Plain(document))
	}

	return values
}

// TemplateSteps lists what the user must do if the repository's IncludeFile is another.
func TemplateSteps(repository fs.FS) []string {
	text, _ := fs.ReadFile(repository, IncludeFile) // one that cannot be read differs too
	if IsCurrentTemplate(text) {
		return nil
	}

	return []string{"This version of scoper has another template than " + IncludeFile + ". " +
		"Move any changes of your own to " + PipelineFile + ", remove it, and run `scoper init` again."}
}
