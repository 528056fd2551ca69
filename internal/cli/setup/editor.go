package setup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/config"
)

// EditorFile holds the settings by which VS Code tells yaml-language-server of the schemas.
const EditorFile = ".vscode/settings.json"

// SchemaPath returns where a repository keeps the schema of this name.
func SchemaPath(name string) string { return "schemas/" + name + ".schema.json" }

// EditorFiles returns the JSON Schemas of scoper's files, and the settings that apply them.
func (s Survey) EditorFiles() ([]File, error) {
	schemas, err := addon.JSONSchemas()
	if err != nil {
		return nil, err
	}
	schemas["scoper"], err = config.JSONSchema()
	if err != nil {
		return nil, err
	}

	var files []File
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		files = append(files, File{Path: SchemaPath(name), Content: string(schemas[name])})
	}

	settings, err := json.MarshalIndent(s.editorSettings(), "", "  ")
	if err != nil {
		return nil, err
	}
	return append(files, File{Path: EditorFile, Content: string(settings) + "\n"}), nil
}

type editorSettings struct {
	// Schemas gives the pattern of the files that each schema describes.
	Schemas map[string]string `json:"yaml.schemas"`
}

func (s Survey) editorSettings() editorSettings {
	return editorSettings{Schemas: map[string]string{
		"./" + SchemaPath("addon"):          path.Join(s.AddonsDir, "*/metadata/*/addon.yaml"),
		"./" + SchemaPath("imageset"):       path.Join(s.AddonsDir, "*/addonimagesets/*/*"),
		"./" + SchemaPath("bundles-config"): path.Join(s.AddonsDir, "*/main/config.yaml"),
		"./" + SchemaPath("scoper"):         config.FileName,
	}}
}

// EditorSteps lists what the user must do where the repository had one of the EditorFiles already.
func EditorSteps(repository fs.FS, files []File) []string {
	var steps, outdated []string
	for _, file := range files {
		content, _ := fs.ReadFile(repository, file.Path) // one that cannot be read differs too
		existing := strings.ReplaceAll(string(content), "\r\n", "\n")

		switch {
		case existing == file.Content:
		case file.Path != EditorFile:
			outdated = append(outdated, file.Path)
		case !strings.Contains(existing, SchemaPath("addon")):
			setting := strings.TrimSuffix(strings.TrimPrefix(file.Content, "{\n"), "\n}\n")
			steps = append(steps, "For completion in your editor, add this to "+EditorFile+":\n\n     "+
				strings.ReplaceAll(setting, "\n", "\n     ")+"\n")
		}
	}

	if len(outdated) > 0 {
		steps = append(steps, "This version of scoper has other schemas than "+strings.Join(outdated, ", ")+
			". If scoper wrote those, remove them and run `scoper init` again.")
	}
	return steps
}
