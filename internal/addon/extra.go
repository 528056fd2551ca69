package addon

import (
	"bytes"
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
	// Blank marks a file without Jinja that holds no object. A template may well give none.
	Blank bool `json:"blank,omitempty"`
	// Included lists the files that the template asked for.
	Included []string `json:"-"`
}

// Resource is one document of an Extra.
type Resource struct {
	Object yamlfile.Object `json:"object"`
	// Line is where it starts, or 1 if a template may have moved it.
	Line int `json:"-"`
}

func (a *Addon) expandExtras(files *snapshot.Snapshot, folder string, metadata *yaml.Node) []Extra {
	var extras []Extra
	dir := path.Dir(a.Path)
	variables := map[string]any{"ADDON": &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Value: "metadata"}, metadata}}}
	for i, name := range a.Metadata.ExtraResources {
		field, full := yamlfile.Item("extraResources", i), path.Join(dir, name)
		if slices.ContainsFunc(a.Errors(field), func(f finding.Finding) bool { return f.Check == yamlfile.RuleSchema }) {
			continue
		}
		if name == "" {
			a.report(a.Errorf(RuleExtra, field, "%s is empty; name a file, or take it off the list", field))
			continue
		}
		if path.IsAbs(name) || !snapshot.Within(full, folder) {
			a.report(a.Errorf(RuleExtra, field, "%s is outside %s; keep the file there, or link to it from there", yamlfile.Quote(name), folder))
			continue
		}
		expansion, err := jinja.Template{Files: files, Path: full, Dir: dir, Within: folder, Variables: variables}.Expand()
		extra := Extra{File: File{Origin: yamlfile.Origin{Path: full}}, Included: expansion.Included}
		switch fault, inTemplate := errors.AsType[*jinja.Error](err); {
		case inTemplate:
			extra.report(finding.Errorf(RuleExtra, fault.Path, fault.Line, "%s", fault.Message))
			data, _ := files.ReadFile(fault.Path)
			extra.Unparsed = fingerprint(data)
		case errors.Is(err, fs.ErrNotExist):
			extra.report(a.Errorf(RuleExtra, field, "the file %s is missing; add it, or take it off the list", full))
		case err != nil:
			extra.File = unreadable(full, err)
		default:
			extra.parse(expansion)
		}
		extras = append(extras, extra)
	}
	return extras
}

func (e *Extra) parse(expansion jinja.Expansion) {
	roots, findings := yamlfile.Parse(e.Path, expansion.Text)
	for _, root := range roots {
		object, ok := yamlfile.Plain(root).(map[string]any)
		if !ok {
			findings = append(findings, finding.Errorf(RuleExtra, e.Path, root.Line, "this document is not a Kubernetes object; write one object per document"))
			continue
		}
		resource := Resource{object, 1}
		if expansion.Verbatim {
			resource.Line = root.Line
		}
		e.Objects = append(e.Objects, resource)
	}
	e.Blank = expansion.Verbatim && len(roots)+len(findings) == 0
	if len(findings) > 0 {
		e.Unparsed = fingerprint(expansion.Text)
	}
	for _, f := range findings {
		if !expansion.Verbatim {
			// The line is one of the output; the template's is seldom far from it.
			f.Message = "once expanded: " + f.Message
			f.Line = min(f.Line, bytes.Count(expansion.Text, []byte("\n")))
		}
		e.report(f)
	}
}
