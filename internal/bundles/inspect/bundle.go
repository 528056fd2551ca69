package inspect

import (
	"cmp"
	"crypto/sha256"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Bundle is a bundle that has been read. It is shared, so nobody may change it.
type Bundle struct {
	Folder   string
	Findings finding.List
	// Unusable is why no catalog can hold the bundle, or nil. If it is set, the
	// fields below are incomplete.
	Unusable *finding.Finding
	// Refused is why opm would serve no catalog that holds a usable bundle, or nil.
	Refused *finding.Finding

	// CSV locates fields such as "spec.replaces".
	CSV       yamlfile.Origin
	Name      string
	Version   semver.Version
	Release   string
	Replaces  string
	Skips     []string
	SkipRange string
	// Annotations has only a Package for a flat bundle.
	Annotations bundles.Annotations

	// Properties are those that opm renders, apart from the Objects.
	Properties []property.Property
	// Objects are the manifests, as JSON.
	Objects []spool.Blob
	// CSVObject is the CSV among them.
	CSVObject spool.Blob
	// Images lists each image once, unless the CSV's relatedImages repeats it.
	Images []Image
	CRDs   []CRD
	// Deployments are in the order of the CSV, and missing if that does not decode.
	Deployments []bundles.Deployment
	// Icon is a declcfg.Icon as JSON, or empty.
	Icon spool.Blob
	// Layer is the content of the bundle's image. A flat bundle gets no image.
	Layer oci.Layer

	// otherObjects are the Objects that are neither the CSV nor a CRD.
	otherObjects []storedObject
	// apis are what CheckServedOn checks.
	apis []apiUse
	// mentions are the values of the CSV that StaleVersions searches.
	mentions []versionMention
	// requiredAt locates the dependencies in metadata/, by the name of the package
	// or the kind that each requires.
	requiredAt map[string]position
}

// Image is an image that a CSV names.
type Image struct {
	declcfg.RelatedImage
	// Field locates the image in Bundle.CSV.
	Field string
}

// CRD is a CustomResourceDefinition that a bundle ships.
type CRD struct {
	Name string
	Path string
	// Sum is equal for equal objects.
	Sum [sha256.Size]byte
	// Object is the complete definition, as JSON.
	Object spool.Blob
}

// storedObject is a manifest, and the file that it came from.
type storedObject struct {
	path string
	json spool.Blob
}

// position is a line of a file.
type position struct {
	path string
	line int
}

// RequirementWarning returns a warning at the place where the bundle requires
// the named package or kind: in metadata/ if it is listed there, else in the CSV.
func (b *Bundle) RequirementWarning(name, format string, args ...any) finding.Finding {
	if at, listed := b.requiredAt[name]; listed {
		return finding.Warnf(bundles.RuleUnmet, at.path, at.line, format, args...)
	}
	return b.CSV.Warnf(bundles.RuleUnmet, "spec.customresourcedefinitions.required", format, args...)
}

// Compare orders bundles by version, then by release, then by name. The oldest
// comes first.
func Compare(a, b *Bundle) int {
	return cmp.Or(
		a.Version.Compare(b.Version),
		bundles.CompareVersions(a.releaseAsVersion(), b.releaseAsVersion()),
		cmp.Compare(a.Name, b.Name),
	)
}

// releaseAsVersion turns spec.release into the pre-release part of a version, so
// that releases sort by the rules of semver: 2 before 10.
func (b *Bundle) releaseAsVersion() string {
	return "0.0.0-" + cmp.Or(b.Release, "0")
}
