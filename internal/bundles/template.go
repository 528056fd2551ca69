package bundles

import (
	"errors"
	"io/fs"
	"path"

	"scoper/internal/finding"
	"scoper/internal/format/jinja"
)

// Expand gives the manifest that the template at path stands for.
type Expand func(path string) ([]byte, error)

// Templates expands the .j2 manifests of legacy bundles, with an environment's
// bundleParameters as variables. A template may include files of its own bundle,
// whose folder is all that a release may depend on.
func Templates(fsys fs.FS, parameters map[string]string) Expand {
	variables := make(map[string]any, len(parameters))
	for name, value := range parameters {
		variables[name] = value
	}
	return func(file string) ([]byte, error) {
		expansion, err := jinja.Template{Files: fsys, Path: file, Dir: path.Dir(file), Within: path.Dir(file), Variables: variables}.Expand()
		return expansion.Text, err
	}
}

func isTemplate(name string) bool { return path.Ext(name) == ".j2" }

func (expand Expand) file(name string) (File, finding.List) {
	data, err := expand(name)
	if fault, ok := errors.AsType[*jinja.Error](err); ok {
		return File{}, finding.List{finding.Errorf(RuleTemplate, fault.Path, fault.Line, "%s", fault.Message)}
	} else if err != nil {
		return File{}, finding.List{Unreadable(name, err)}
	}
	return File{name, data}, nil
}
