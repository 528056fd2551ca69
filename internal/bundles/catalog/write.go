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

// Write stores a Servable catalog in dir, and returns its files by their names
// there. images holds each bundle's image by its folder; a bundle without one
// is installed from the catalog itself. One bundle at a time is in memory.
func (c Catalog) Write(dir string, images map[string]string) ([]string, error) {
	var names []string
	for _, pkg := range c {
		if err := os.MkdirAll(filepath.Join(dir, pkg.Name), 0o755); err != nil {
			return nil, err
		}
		name := path.Join(pkg.Name, "catalog.json")
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		out := bufio.NewWriter(file)
		if err := errors.Join(pkg.write(out, images), out.Flush(), file.Close()); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

func (p *Package) write(out io.Writer, images map[string]string) error {
	outline := p.outline()
	if icon := p.defaultHead().Icon; icon.Size() > 0 {
		if err := decode(icon, &outline.Packages[0].Icon); err != nil {
			return err
		}
	}
	if err := declcfg.WriteJSON(outline, out); err != nil {
		return err
	}
	// A bundle gets one line: it is nearly all base64, and indenting that doubles the time.
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, bundle := range p.Bundles {
		entry := bundleConfig(bundle, images[bundle.Folder])
		objects, err := objectProperties(bundle)
		if err != nil {
			return err
		}
		entry.Properties = slices.Concat(entry.Properties, objects)
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

func (p *Package) defaultHead() *inspect.Bundle {
	i := slices.IndexFunc(p.Channels, func(c Channel) bool { return c.Name == p.DefaultChannel })
	return p.Channels[i].heads()[0]
}

// outline is the package and its channels, without the bundles.
func (p *Package) outline() declcfg.DeclarativeConfig {
	config := declcfg.DeclarativeConfig{Packages: []declcfg.Package{{Schema: declcfg.SchemaPackage, Name: p.Name, DefaultChannel: p.DefaultChannel}}}
	for _, channel := range p.Channels {
		entries := make([]declcfg.ChannelEntry, len(channel.Entries))
		for i, entry := range channel.Entries {
			entries[i] = entry.config()
		}
		config.Channels = append(config.Channels, declcfg.Channel{Schema: declcfg.SchemaChannel, Name: channel.Name, Package: p.Name, Entries: entries})
	}
	return config
}

// bundleConfig is a bundle's entry, without its objects.
func bundleConfig(bundle *inspect.Bundle, image string) declcfg.Bundle {
	var related []declcfg.RelatedImage
	for _, named := range bundle.Images {
		related = append(related, named.RelatedImage)
	}
	if image != "" {
		related = append(related, declcfg.RelatedImage{Image: image})
	}
	slices.SortStableFunc(related, func(a, b declcfg.RelatedImage) int { return cmp.Compare(a.Image, b.Image) })
	return declcfg.Bundle{
		Schema: declcfg.SchemaBundle, Name: bundle.Name, Package: bundle.Annotations.Package,
		Image: image, Properties: bundle.Properties, RelatedImages: related,
	}
}

// objectProperties embeds the manifests, in the order that opm gives them.
func objectProperties(bundle *inspect.Bundle) ([]property.Property, error) {
	properties := make([]property.Property, len(bundle.Objects))
	for i, object := range bundle.Objects {
		data, err := object.Bytes()
		if err != nil {
			return nil, err
		}
		// property.Build would scan these megabytes twice more.
		value := append(base64.StdEncoding.AppendEncode([]byte(`{"data":"`), data), `"}`...)
		properties[i] = property.Property{Type: property.TypeBundleObject, Value: value}
	}
	slices.SortFunc(properties, func(a, b property.Property) int { return slices.Compare(a.Value, b.Value) })
	return properties, nil
}
