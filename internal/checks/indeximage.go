package checks

import (
	"errors"

	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/format/yamlfile"
)

const (
	ruleIndexImage  = "index-image"
	indexImageField = "indexImage"
)

func init() {
	register(Rule{
		Name:    ruleIndexImage,
		Group:   Remote,
		Summary: "The index image can be read, if the addon's bundles are not in this repository",
		check:   checkIndexImage,
	})
}

// checkIndexImage is the one rule that reports why the index image could not be
// read. The other rules that need the image are only skipped.
func checkIndexImage(c *checker) {
	if !c.usesIndexImage() {
		return
	}

	index := c.indexImage()
	file := c.indexImageFile()
	switch {
	case errors.Is(index.err, oci.ErrUnusable):
		c.report(file, indexImageField, "%s: %v", indexImageField, index.err)
	case index.err != nil:
		c.reportRegistryError(file, indexImageField, index.err)
	case index.skipReason == offlineReason:
		c.skipNotAsked(file, indexImageField, offlineReason)
	case index.skipReason != "":
		c.skip(index.skipReason)
	}
}

// indexImage is the content of the addon's index image, or the reason why it is not known.
type indexImage struct {
	packages indeximage.Packages
	// skipReason is empty if the image was read.
	skipReason string
	// err is set if reading the image was tried, and failed.
	err error
}

// usesIndexImage reports whether the addon has, or was meant to have, a catalog
// that is built outside this repository.
func (c *checker) usesIndexImage() bool {
	hasBundlesHere := len(c.Bundles) > 0 || c.Addon.HasFlatBundles

	// "addonImageSetVersion: null" says that the addon has no catalog at all.
	pin := c.metadata.ImagesetPin
	hasNoCatalog := pin.Present && pin.Text == "" && c.Addon.Valid("addonImageSetVersion")

	return !hasBundlesHere && !hasNoCatalog
}

// indexImageFile returns the file that names the index image: the imageset in
// force, or else addon.yaml.
func (c *checker) indexImageFile() yamlfile.Origin {
	if c.Addon.Release != nil {
		return c.Addon.Release.Origin
	}
	return c.Addon.Origin
}

// indexImage returns the addon's index image, which is read on the first call.
func (c *checker) indexImage() *indexImage {
	if c.index == nil {
		c.index = c.readIndexImage()
	}
	return c.index
}

// readIndexImage pulls the index image, unless there is a reason not to.
func (c *checker) readIndexImage() *indexImage {
	ref, err := parseImage(c.Addon.IndexImage())
	switch {
	case err != nil:
		return &indexImage{skipReason: "the index image of " + c.Addon.Path + " is not known"}
	case c.hasInvalidValue(c.Addon.File, "id"):
		// Bundles of this repository find their addon by its id, so it may have some.
		return &indexImage{skipReason: "id in " + c.Addon.Path + " is not valid"}
	case c.FeedUnclear:
		return &indexImage{skipReason: "main/config.yaml does not say which addons its bundles serve"}
	case c.RuleSettings.Off(ruleIndexImage):
		return &indexImage{
			skipReason: "the bundles are in an index image, and the rule " + ruleIndexImage + " is off",
		}
	case c.network.Offline:
		return &indexImage{skipReason: offlineReason}
	}

	packages, err := c.network.IndexImages.Read(c.ctx, c.network.Registries, ref)
	if err != nil {
		return &indexImage{skipReason: "the index image could not be read", err: err}
	}
	return &indexImage{packages: packages}
}
