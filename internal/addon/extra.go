package addon

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/jinja"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Extra is one file of extraResources, expanded.
type Extra struct {
	File
	Objects []Resource `json:"objects"`
	// Blank marks a file without Jinja that holds no object. A template is never
	// blank, since it may give no object on purpose.
	Blank bool `json:"blank,omitempty"`
	// Included lists the files that the template asked for.
	Included []string `json:"-"`

	// expansion, and the source of a template, serve only to find lines.
	expansion jinja.Expansion
	source    []byte
}

// Resource is one document of an Extra.
type Resource struct {
	Object yamlfile.Object `json:"object"`
	// Line is where it starts, or 1 if a template may have moved it.
	Line int `json:"-"`
}

// expandExtras expands the templates that extraResources lists. folder is the
// path of the addon's folder, and metadata is the root node of addon.yaml. An
// item that is not a usable file name gives a problem of addon.yaml, and no Extra.
func (a *Addon) expandExtras(ctx context.Context, files *snapshot.Snapshot, folder string, metadata *yaml.Node) []Extra {
	dir := path.Dir(a.Path)

	// Templates see addon.yaml as ADDON.metadata.
	addonVariable := &yaml.Node{
		Kind:    yaml.MappingNode,
		Content: []*yaml.Node{{Value: "metadata"}, metadata},
	}
	variables := map[string]any{"ADDON": addonVariable}
	budget := &jinja.Budget{}

	var extras []Extra
	for i, name := range a.Metadata.ExtraResources {
		field := yamlfile.Item("extraResources", i)
		if a.hasSchemaError(field) {
			continue
		}

		fullPath := path.Join(dir, name)
		switch {
		case name == "":
			a.report(a.Errorf(RuleExtra, field, "%s is empty; name a file, or take it off the list", field))
		case path.IsAbs(name) || !snapshot.Within(fullPath, folder):
			a.report(a.Errorf(RuleExtra, field,
				"%s is outside %s; keep the file there, or link to it from there", yamlfile.Quote(name), folder))
		default:
			template := jinja.Template{
				Files:     files,
				Path:      fullPath,
				Dir:       dir,
				Within:    folder,
				Variables: variables,
				Budget:    budget,
			}
			extras = append(extras, a.expandExtra(ctx, template, field))
		}
	}
	return extras
}

// hasSchemaError reports whether the value of a field is already reported as not
// fitting the schema.
func (f File) hasSchemaError(field string) bool {
	return slices.ContainsFunc(f.Errors(field), func(problem finding.Finding) bool {
		return problem.Check == yamlfile.RuleSchema
	})
}

// expandExtra expands the template that a field of addon.yaml names. Any failure
// becomes a problem of the Extra.
func (a *Addon) expandExtra(ctx context.Context, template jinja.Template, field string) Extra {
	expansion, err := template.Expand(ctx)
	extra := Extra{File: fileAt(template.Path), Included: expansion.Included}

	templateErr, isTemplateErr := errors.AsType[*jinja.Error](err)
	switch {
	case isTemplateErr:
		extra.report(finding.Errorf(RuleExtra, templateErr.Path, templateErr.Line, "%s", templateErr.Message))
		data, _ := fs.ReadFile(template.Files, templateErr.Path)
		extra.Unparsed = fingerprint(data)
	case errors.Is(err, fs.ErrNotExist):
		extra.report(a.Errorf(RuleExtra, field,
			"the file %s is missing; add it, or take it off the list, which deletes the objects that it held", template.Path))
	case err != nil:
		extra.File = unreadableFile(template.Path, err)
	default:
		extra.parseObjects(expansion)
		extra.expansion = expansion
		if !expansion.Verbatim {
			extra.source, _ = fs.ReadFile(template.Files, template.Path) // it has just been read
		}
	}
	return extra
}

// parseObjects fills in the Extra from the YAML documents that its template gave.
func (e *Extra) parseObjects(expansion jinja.Expansion) {
	documents, findings := yamlfile.Parse(e.Path, expansion.Text)
	for _, document := range documents {
		object, ok := yamlfile.Plain(document).(map[string]any)
		if !ok {
			findings = append(findings, finding.Errorf(RuleExtra, e.Path, document.Line,
				"this document is not a Kubernetes object; write one object per document"))
			continue
		}

		resource := Resource{Object: object, Line: 1}
		if expansion.Verbatim {
			resource.Line = document.Line
		}
		e.Objects = append(e.Objects, resource)
	}

	e.Blank = expansion.Verbatim && len(documents) == 0 && len(findings) == 0
	if len(findings) > 0 {
		e.Unparsed = fingerprint(expansion.Text)
	}

	for _, f := range findings {
		if !expansion.Verbatim {
			// The line number is that of the output. The template's is seldom far from it.
			f.Message = "once expanded: " + f.Message
			f.Line = min(f.Line, bytes.Count(expansion.Text, []byte("\n")))
		}
		e.report(f)
	}
}
