package checks

import (
	"strconv"

	"scoper/internal/bundles"
	"scoper/internal/format/yamlfile"
)

// operatorBundles returns the bundles of the addon's operator, oldest first: those
// of this repository, or else those of its package in the index image. If there
// should be some and they are not available, it records a skip.
func (c *checker) operatorBundles() []bundles.Facts {
	if !c.usesIndexImage() {
		return c.Bundles
	}

	index := c.indexImage()
	if index.skipReason != "" {
		c.skip(index.skipReason)
		return nil
	}
	if c.skipIfInvalid(c.Addon.File, "operatorName") {
		return nil
	}

	packageBundles := index.packages[c.metadata.OperatorName]
	if len(packageBundles) == 0 {
		c.skip("the index image has no package " + strconv.Quote(c.metadata.OperatorName))
	}
	return packageBundles
}

// readableBundles returns the bundles whose CSV could be read, and records a skip
// for the others.
func (c *checker) readableBundles(all []bundles.Facts) []bundles.Facts {
	var readable []bundles.Facts
	for _, bundle := range all {
		if bundle.Name == "" {
			c.skipUnreadableCSV(bundle)
			continue
		}
		readable = append(readable, bundle)
	}
	return readable
}

func (c *checker) skipUnreadableCSV(bundle bundles.Facts) {
	c.skip("the CSV in " + bundle.Folder + " cannot be read")
}

// newestBundle returns the operator's bundle with the greatest version. It reports
// false if there is none, or if its CSV cannot be read, which it records as a skip.
func (c *checker) newestBundle() (bundles.Facts, bool) {
	all := c.operatorBundles()
	if len(all) == 0 {
		return bundles.Facts{}, false
	}

	newest, readable := bundles.Head(all)
	if !readable {
		c.skipUnreadableCSV(newest)
		return bundles.Facts{}, false
	}
	return newest, true
}

// newestBundleWithWorkload is newestBundle for the rules that read what the CSV
// installs. If an index image left that out, it records a skip and reports false.
func (c *checker) newestBundleWithWorkload() (bundles.Facts, bool) {
	newest, ok := c.newestBundle()
	if !ok {
		return bundles.Facts{}, false
	}

	if newest.Workload == nil {
		c.skip("the index image does not hold the whole CSV of " + newest.Name)
		return bundles.Facts{}, false
	}
	return newest, true
}

// reportInBundle records a finding about a field of one of a bundle's files. If the
// bundle is in an index image, the finding goes to the only line that the author
// can edit: the one that names the image.
func (c *checker) reportInBundle(bundle bundles.Facts, file yamlfile.Origin, field, format string, args ...any) {
	isInRepository := file.Path != ""
	if isInRepository {
		c.report(file, field, format, args...)
		return
	}

	args = append([]any{bundle.Name}, args...)
	c.report(c.indexImageFile(), indexImageField, "in the index image, %s: "+format, args...)
}
