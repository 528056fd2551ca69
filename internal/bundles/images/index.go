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

// member is a bundle of an index, as listed and as read.
type member struct {
	source bundles.Bundle
	*inspect.Bundle
}

// Index builds the catalog and the images of an addon from every bundle that
// can be read. With Apply and a registry, it publishes the bundles, the package
// and last the index, so that an index never names an image that is not there.
func (j *Job) Index(ctx context.Context, index bundles.Index) error {
	// The bundles' own targets come first, so the index is their last reader.
	defer j.Library.Forget(index.Folders())
	members, err := j.readMembers(ctx, index)
	if err != nil {
		return err
	}
	publishing := j.Apply && index.Registry != ""
	held := j.holdBack(ctx, members, publishing)
	c, err := j.arrange(index, members)
	if c == nil || err != nil {
		return cmp.Or(held, err)
	}
	packaged, err := j.buildPackage(index)
	if err != nil {
		return err
	}
	publishing = publishing && held == nil && !j.Findings.Failed()
	base, err := j.base(ctx, index.Base, publishing)
	if err != nil {
		return err
	}
	images, err := j.releaseParts(ctx, members, packaged, publishing)
	if err != nil {
		return err
	}
	return cmp.Or(j.releaseIndex(ctx, index.Image(), c, images, base, publishing), held)
}

func (j *Job) readMembers(ctx context.Context, index bundles.Index) ([]member, error) {
	read, err := j.Library.ReadAll(ctx, index.Folders(), "")
	members := make([]member, len(read))
	for i, bundle := range read {
		members[i] = member{index.Bundles[i], bundle}
	}
	return members, err
}

// gated reports whether a bundle counts as part of the release being made.
// Without a gate, that is each operator's newest.
func (j *Job) gated(source bundles.Bundle) bool {
	if j.Gate == nil {
		return source.Newest
	}
	return j.Gate(source)
}

// holdBack fails an index for its gated bundles. Outside a pipeline they fail
// their own targets alone, unless the index is to be published.
func (j *Job) holdBack(ctx context.Context, members []member, publishing bool) error {
	if j.Gate == nil && !publishing {
		return nil
	}
	var causes []string
	for _, m := range members {
		if !j.gated(m.source) {
			continue
		}
		if faults := j.RuleSettings.Apply(j.faults(ctx, m.Bundle)).Errors(); len(faults) > 0 {
			causes = append(causes, fmt.Sprintf("%s fails (%s)", finding.Printable(m.Folder), faults[0]))
		}
	}
	if len(causes) == 0 {
		return nil
	}
	return fmt.Errorf("the index is held back: %s", strings.Join(causes, "; "))
}

// arrange judges the index, and returns its catalog, or nil if opm would not serve it.
func (j *Job) arrange(index bundles.Index, members []member) (catalog.Catalog, error) {
	j.report(finding.List(index.Problems))
	var usable []*inspect.Bundle
	mayFail := map[*inspect.Bundle]bool{}
	for _, m := range members {
		if cause := m.Unusable; cause != nil {
			j.report(finding.List{finding.Warnf(bundles.RuleLeftOut, cause.Path, cause.Line, "%s is left out of the index: %s", m.Folder, cause.Message)})
		} else {
			usable, mayFail[m.Bundle] = append(usable, m.Bundle), j.gated(m.source)
		}
	}
	if len(usable) == 0 {
		return nil, j.refuse(finding.List{finding.Errorf(bundles.RuleIndex, index.Dir, 1, "the index has no bundle that can be read; add one, or repair those that are there")}, errNoBundles)
	}
	if j.Policy.SingleBundle {
		j.report(extraBundles(members))
	}
	c, findings := catalog.New(usable, index.Graph)
	return j.judgeCatalog(c, findings, mayFail)
}

func extraBundles(members []member) finding.List {
	var findings finding.List
	for _, m := range members {
		if !m.source.Newest {
			findings = append(findings, finding.Errorf(bundles.RuleSingleBundle, cmp.Or(m.CSV.Path, m.Folder), 1,
				"under policy.singleBundle, an operator keeps only its newest bundle; remove %s", m.Folder))
		}
	}
	return findings
}

// buildPackage returns nil if the addon has no package/.
func (j *Job) buildPackage(index bundles.Index) (*artifact, error) {
	if index.PackageImage() == "" {
		return nil, nil
	}
	files := oci.Files{}
	for _, file := range index.Package.Files {
		data, err := index.Package.ReadFile(file.Name)
		if err != nil {
			return nil, j.refuse(finding.List{bundles.Unreadable(path.Join(index.Package.Path, file.Name), err)}, err)
		}
		files[path.Join(bundles.PackageDir, file.Name)] = oci.InMemory(data)
	}
	if files["package/manifest.yaml"] == nil && files["package/manifest.yml"] == nil {
		j.report(finding.List{finding.Warnf(bundles.RulePackage, index.Package.Path, 1, "package-operator cannot load a package without manifest.yaml; add it")})
	}
	layer, err := oci.NewLayer(&j.Library.Spool, files)
	if err != nil {
		return nil, err
	}
	image, err := build("package", index.PackageImage(), oci.Recipe{Layer: layer})
	if err != nil {
		return nil, err
	}
	return &image, j.save(image, packageImageDir)
}

// releaseParts builds, and may publish, the images that come before the index.
// It returns the bundles' images by folder, each pinned to the digest it has in
// the registry, or will have.
func (j *Job) releaseParts(ctx context.Context, members []member, packaged *artifact, publishing bool) (map[string]string, error) {
	var parts []*artifact
	byFolder := map[string]*artifact{}
	for _, m := range members {
		if m.Unusable == nil {
			image, err := buildBundle(m.source, m.Bundle)
			if err != nil {
				return nil, err
			}
			parts, byFolder[m.Folder] = append(parts, &image), &image
		}
	}
	if packaged != nil {
		parts = append(parts, packaged)
	}
	var group errgroup.Group
	group.SetLimit(requests)
	for _, part := range parts {
		if publishing {
			group.Go(func() error { return j.publish(ctx, part) })
		}
	}
	err := group.Wait()
	for _, part := range parts {
		j.Images = append(j.Images, part.Image)
	}
	images := map[string]string{}
	for folder, image := range byFolder {
		images[folder] = image.pinned()
	}
	return images, err
}
