package images

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/finding"
)

var errNoBundles = errors.New("the index has no bundles")

// configsDir is where an index image holds its catalog.
const configsDir = "/configs"

// refuse reports why nothing can be built. If the user's settings let those
// findings pass, it returns cause, so that the target still fails.
func (j *Job) refuse(findings finding.List, cause error) error {
	if j.report(findings); j.RuleSettings.Apply(findings).Failed() {
		return nil
	}
	return cause
}

// judgeCatalog reports on a catalog, and returns it unless opm would not serve
// it. An upgrade can fail the target only if mayFail holds the bundle it leads to.
func (j *Job) judgeCatalog(c catalog.Catalog, findings finding.List, mayFail map[*inspect.Bundle]bool) (catalog.Catalog, error) {
	findings = append(findings, c.Check()...)
	if err := c.Servable(); err != nil {
		return nil, j.refuse(findings, fmt.Errorf("opm would not serve this catalog: %w", err))
	}
	unmet, err := c.UnmetDependencies()
	if err != nil {
		return nil, err
	}
	j.report(append(findings, unmet...))
	for _, upgrade := range c.Upgrades() {
		faults, err := upgrade.CRDLosses()
		if err != nil {
			return nil, err
		}
		if j.Policy.ForbidCRDChanges {
			changes, err := upgrade.CRDChanges()
			if err != nil {
				return nil, err
			}
			faults = append(faults, changes...)
		}
		j.reportGated(append(faults, upgrade.Stale()...), mayFail[upgrade.To])
	}
	return c, nil
}

// base is what an index image is built on.
type base struct {
	image v1.Image
	// missing says why there is no image.
	missing string
}

func (j *Job) base(ctx context.Context, reference string, publishing bool) (base, error) {
	var b base
	switch {
	case reference == "":
		b.missing = "it has no base image; set indexBaseImage in .scoper.yaml to an opm image, pinned by digest"
	case j.Offline:
		b.missing = "--offline leaves out its base image"
	default:
		ref, err := name.ParseReference(reference)
		if err == nil {
			b.image, err = j.Registry.Base(ctx, ref, &j.Library.Spool)
		}
		if err != nil {
			return b, fmt.Errorf("indexBaseImage: %w", err)
		}
	}
	if publishing && b.image == nil {
		return b, fmt.Errorf("the index cannot be published: %s", b.missing)
	}
	return b, nil
}

func (j *Job) releaseIndex(ctx context.Context, reference string, c catalog.Catalog, images map[string]string, on base, publishing bool) error {
	dir := filepath.Join(j.Dir, catalogDir)
	names, err := c.Write(dir, images)
	if err != nil {
		return err
	}
	files := oci.Files{}
	for _, name := range names {
		files[path.Join(configsDir, name)[1:]] = oci.OnDisk(filepath.Join(dir, name))
	}
	layer, err := oci.NewLayer(&j.Library.Spool, files)
	if err != nil {
		return err
	}
	// opm builds its cache when it starts. A prebuilt one would differ from build to build.
	index, err := build("index", reference, oci.Recipe{
		Base: on.image, Layer: layer, Labels: map[string]string{oci.ConfigsLabel: configsDir},
		Entrypoint: []string{"/bin/opm"}, Args: []string{"serve", configsDir},
	})
	if err != nil {
		return err
	}
	if on.image == nil {
		index.State, index.Reason = Unpublishable, on.missing
	}
	if err = j.save(index, imageDir); err == nil && publishing {
		err = j.publish(ctx, &index)
	}
	j.Images = append(j.Images, index.Image)
	return err
}
