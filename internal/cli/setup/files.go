package setup

import (
	_ "embed" // for the configuration's template
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"text/template"

	"scoper/ci/templates"
	"scoper/internal/config"
	"scoper/internal/format/yamledit"
)

// These are the files of GitLab CI, relative to the repository's root.
const (
	PipelineFile = ".gitlab-ci.yml"
	IncludeFile  = "ci/scoper.yml"
)

// DefaultImage is in the project's own registry, which its jobs can always pull from.
const DefaultImage = "$CI_REGISTRY_IMAGE/scoper:1"

// defaultStage is the stage of scoper's jobs unless the include is given another.
const defaultStage = "test"

//go:embed scoper.yaml.tmpl
var configTemplate string

// includeFormat takes the path of the include and scoper's image.
const includeFormat = `include:
  - local: %s
    inputs:
      # A new version here runs every target once.
      image: %s
`

// File is one file to create.
type File struct {
	Path    string
	Content string
}

// Files returns scoper's configuration, the include that defines its jobs, and a
// pipeline that runs those jobs in the given image.
func (s Survey) Files(image string) ([]File, error) {
	configuration, err := s.configuration()
	if err != nil {
		return nil, err
	}

	return []File{
		{Path: config.FileName, Content: configuration},
		{Path: IncludeFile, Content: templates.Scoper},
		{Path: PipelineFile, Content: includeLines(image, defaultStage, nil)},
	}, nil
}

// configuration returns the text of a configuration file that suits the repository.
func (s Survey) configuration() (string, error) {
	functions := template.FuncMap{"scalar": yamledit.Scalar}
	parsed, err := template.New(config.FileName).Funcs(functions).Parse(configTemplate)
	if err != nil {
		return "", err
	}

	var text strings.Builder
	if err := parsed.Execute(&text, s); err != nil {
		return "", err
	}
	return text.String(), nil
}

// includeLines returns the lines that bring scoper's jobs into a pipeline.
func includeLines(image, stage string, tags []string) string {
	text := fmt.Sprintf(includeFormat, IncludeFile, yamledit.Scalar(image))

	if stage != defaultStage {
		text += "      stage: " + yamledit.Scalar(stage) + "\n"
	}

	if len(tags) > 0 {
		text += "      tags:\n"
	}
	for _, tag := range tags {
		text += "        - " + yamledit.Scalar(tag) + "\n"
	}

	return text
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
	}
	if err != nil {
		return false, fmt.Errorf("creating %s: %w", f.Path, err)
	}

	_, writeErr := file.WriteString(f.Content)
	closeErr := file.Close()
	if err := errors.Join(writeErr, closeErr); err != nil {
		// The next attempt would keep a half-written file, so it is removed.
		return false, errors.Join(err, root.Remove(f.Path))
	}
	return true, nil
}
