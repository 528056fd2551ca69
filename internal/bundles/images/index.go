package images

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/finding"
)

// Index builds the catalog and the images of an addon. With Apply and a registry, it
// publishes the bundles, the package and last the index, so that an index never names an
// image that is not there.
func (j *Job) Index(ctx context.Context, index bundles.Index) error {
	// The targets of the bundles and the catalogs come first, so the index is their last reader.
	defer j.forget(index)

	j.report(index.Problems...)

	if index.NothingShips != "" {
		j.NotDone = index.NothingShips

		return nil
	}

	members, err := j.readMembers(ctx, index.Bundles)
	if err != nil {
		return err
	}

	// An index that is held back is still built, and fails at the end.
	wantsToPublish := j.Apply && index.Registry != ""
	heldBack := j.checkEnforcedBundles(ctx, index, members, wantsToPublish)

	built, err := j.buildForIndex(ctx, index, members)
	if built == nil {
		return cmp.Or(heldBack, err)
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

	bundleImages, err := j.buildAndPublishParts(ctx, ownImagesOf(*built, index.Contents, members), packageImage, publishing)
	if err != nil {
		return err
	}
	if index.HasEdgesOfBundles() {
		*built = built.WithImages(bundleImages)
	}

	names, err := j.writeCatalog(*built, index.Dir, index.OpenShift)
	if err != nil {
		return err
	}
	indexImage, err := j.buildIndexImage(index.Image(), base, names)
	if err != nil {
		return err
	}

	if err := j.saveAndPublish(ctx, indexImage, publishing && !j.Findings.Failed()); err != nil {
		return err
	}

	return heldBack
}

func (j *Job) forget(index bundles.Index) {
	j.Library.Forget(index.Dir)
	for _, bundle := range index.Bundles {
		j.Library.Forget(path.Dir(bundle.Folder()))
	}
}

// ownImagesOf returns the members whose images a catalog names as scoper does. A template may
// name images that someone else builds.
func ownImagesOf(c fbc.Catalog, contents bundles.Contents, members []member) []member {
	if contents.HasEdgesOfBundles() {
		return membersIn(c, members)
	}

	return slices.DeleteFunc(slices.Clone(members), func(m member) bool {
		return !slices.ContainsFunc(c.Bundles, func(b fbc.Bundle) bool { return b.Image == m.source.Image() })
	})
}

// checkEnforcedBundles returns an error that holds the index back if an enforced bundle
// has errors. Outside a pipeline, such a bundle fails only its own target, unless
// the index is to be published.
func (j *Job) checkEnforcedBundles(ctx context.Context, index bundles.Index, members []member, wantsToPublish bool) error {
	if j.Enforced == nil && !wantsToPublish {
		return nil
	}

	var causes []string
	for _, m := range members {
		// Without --gate, nothing says that the newest bundle has passed before. One that a
		// template only gains now has passed or failed when it was added.
		isUnproven := j.Enforced == nil && m.source.Newest
		isReleased := m.isEnforced && (m.isNew || index.Template == nil)
		if !isUnproven && !isReleased {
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

// buildForIndex is build, with the checks that only an index needs.
func (j *Job) buildForIndex(ctx context.Context, index bundles.Index, members []member) (*fbc.Catalog, error) {
	if j.Policy.SingleBundle {
		j.report(checkOnlyNewestBundles(members)...)
	}

	built, err := j.build(ctx, index.Contents, members)
	if built == nil {
		return nil, err
	}

	if err := j.checkDependencies(*built, members); err != nil {
		return nil, err
	}

	return built, nil
}

// checkDependencies warns of what the changed members require, and the index lacks.
func (j *Job) checkDependencies(c fbc.Catalog, members []member) error {
	unmet, err := catalog.UnmetDependencies(c.Sources(), func(bundle *inspect.Bundle) bool {
		m, _ := memberOf(bundle, members)

		return m.isChanged
	})
	j.report(unmet...)

	return err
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
// those of the members and, if publishing, publishes them along with
// packageImage, which may be nil. All join the outcome, even if publishing fails.
//
// It returns the bundles' images as pinnedByFolder does.
func (j *Job) buildAndPublishParts(
	ctx context.Context, members []member, packageImage *builtImage, publishing bool,
) (map[string]string, error) {
	bundleImages, err := j.buildBundleImages(members)
	if err != nil {
		return nil, err
	}

	parts := slices.Clone(bundleImages)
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
	return pinnedByFolder(bundleImages), nil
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
