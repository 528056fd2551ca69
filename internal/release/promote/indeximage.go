package promote

import (
	"errors"

	"scoper/internal/format/yamledit"
	"scoper/internal/format/yamlfile"
)

// These are the keys of addon.yaml that choose a release.
const (
	indexImageKey = "indexImage"
	pinKey        = "addonImageSetVersion"
	channelsKey   = "channels"
)

// openMetadata returns an addon.yaml for editing. It refuses one with a repeated key,
// where it is unclear which to edit.
func openMetadata(name string, content []byte) (*yamledit.File, error) {
	if _, findings := yamlfile.ParseOne(name, content); len(findings) > 0 {
		return nil, errors.New(findings[0].String())
	}
	return yamledit.Open(name, content)
}

// setIndexImage changes that one value in an addon.yaml, and no other byte.
func setIndexImage(name string, content []byte, image string) ([]byte, error) {
	metadata, err := openMetadata(name, content)
	if err != nil {
		return nil, err
	}

	if err := metadata.Set(image, indexImageKey); err != nil {
		return nil, err
	}
	return metadata.Bytes(), nil
}
