package promote

import (
	"fmt"
	"path"

	"sigs.k8s.io/yaml"

	"scoper/internal/client/gitlab"
)

// Release is one published index.
type Release struct {
	// Source is the name of the folder that holds the bundles.
	Source  string
	Version string
	// Content identifies what the release is made from. Unlike the index's
	// digest, it stays the same on another base image.
	Content string
	// IndexImage is a reference by digest, or in a dry run by tag.
	IndexImage string
	// PackageImage is optional, and has the same form as IndexImage.
	PackageImage string
	// Overrides is the ocm section of config.yaml, as it is written. A key that is
	// present but empty means something to OCM.
	Overrides map[string]any
}

// changeFor returns the change that gives an addon this release: a new imageset
// if it uses imagesets, and else an edit of its addon.yaml. Any error is an
// addonError.
func (r Release) changeFor(addon consumer) (gitlab.FileChange, error) {
	if addon.usesImageSets {
		file := path.Join(addon.imageSetsDir, addon.folder+".v"+r.Version+".yaml")
		content, err := r.imageSetYAML(addon.id)
		if err != nil {
			return gitlab.FileChange{}, addonErrorf("%s: %w", file, err)
		}
		return gitlab.FileChange{Path: file, Content: content, Create: true}, nil
	}

	content, err := setIndexImage(addon.metadataPath, addon.metadata, r.IndexImage)
	if err != nil {
		return gitlab.FileChange{}, addonError{error: err}
	}
	return gitlab.FileChange{Path: addon.metadataPath, Content: content}, nil
}

// imageSetYAML returns the imageset file that releases this to an addon.
func (r Release) imageSetYAML(addonID string) ([]byte, error) {
	// Marshal sorts the keys of a map. Separate maps keep them in this order.
	sections := []map[string]any{
		{"name": addonID + ".v" + r.Version},
		{indexImageKey: r.IndexImage},
	}
	if r.PackageImage != "" {
		sections = append(sections, map[string]any{"packageImage": r.PackageImage})
	}
	sections = append(sections, map[string]any{"relatedImages": []string{}})
	if len(r.Overrides) > 0 {
		sections = append(sections, r.Overrides)
	}

	var file []byte
	for _, section := range sections {
		text, err := yaml.Marshal(section)
		if err != nil {
			return nil, fmt.Errorf("writing the imageset of %s: %w", addonID, err)
		}
		file = append(file, text...)
	}
	return file, nil
}
