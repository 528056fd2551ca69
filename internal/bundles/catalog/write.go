package catalog

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles/inspect"
)

// Write stores a Servable catalog in dir, as <package>/catalog.json, and returns
// the names of the files relative to dir. images holds each bundle's image by the
// bundle's folder; a bundle without one is installed from the catalog itself.
// Only one bundle's manifests are in memory at a time.
func (c Catalog) Write(dir string, images map[string]string) ([]string, error) {
	var names []string
	for _, pkg := range c {
		name := path.Join(pkg.Name, "catalog.json")
		if err := pkg.writeFile(filepath.Join(dir, name), images); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// writeFile creates the package's catalog file, and the folder that holds it.
func (p *Package) writeFile(name string, images map[string]string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}

	out := bufio.NewWriter(file)
	writeErr := p.writeJSON(out, images)
	flushErr := out.Flush()
	closeErr := file.Close()
	return errors.Join(writeErr, flushErr, closeErr)
}

// writeJSON writes a stream of objects: the package, its channels, then its bundles.
func (p *Package) writeJSON(out io.Writer, images map[string]string) error {
	config := p.configWithoutBundles()
	if icon := p.headOfDefaultChannel().Icon; icon.Size() > 0 {
		if err := decodeBlob(icon, &config.Packages[0].Icon); err != nil {
			return err
		}
	}
	if err := declcfg.WriteJSON(config, out); err != nil {
		return err
	}

	// A bundle gets one line: it is nearly all base64, and indenting that doubles the time.
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, bundle := range p.Bundles {
		objects, err := objectProperties(bundle)
		if err != nil {
			return err
		}

		entry := bundleConfig(bundle, images[bundle.Folder])
		entry.Properties = slices.Concat(entry.Properties, objects)
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

// headOfDefaultChannel needs a Servable catalog, in which that channel exists and
// has one head.
func (p *Package) headOfDefaultChannel() *inspect.Bundle {
	i := slices.IndexFunc(p.Channels, func(c Channel) bool { return c.Name == p.DefaultChannel })
	return p.Channels[i].heads()[0]
}

// configWithoutBundles returns the package and its channels in opm's format.
func (p *Package) configWithoutBundles() declcfg.DeclarativeConfig {
	var channels []declcfg.Channel
	for _, channel := range p.Channels {
		channels = append(channels, channelConfig(channel, p.Name))
	}

	return declcfg.DeclarativeConfig{
		Packages: []declcfg.Package{{
			Schema:         declcfg.SchemaPackage,
			Name:           p.Name,
			DefaultChannel: p.DefaultChannel,
		}},
		Channels: channels,
	}
}

// channelConfig returns a channel in opm's format.
func channelConfig(channel Channel, packageName string) declcfg.Channel {
	entries := make([]declcfg.ChannelEntry, len(channel.Entries))
	for i, entry := range channel.Entries {
		entries[i] = declcfg.ChannelEntry{
			Name:      entry.Bundle.Name,
			Replaces:  entry.Replaces,
			Skips:     entry.Skips,
			SkipRange: entry.Bundle.SkipRange,
		}
	}

	return declcfg.Channel{
		Schema:  declcfg.SchemaChannel,
		Name:    channel.Name,
		Package: packageName,
		Entries: entries,
	}
}

// bundleConfig returns a bundle in opm's format, without its manifests. image is
// the bundle's own image, and may be empty. The result shares bundle.Properties.
func bundleConfig(bundle *inspect.Bundle, image string) declcfg.Bundle {
	var related []declcfg.RelatedImage
	for _, named := range bundle.Images {
		related = append(related, named.RelatedImage)
	}
	if image != "" {
		related = append(related, declcfg.RelatedImage{Image: image})
	}
	slices.SortStableFunc(related, func(a, b declcfg.RelatedImage) int {
		return cmp.Compare(a.Image, b.Image)
	})

	return declcfg.Bundle{
		Schema:        declcfg.SchemaBundle,
		Name:          bundle.Name,
		Package:       bundle.Annotations.Package,
		Image:         image,
		Properties:    bundle.Properties,
		RelatedImages: related,
	}
}

// objectProperties returns a property that embeds each of the bundle's manifests,
// in the order that opm gives them.
func objectProperties(bundle *inspect.Bundle) ([]property.Property, error) {
	properties := make([]property.Property, len(bundle.Objects))
	for i, object := range bundle.Objects {
		data, err := object.Bytes()
		if err != nil {
			return nil, err
		}

		// The JSON is built by hand, since property.Build would scan these
		// megabytes twice more.
		value := []byte(`{"data":"`)
		value = base64.StdEncoding.AppendEncode(value, data)
		value = append(value, `"}`...)
		properties[i] = property.Property{Type: property.TypeBundleObject, Value: value}
	}

	slices.SortFunc(properties, func(a, b property.Property) int {
		return slices.Compare(a.Value, b.Value)
	})
	return properties, nil
}
