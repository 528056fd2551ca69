package inspect

import (
	"cmp"
	"path"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/model"
	"github.com/operator-framework/operator-registry/alpha/property"
	"go.podman.io/image/v5/docker/reference"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Entry returns the bundle in opm's format, without its manifests. image is the bundle's
// own image, and may be empty. The result shares Properties.
func (b *Bundle) Entry(image string) declcfg.Bundle {
	var related []declcfg.RelatedImage
	for _, named := range b.Images {
		related = append(related, named.RelatedImage)
	}
	if image != "" {
		related = append(related, declcfg.RelatedImage{Image: image})
	}
	slices.SortStableFunc(related, func(a, b declcfg.RelatedImage) int {
		return cmp.Compare(a.Image, b.Image)
	})

	return declcfg.Bundle{
		Schema:        declcfg.SchemaBundle,
		Name:          b.Name,
		Package:       b.Annotations.Package,
		Image:         image,
		Properties:    b.Properties,
		RelatedImages: related,
	}
}

// checkEntry reports what would make opm refuse any catalog that holds the bundle,
// whatever its edges. The first such problem becomes Refused.
func (r *reader) checkEntry() {
	if r.Unusable != nil {
		return
	}

	problems := slices.Concat(r.checkImageNames(), r.checkPackageProperty(), r.checkRelease())
	if len(problems) == 0 {
		return
	}
	r.Refused = &problems[0]

	// OLM's validator reports the related images.
	r.report(problems.Where(func(f finding.Finding) bool { return !yamlfile.Under(f.Field, "spec.relatedImages") })...)
}

func (r *reader) checkImageNames() finding.List {
	var findings finding.List
	for _, image := range r.Images {
		if image.Image == "" {
			continue
		}
		if _, err := reference.ParseNormalizedNamed(image.Image); err != nil {
			findings = append(findings, r.CSV.Errorf(bundles.RuleManifest, image.Field,
				"%q is not the name of an image: %v", image.Image, err))
		}
	}
	return findings
}

// checkPackageProperty reports an olm.package among the CSV's own properties, where it
// differs from the one that opm derives.
func (r *reader) checkPackageProperty() finding.List {
	parsed, _ := property.Parse(r.Properties) // deriveProperties has parsed them
	if len(parsed.Packages) == 1 && parsed.Packages[0].PackageName == r.Annotations.Package {
		return nil
	}

	return finding.List{r.CSV.Errorf(bundles.RuleDependencies, "metadata.annotations.olm.properties",
		"the bundle declares an olm.package other than its own, %s %s; remove that property",
		r.Annotations.Package, r.Version)}
}

// checkRelease applies opm's rules for a CSV that has spec.release.
func (r *reader) checkRelease() finding.List {
	const field = "spec.release"

	if r.Release == "" {
		return nil
	}
	if _, err := model.NewRelease(r.Release); err != nil {
		return finding.List{r.CSV.Errorf(bundles.RuleVersion, field, "spec.release is not valid: %v", err)}
	}
	if len(r.Version.Build) > 0 {
		return finding.List{r.CSV.Errorf(bundles.RuleVersion, field,
			"spec.version has build metadata after its +, which opm refuses beside spec.release; remove one of the two")}
	}

	want := r.Annotations.Package + "-v" + r.Version.String() + "-" + r.Release
	if r.Name != want {
		return finding.List{r.CSV.Errorf(bundles.RuleVersion, "metadata.name",
			"with spec.release, opm takes only the name %s; rename %s", want, r.Name)}
	}
	return nil
}

// Operator returns the folder that holds the bundle and its other versions.
func (b *Bundle) Operator() string { return path.Dir(b.Folder) }
