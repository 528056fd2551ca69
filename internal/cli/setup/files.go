package setup

import (
	_ "embed" // for the configuration's template
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"scoper/ci/templates"
	"scoper/internal/config"
)

// The files of GitLab CI, from the repository's root.
const (
	PipelineFile = ".gitlab-ci.yml"
	IncludeFile  = "ci/scoper.yml"
)

//go:embed scoper.yaml.tmpl
var configTemplate string

// File is one file to create.
type File struct{ Path, Content string }

// Files returns the configuration, the include, and a pipeline that uses it
// with scoper from an image.
func (s Survey) Files(image string) ([]File, error) {
	var configuration strings.Builder
	parsed, err := template.New(config.FileName).Funcs(template.FuncMap{"scalar": scalar}).Parse(configTemplate)
	if err == nil {
		err = parsed.Execute(&configuration, s)
	}
	return []File{{config.FileName, configuration.String()}, {IncludeFile, templates.Scoper}, {PipelineFile, s.Include(image)}}, err
}

// Include returns the lines that bring scoper's jobs into a pipeline.
func (s Survey) Include(image string) string {
	text := fmt.Sprintf("include:\n  - local: %s\n    inputs:\n      # A new version here runs every target once.\n      image: %s\n", IncludeFile, scalar(image))
	if s.Stage != "" {
		text += "      stage: " + scalar(s.Stage) + "\n"
	}
	return text
}

// scalar writes text as a YAML value on one line, with quotes only if it needs them.
func scalar(text string) string {
	if plain, err := yaml.Marshal(text); err == nil && string(plain) == text+"\n" {
		return text
	}
	return strconv.Quote(text)
}

// Create writes a file below root, and reports whether it did. It leaves alone
// whatever has that name, even a broken link.
func (f File) Create(root *os.Root) (bool, error) {
	if err := root.MkdirAll(path.Dir(f.Path), 0o755); err != nil {
		return false, fmt.Errorf("creating %s: %w", f.Path, err)
	}
	file, err := root.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("creating %s: %w", f.Path, err)
	}
	_, err = file.WriteString(f.Content)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a file would be kept by the next try.
		return false, errors.Join(err, root.Remove(f.Path))
	}
	return true, nil
}
