//go:build e2e

package page

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "write screenshots into the folder `DIR`")

// screenshot saves the window as NAME.png, if -screenshots asks for that.
func (b *browser) screenshot(name string) {
	if *screenshots == "" {
		return
	}

	var shot struct{ Data []byte }
	b.decode(b.call("Page.captureScreenshot", params{"format": "png"}), &shot)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	require.NoError(b.t, err)

	var small bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	require.NoError(b.t, encoder.Encode(&small, withPalette(picture)))

	require.NoError(b.t, os.MkdirAll(*screenshots, 0o755))
	require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), small.Bytes(), 0o644))
}

// withPalette keeps a picture's 256 commonest colours, which makes its file far smaller.
func withPalette(picture image.Image) image.Image {
	bounds := picture.Bounds()

	uses := map[color.Color]int{}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			uses[picture.At(x, y)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return cmp.Compare(uses[b], uses[a]) })

	paletted := image.NewPaletted(bounds, colours[:min(len(colours), 256)])
	draw.Draw(paletted, bounds, picture, image.Point{}, draw.Src)
	return paletted
}
