package images

// This file checks the catalogs in catalogs/.

import (
	"context"
	"errors"
	"fmt"
	"path"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/snapshot"
)

var errCommitted = errors.New("the committed catalog is not valid")

// loadAsCommitted is build for a catalog that nothing generates.
func (j *Job) loadAsCommitted(ctx context.Context, contents bundles.Contents) (*fbc.Catalog, error) {
	committed := fbc.Load(ctx, *contents.Committed)

	if problems := committed.Check(contents.Committed.Path, contents.OpenShift); len(problems) > 0 {
		return nil, j.reportFatal(problems, errCommitted)
	}

	return &committed.Catalog, nil
}

// checkCommitted validates the committed catalog that a built one is to be compared with. It
// returns nil if there is none, or none that is valid.
func (j *Job) checkCommitted(ctx context.Context, c shipping.Catalog) *fbc.Committed {
	if len(c.Compared.Files) == 0 || c.Committed != nil {
		return nil
	}

	committed := j.loadLightened(ctx, c.Dir, c.Compared)

	j.report(committed.Check(c.Compared.Path, c.OpenShift)...)
	if committed.Err != nil {
		return nil
	}

	return &committed
}

// loadLightened reads a committed catalog of the operator in dir, to be checked or compared.
// The catalogs of several versions are often the same files, and may have many megabytes.
func (j *Job) loadLightened(ctx context.Context, dir string, folder snapshot.Folder) fbc.Committed {
	type committedKey struct{ files string }

	committed, _ := inspect.Derive(j.Library, dir, committedKey{fmt.Sprint(folder.Files)}, func() (fbc.Committed, error) {
		return fbc.Load(ctx, folder).Lightened(), nil
	})

	return committed
}

// warnOfDrift warns if what ships is not what the repository says should.
func (j *Job) warnOfDrift(c shipping.Catalog, committed fbc.Committed, built fbc.Catalog) {
	origin := "the bundles give"
	remedy := "set fbc.enabled in ci.yaml and map a template to it, or remove it"
	var kind bundles.TemplateType

	if c.Template != nil {
		kind = c.Template.Type
		origin = c.Template.Origin.Path + " gives"
		remedy = fmt.Sprintf("correct the template, or run `scoper catalog %s`", path.Base(c.Dir))
	}

	differences := fbc.Differences(committed.Catalog, built, kind)
	if len(differences) == 0 {
		return
	}

	j.report(finding.Warnf(bundles.RuleDrift, path.Join(c.Compared.Path, committed.File), 1,
		"the committed catalog is not what %s: it %s; %s", origin, words.JoinFew(differences), remedy))
}
