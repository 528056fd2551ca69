package images

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/finding"
)

// member is a bundle of an index: its source, and what was read from that.
type member struct {
	source bundles.Bundle
	bundle *inspect.Bundle
}

// Index builds the catalog and the images of an addon from every bundle that
// can be read. With Apply and a registry, it publishes the bundles, the package
// and last the index, so that an index never names an image that is not there.
func (j *Job) Index(ctx context.Context, index bundles.Index) error {
	// The bundles' own targets come first, so the index is their last reader.
	defer func() {
		for _, bundle := range index.Bundles {
			j.Library.Forget(path.Dir(bundle.Folder()))
		}
	}()

	members, err := j.readMembers(ctx, index)
	if err != nil {
		return err
	}

	// An index that is held back is still built, and fails at the end.
	wantsToPublish := j.Apply && index.Registry != ""
	heldBack := j.checkGatedBundles(ctx, members, wantsToPublish)

	c, err := j.buildCatalog(index, members)
	if c == nil {
		if heldBack != nil {
			return heldBack
		}
		return err
	}

	packageImage, err := j.buildPackageImage(index)
	if err != nil {
		return err
	}

	publishing := wantsToPublish && heldBack == nil && !j.Findings.Failed()
	base, err := j.loadBaseImage(ctx, index.Base, publishing)
	if err != nil {
		return err
	}

	bundleImages, err := j.buildAndPublishParts(ctx, members, packageImage, publishing)
	if err != nil {
		return err
	}

	indexImage, err := j.buildIndexImage(index.Image(), base, c, bundleImages)
	if err != nil {
		return err
	}
	if err := j.saveAndPublishIndex(ctx, indexImage, publishing); err != nil {
		return err
	}
	return heldBack
}

// readMembers reads the bundles of an index, in the index's order.
func (j *Job) readMembers(ctx context.Context, index bundles.Index) ([]member, error) {
	read, err := j.Library.ReadAll(ctx, index.BundleSources(), "")
	if err != nil {
		return nil, err
	}

	members := make([]member, len(read))
	for i, bundle := range read {
		members[i] = member{source: index.Bundles[i], bundle: bundle}
	}
	return members, nil
}

// gatesIndex reports whether a bundle counts as part of the release being made,
// and so may fail the index. Without a Gate, that is each operator's newest.
func (j *Job) gatesIndex(source bundles.Bundle) bool {
	if j.Gate == nil {
		return source.Newest
	}
	return j.Gate(source)
}

// checkGatedBundles returns an error that holds the index back if a gated bundle
// has errors. Outside a pipeline, such a bundle fails only its own target, unless
// the index is to be published.
func (j *Job) checkGatedBundles(ctx context.Context, members []member, wantsToPublish bool) error {
	if j.Gate == nil && !wantsToPublish {
		return nil
	}

	var causes []string
	for _, m := range members {
		if !j.gatesIndex(m.source) {
			continue
		}

		findings := j.RuleSettings.Apply(j.checkBundle(ctx, m.bundle))
		if failures := findings.Errors(); len(failures) > 0 {
			folder := finding.Printable(m.bundle.Folder)
			causes = append(causes, fmt.Sprintf("%s fails (%s)", folder, failures[0]))
		}
	}

	if len(causes) == 0 {
		return nil
	}
	return fmt.Errorf("the index is held back: %s", strings.Join(causes, "; "))
}

// buildCatalog arranges the usable bundles into a catalog, and reports the index's
// findings. It returns nil if there is no catalog that opm would serve. The target
// has then failed, by a finding or by the error.
func (j *Job) buildCatalog(index bundles.Index, members []member) (catalog.Catalog, error) {
	j.report(index.Problems...)

	var usable []*inspect.Bundle
	gated := map[*inspect.Bundle]bool{}
	for _, m := range members {
		if cause := m.bundle.Unusable; cause != nil {
			j.report(finding.Warnf(bundles.RuleLeftOut, cause.Path, cause.Line,
				"%s is left out of the index: %s", m.bundle.Folder, cause.Message))
			continue
		}
		usable = append(usable, m.bundle)
		gated[m.bundle] = j.gatesIndex(m.source)
	}

	if len(usable) == 0 {
		problem := finding.Errorf(bundles.RuleIndex, index.Dir, 1,
			"the index has no bundle that can be read; add one, or repair those that are there")
		return nil, j.reportFatal(finding.List{problem}, errNoBundles)
	}
	if j.Policy.SingleBundle {
		j.report(checkOnlyNewestBundles(members)...)
	}

	c, findings := catalog.New(usable, index.Graph)
	servable, err := j.checkCatalog(c, findings, gated)
	if !servable {
		return nil, err
	}
	return c, nil
}

// checkOnlyNewestBundles reports each bundle that is not its operator's newest,
// which policy.singleBundle forbids.
func checkOnlyNewestBundles(members []member) finding.List {
	var findings finding.List
	for _, m := range members {
		if m.source.Newest {
			continue
		}

		csvOrFolder := cmp.Or(m.bundle.CSV.Path, m.bundle.Folder)
		findings = append(findings, finding.Errorf(bundles.RuleSingleBundle, csvOrFolder, 1,
			"under policy.singleBundle, an operator keeps only its newest bundle; remove %s",
			m.bundle.Folder))
	}
	return findings
}

// buildPackageImage builds and saves the image of package/. It returns nil if the
// addon has no package/, or if a file cannot be read, which fails the target.
func (j *Job) buildPackageImage(index bundles.Index) (*builtImage, error) {
	reference := index.PackageImage()
	if reference == "" {
		return nil, nil
	}

	files := oci.Files{}
	for _, file := range index.Package.Files {
		data, err := index.Package.ReadFile(file.Name)
		if err != nil {
			problem := bundles.Unreadable(path.Join(index.Package.Path, file.Name), err)
			return nil, j.reportFatal(finding.List{problem}, err)
		}
		files[path.Join(bundles.PackageDir, file.Name)] = oci.InMemory(data)
	}

	hasManifest := files["package/manifest.yaml"] != nil || files["package/manifest.yml"] != nil
	if !hasManifest {
		j.report(finding.Warnf(bundles.RulePackage, index.Package.Path, 1,
			"package-operator cannot load a package without manifest.yaml; add it"))
	}

	layer, err := oci.NewLayer(&j.Library.Spool, files)
	if err != nil {
		return nil, err
	}
	image, err := buildImage("package", reference, oci.Recipe{Layer: layer})
	if err != nil {
		return nil, err
	}
	return image, j.save(image, packageImageDir)
}

// buildAndPublishParts handles the images that come before the index. It builds
// those of the usable bundles and, if publishing, publishes them along with
// packageImage, which may be nil. All join the outcome, even if publishing fails.
//
// It returns the bundles' images by folder, each pinned to the digest that it has
// in the registry, or will have.
func (j *Job) buildAndPublishParts(
	ctx context.Context, members []member, packageImage *builtImage, publishing bool,
) (map[string]string, error) {
	var parts []*builtImage
	byFolder := map[string]*builtImage{}
	for _, m := range members {
		if m.bundle.Unusable != nil {
			continue
		}
		image, err := buildBundleImage(m.source, m.bundle)
		if err != nil {
			return nil, err
		}
		parts = append(parts, image)
		byFolder[m.bundle.Folder] = image
	}
	if packageImage != nil {
		parts = append(parts, packageImage)
	}

	var publishErr error
	if publishing {
		publishErr = j.publishAll(ctx, parts)
	}
	for _, part := range parts {
		j.Images = append(j.Images, part.Image)
	}
	if publishErr != nil {
		return nil, publishErr
	}

	// Publishing may have changed a digest, so the references come last.
	pinned := map[string]string{}
	for folder, image := range byFolder {
		pinned[folder] = image.pinnedReference()
	}
	return pinned, nil
}

// publishAll publishes images in parallel. It tries every one, and returns the first error.
func (j *Job) publishAll(ctx context.Context, images []*builtImage) error {
	var group errgroup.Group
	group.SetLimit(maxParallelRequests)
	for _, image := range images {
		group.Go(func() error { return j.publish(ctx, image) })
	}
	return group.Wait()
}
