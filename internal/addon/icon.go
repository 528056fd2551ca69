package addon

// An icon is nine tenths of an addon.yaml, and few targets need its text. So it is validated
// as it is loaded. A long one then leaves memory, and is read again if it is asked for.

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"strings"

	"scoper/internal/format/yamlfile"
)

const (
	// maxKeptIcon is the length of the longest icon that stays in Metadata.Icon.
	maxKeptIcon = 256
	// maxIconPixels limits the memory that decoding a small file can take.
	maxIconPixels = 4096 * 4096
)

// iconSummary is what an addon keeps of its icon.
type iconSummary struct {
	abbreviation string
	// fault is empty for a valid icon.
	fault  string
	isLong bool
}

// setIconAside sets IconFault, and replaces a long Metadata.Icon by its abbreviation.
func (r *Repository) setIconAside(a *Addon) {
	written := a.Metadata.Icon

	// An addon has the same icon in each environment, and decoding it is slow.
	summary, _ := r.iconSummaries.Get(fingerprint([]byte(written)), func() (iconSummary, error) {
		return summarizeIcon(withoutSpace(written)), nil
	})

	a.Metadata.Icon = summary.abbreviation
	a.IconFault = summary.fault
	if summary.isLong {
		a.iconSource = r
	}
}

func summarizeIcon(text string) iconSummary {
	summary := iconSummary{abbreviation: abbreviateIcon(text), isLong: len(text) > maxKeptIcon}
	if err := validateIcon(text); err != nil {
		summary.fault = err.Error()
	}

	return summary
}

// abbreviateIcon returns the text if it is short, and otherwise its start and a fingerprint.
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

// Icon returns the icon's whole text. If that can no longer be read, the snapshot's Err says so.
func (a *Addon) Icon() string {
	r := a.iconSource
	if r == nil {
		return a.Metadata.Icon
	}

	text, _ := r.iconTexts.Get(a.Metadata.Icon, func() (string, error) { return r.readIcon(a), nil })
	return text
}

func (r *Repository) readIcon(a *Addon) string {
	_, root := parseFile(r.files, a.Path)

	text := ""
	if node := yamlfile.Get(root, "icon"); node != nil {
		text = withoutSpace(node.Value)
	}

	if abbreviateIcon(text) != a.Metadata.Icon {
		r.files.RecordReadError(a.Path, errors.New("it has changed since scoper started; run the command again"))
	}
	return text
}

// validateIcon checks that text is a PNG image in base64. The error's message
// continues a sentence that begins with "icon".
func validateIcon(text string) error {
	if text == "" {
		return errors.New("is empty")
	}
	if strings.HasPrefix(text, "data:") {
		return errors.New("is a data: URL, and must be base64 alone")
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return errors.New("is not standard base64 with its padding")
	}

	mediaType, _, _ := strings.Cut(http.DetectContentType(data), ";")
	if mediaType != "image/png" {
		return fmt.Errorf("is not a PNG image, but %s", mediaType)
	}

	// A header that cannot be read is reported by Decode.
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(header.Width)*int64(header.Height) > maxIconPixels {
		return fmt.Errorf("has %d by %d pixels, and the limit is 4096 by 4096", header.Width, header.Height)
	}
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("is a damaged PNG image (%w)", err)
	}
	return nil
}
