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
	register(Rule{Name: "icon", Alias: "AM0004", judge: icon,
		Summary: "icon is a whole PNG image in base64"})
}

// maxIconPixels bounds the memory that a small file can claim.
const maxIconPixels = 4096 * 4096

// icons remembers verdicts, since an addon has one icon in all environments.
var icons memo.Map[string, struct{}]

func icon(a *audit) {
	if !a.has("icon") {
		return
	}
	if _, err := icons.Get(a.meta.Icon, func() (struct{}, error) { return struct{}{}, decodeIcon(a.meta.Icon) }); err != nil {
		a.fault(a.Addon.Origin, "icon", "icon %v; paste the output of `base64 < icon.png`", err)
	}
}

func decodeIcon(text string) error {
	data, err := base64.StdEncoding.DecodeString(text)
	switch {
	case text == "":
		return errors.New("is empty")
	case strings.HasPrefix(text, "data:"):
		return errors.New("is a data: URL, and must be base64 alone")
	case err != nil:
		return errors.New("is not standard base64 with its padding")
	}
	if kind, _, _ := strings.Cut(http.DetectContentType(data), ";"); kind != "image/png" {
		return fmt.Errorf("is not a PNG image, but %s", kind)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && int64(size.Width)*int64(size.Height) > maxIconPixels {
		return fmt.Errorf("has %d by %d pixels, and the limit is 4096 by 4096", size.Width, size.Height)
	}
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("is a damaged PNG image (%w)", err)
	}
	return nil
}
