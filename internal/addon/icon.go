package addon

// An icon is nine tenths of an addon.yaml, and few targets need its text. So a long one
// does not stay in memory, and is read again when it is asked for.

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

const (
	iconField = "icon"
	// maxKeptIcon is the length of the longest icon that stays in Metadata.Icon.
	maxKeptIcon = 256
)

// abbreviateIcon returns what Metadata.Icon holds for an icon: the text if it is short, and
// otherwise its start and a fingerprint.
func abbreviateIcon(text string) string {
	const keptStart = 16

	if len(text) <= maxKeptIcon {
		return text
	}

	return strings.ToValidUTF8(text[:keptStart], "") + "…" + fingerprint([]byte(text))
}

// withoutSpace undoes the wrapping of a long icon. Each of YAML's ways leaves other white space.
func withoutSpace(text string) string {
	return strings.Join(strings.Fields(text), "")
}

// setIconAside replaces a long Metadata.Icon by its abbreviation.
func (r *Repository) setIconAside(a *Addon) {
	text := withoutSpace(a.Metadata.Icon)

	a.Metadata.Icon = abbreviateIcon(text)
	if a.Metadata.Icon != text {
		a.iconSource = r
	}
}

// Icon returns the icon's whole text, and keeps it for the addons that have the same.
func (a *Addon) Icon() string {
	if a.iconSource == nil {
		return a.Metadata.Icon
	}

	text, _ := a.iconSource.icons.Get(a.Metadata.Icon, func() (string, error) { return a.ReadIcon(), nil })
	return text
}

// ReadIcon is Icon for a caller that needs the text only for a moment.
func (a *Addon) ReadIcon() string {
	if a.iconSource == nil {
		return a.Metadata.Icon
	}

	files := a.iconSource.files
	_, root := parseFile(files, a.Path)

	text := ""
	if node := yamlfile.Get(root, iconField); node != nil && node.Kind == yaml.ScalarNode {
		text = withoutSpace(node.Value)
	}

	if abbreviateIcon(text) != a.Metadata.Icon {
		files.RecordReadError(a.Path, errors.New("it has changed since scoper started; run the command again"))
	}
	return text
}
