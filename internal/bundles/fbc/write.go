package fbc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/format/versions"
)

// Writer writes catalogs for one version of OpenShift.
type Writer struct {
	// Library keeps what is made of each bundle, for the operator's other catalogs.
	Library   *inspect.Library
	OpenShift versions.OpenShift
}

// Written is the files of a catalog.
type Written struct {
	// Names are relative to the catalog's folder.
	Names []string
	Size  int64
}

// Write stores a valid catalog in dir, as <package>/catalog.json.
func (w Writer) Write(dir string, c Catalog) (Written, error) {
	var written Written

	for i, pkg := range c.Config.Packages {
		name := path.Join(pkg.Name, "catalog.json")

		size, err := w.writeFile(filepath.Join(dir, name), c.part(pkg.Name, i == 0))
		if err != nil {
			return Written{}, err
		}

		written.Names = append(written.Names, name)
		written.Size += size
	}

	return written, nil
}

// part returns the objects of one package. The first part also gets those of no package.
func (c Catalog) part(packageName string, isFirst bool) Catalog {
	var part Catalog
	part.Config.Channels = c.channelsOf(packageName)

	for _, pkg := range c.Config.Packages {
		if pkg.Name == packageName {
			part.Config.Packages = append(part.Config.Packages, pkg)
		}
	}
	for _, deprecation := range c.Config.Deprecations {
		if deprecation.Package == packageName {
			part.Config.Deprecations = append(part.Config.Deprecations, deprecation)
		}
	}
	for _, other := range c.Config.Others {
		hasPackage := slices.ContainsFunc(c.Config.Packages, func(p declcfg.Package) bool { return p.Name == other.Package })
		isAdopted := isFirst && !hasPackage
		if other.Package == packageName || isAdopted {
			part.Config.Others = append(part.Config.Others, other)
		}
	}
	for _, bundle := range c.Bundles {
		if bundle.Package == packageName {
			part.Bundles = append(part.Bundles, bundle)
		}
	}

	return part
}

// writeFile creates a file and the folder that holds it, and returns the file's size.
func (w Writer) writeFile(name string, c Catalog) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return 0, err
	}
	file, err := os.Create(name)
	if err != nil {
		return 0, err
	}

	out := bufio.NewWriterSize(file, 256<<10)
	writeErr := w.writeJSON(out, c)
	flushErr := out.Flush()
	size, seekErr := file.Seek(0, io.SeekCurrent)
	closeErr := file.Close()

	return size, errors.Join(writeErr, flushErr, seekErr, closeErr)
}

// writeJSON writes a stream of objects, which ends with the bundles.
func (w Writer) writeJSON(out io.Writer, c Catalog) error {
	if err := declcfg.WriteJSON(c.Config, out); err != nil {
		return err
	}

	for _, bundle := range c.Bundles {
		if err := w.writeBundle(out, bundle); err != nil {
			return err
		}
	}

	return nil
}

// contentMark holds the place of a bundle's content while the rest is encoded.
const contentMark = `{"type":"content","value":null}`

// writeBundle writes a bundle as one line. Its content is nearly all of that, and is copied
// in as it is: encoding/json would scan those megabytes again for each catalog.
func (w Writer) writeBundle(out io.Writer, bundle Bundle) error {
	if bundle.Source == nil {
		return encodeLine(out, bundle.Bundle)
	}

	content, err := w.contentOf(bundle.Source)
	if err != nil {
		return err
	}

	object := bundle.Bundle
	object.Properties = append(slices.Clip(object.Properties), property.Property{Type: "content"})

	var line bytes.Buffer
	if err := encodeLine(&line, object); err != nil {
		return err
	}

	// Only the related images follow the mark, and in their texts a quote is escaped.
	at := bytes.LastIndex(line.Bytes(), []byte(contentMark))
	before := bytes.NewReader(line.Bytes()[:at])
	after := bytes.NewReader(line.Bytes()[at+len(contentMark):])

	for _, part := range []io.Reader{before, content.Reader(), after} {
		if _, err := io.Copy(out, part); err != nil {
			return err
		}
	}

	return nil
}

func encodeLine(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)

	return encoder.Encode(value)
}

// Format returns a valid catalog as opm would write it to a file of the given name: as JSON
// if that ends in .json, and otherwise as YAML.
func (w Writer) Format(name string, c Catalog) ([]byte, error) {
	var stream bytes.Buffer
	if err := w.writeJSON(&stream, c); err != nil {
		return nil, err
	}

	complete, err := declcfg.LoadReader(&stream)
	if err != nil {
		return nil, err
	}

	write := declcfg.WriteYAML
	if path.Ext(name) == ".json" {
		write = declcfg.WriteJSON
	}

	var text bytes.Buffer
	err = write(*complete, &text)

	return text.Bytes(), err
}

// embeds reports whether bundles get their manifests, and not the metadata of their CSV.
func (w Writer) embeds() bool { return bundles.EmbedsManifests(w.OpenShift) }
