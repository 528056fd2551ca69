package checks

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"strings"

	"scoper/internal/memo"
)

func init() {
	register(Rule{
		Name:    "icon",
		Alias:   "AM0004",
		Summary: "icon is a whole PNG image in base64",
		check:   checkIcon,
	})
}

// maxIconPixels limits the memory that decoding a small file can take.
const maxIconPixels = 4096 * 4096

// validatedIcons remembers the error of each icon, since an addon has the same
// icon in all environments and decoding it is slow.
var validatedIcons memo.Map[string, struct{}]

func checkIcon(c *checker) {
	if c.skipIfInvalid(c.Addon.File, "icon") {
		return
	}

	_, err := validatedIcons.Get(c.metadata.Icon, func() (struct{}, error) {
		return struct{}{}, validateIcon(c.Addon.ReadIcon())
	})
	if err != nil {
		c.report(c.Addon.Origin, "icon", "icon %v; paste the output of `base64 < icon.png`", err)
	}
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
