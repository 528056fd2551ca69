// Package commitcatalog works out the files of catalogs/ from their templates, as a change
// to the working tree.
package commitcatalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/release/worktree"
	"scoper/internal/snapshot"
)

// fileNames are those that a committed catalog may have. A new one gets the first.
var fileNames = []string{"catalog.yaml", "catalog.yml", "catalog.json"}

// Request is the catalogs to write.
type Request struct {
	// Dir is the path of catalogs/.
	Dir string
	// Catalogs may hold some without a template, which are passed over.
	Catalogs []shipping.Catalog
	// Job has the Library, the Registry and Offline. Each catalog is rendered by a copy.
	Job images.Job
}

// Result is what to write.
type Result struct {
	Change worktree.Change
	// Catalogs counts those that were rendered, whether or not their files change.
	Catalogs int
}

// Plan renders every catalog. Its error names each that cannot be written.
func Plan(ctx context.Context, request Request) (Result, error) {
	result := Result{Change: worktree.Change{Folder: request.Dir}}
	var problems []error

	for _, catalog := range request.Catalogs {
		if catalog.Template == nil {
			continue
		}

		// The catalogs of one template mostly fail alike.
		err := result.add(ctx, request.Job, catalog)
		if err != nil && !slices.ContainsFunc(problems, func(said error) bool { return said.Error() == err.Error() }) {
			problems = append(problems, err)
		}
	}

	switch {
	case len(problems) > 0:
		return Result{}, fmt.Errorf("no catalog was written:\n%w", errors.Join(problems...))
	case result.Catalogs == 0:
		return Result{}, errors.New("no ci.yaml maps a template to a catalog; list them under fbc.catalog_mapping")
	default:
		return result, nil
	}
}

func (r *Result) add(ctx context.Context, job images.Job, catalog shipping.Catalog) error {
	leavesMappingUnsure := func(f finding.Finding) bool { return yamlfile.Under(f.Field, shipping.MappingField) }
	if faults := finding.List(catalog.Problems).Errors().Where(leavesMappingUnsure); len(faults) > 0 {
		return errors.New(faults.String())
	}

	rendered, err := job.Render(ctx, catalog.Contents)

	switch {
	case job.Findings.Failed():
		return errors.New(job.Findings.Errors().Sorted().String())
	case err != nil:
		return err
	case rendered == nil:
		return fmt.Errorf("%s: %s", finding.Printable(catalog.Template.Origin.Path), finding.Printable(job.NotDone))
	}

	name, before, err := existingFile(catalog.Compared)
	if err != nil {
		return err
	}

	after, err := fbc.Writer{Library: job.Library, OpenShift: catalog.OpenShift}.Format(name, *rendered)
	if err != nil {
		return err
	}
	r.Catalogs++

	switch {
	case before == nil:
		r.Change.Created = append(r.Change.Created, worktree.File{Path: name, Content: after})
	case !bytes.Equal(before, after):
		r.Change.Edited = append(r.Change.Edited, worktree.Edit{Path: name, Before: before, After: after})
	}

	return nil
}

// existingFile returns the path of a folder's catalog, and its content or nil. It refuses a
// folder with other objects, which no template would give back.
func existingFile(folder snapshot.Folder) (string, []byte, error) {
	found := ""

	for _, file := range folder.Files {
		switch {
		case file.Name == ".indexignore" || bundles.Ignored(file.Name):
		case found == "" && slices.Contains(fileNames, file.Name):
			found = file.Name
		default:
			return "", nil, fmt.Errorf("%s is not written by a template; move its objects into the template, and remove it",
				finding.Printable(path.Join(folder.Path, file.Name)))
		}
	}

	if found == "" {
		return path.Join(folder.Path, fileNames[0]), nil, nil
	}

	data, err := folder.ReadFile(found)

	return path.Join(folder.Path, found), append([]byte{}, data...), err
}
