// Package promote proposes a published index to the addons that it feeds, with
// one merge request per environment.
//
// It keeps no state of its own. What is released is read from the files of the
// destination branch, and what was proposed, refused or reverted from a record
// in the description of each merge request.
package promote

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"
)

// Release is one published index.
type Release struct {
	// Source is the name of the folder that holds the bundles.
	Source  string
	Version string
	// Content identifies what the release is made from. Unlike the index's
	// digest, it stays the same on another base image.
	Content string
	// IndexImage and PackageImage are references by digest, or in a dry run by tag.
	// The second is optional.
	IndexImage, PackageImage string
	// Overrides is the ocm section of config.yaml, as it is written. A key that is
	// present but empty means something to OCM.
	Overrides map[string]any
}

// imageSet returns the file that releases this to an addon.
func (r Release) imageSet(addonID string) ([]byte, error) {
	sections := []map[string]any{{"name": addonID + ".v" + r.Version}, {"indexImage": r.IndexImage}}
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

// fingerprint returns a short hash of a value's JSON.
func fingerprint(value any) (string, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(value); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)[:16]), nil
}

// inert spells a name so that it is valid in a branch name, and neither mentions
// anyone nor closes an issue in a title or a commit message.
func inert(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		if b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "=%02X", b)
		}
	}
	return out.String()
}
