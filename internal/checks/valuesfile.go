package checks

import "scoper/internal/addon"

// valuesFile is addon.yaml or an imageset, with the keys that both may have. It
// lets a rule check those keys in the same way wherever they are.
type valuesFile struct {
	addon.File
	*addon.Overrides
	// imageset is nil for addon.yaml.
	imageset *addon.Imageset
}

// metadataFile returns addon.yaml.
func (c *checker) metadataFile() valuesFile {
	return valuesFile{File: c.Addon.File, Overrides: &c.metadata.Overrides}
}

func imagesetFile(imageset *addon.Imageset) valuesFile {
	return valuesFile{File: imageset.File, Overrides: &imageset.Overrides, imageset: imageset}
}

// valuesFiles returns addon.yaml and then the imagesets. It leaves out an imageset
// that cannot be read, and records a skip for it.
func (c *checker) valuesFiles() []valuesFile {
	files := make([]valuesFile, 0, 1+len(c.Addon.Imagesets))
	files = append(files, c.metadataFile())

	for _, imageset := range c.Addon.Imagesets {
		if c.skipIfInvalid(imageset.File) {
			continue
		}
		files = append(files, imagesetFile(imageset))
	}
	return files
}
