package bundles

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"scoper/internal/finding"
	"scoper/internal/format/jinja"
)

// Expand expands the template at path, and returns the manifest that results.
type Expand func(path string) ([]byte, error)

// Templates returns the Expand for the .j2 manifests of flat bundles, with an
// environment's bundleParameters as variables. A template may include only files
// of its own bundle, whose folder is all that a release may depend on. The
// templates share one jinja.Budget, so the Expand is not for concurrent use.
func Templates(ctx context.Context, fsys fs.FS, parameters map[string]string) Expand {
	variables := make(map[string]any, len(parameters))
	for name, value := range parameters {
		variables[name] = value
	}

	budget := &jinja.Budget{}

	return func(file string) ([]byte, error) {
		bundleDir := path.Dir(file)
		template := jinja.Template{
			Files:     fsys,
			Path:      file,
			Dir:       bundleDir,
			Within:    bundleDir,
			Variables: variables,
			Budget:    budget,
		}
		expansion, err := template.Expand(ctx)
		return expansion.Text, err
	}
}

func isTemplate(name string) bool { return path.Ext(name) == ".j2" }

// expandFile returns the expanded template, or a finding that says why it failed.
func expandFile(name string, expand Expand) (File, finding.List) {
	data, err := expand(name)
	if templateErr, ok := errors.AsType[*jinja.Error](err); ok {
		return File{}, finding.List{
			finding.Errorf(RuleTemplate, templateErr.Path, templateErr.Line, "%s", templateErr.Message),
		}
	}
	if err != nil {
		return File{}, finding.List{Unreadable(name, err)}
	}
	return File{Path: name, Data: data}, nil
}
