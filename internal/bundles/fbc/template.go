package fbc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/template"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

// Render has operator-registry render a template. byImage holds the bundle of each image.
//
// A basic template renders even if some are missing, since it spells out its channels.
// Those bundles are then placeholders, so the catalog serves only to be validated and shown.
func Render(ctx context.Context, content json.RawMessage, byImage map[string]Bundle) (Catalog, error) {
	isComplete := true

	renderBundle := func(_ context.Context, image string) (*declcfg.DeclarativeConfig, error) {
		bundle, isKnown := byImage[image]
		if !isKnown {
			isComplete = false

			return new(declcfg.DeclarativeConfig), nil
		}

		return &declcfg.DeclarativeConfig{Bundles: []declcfg.Bundle{bundle.Bundle}}, nil
	}

	renderer, reader, err := template.NewRegistry().CreateTemplateBySchema(bytes.NewReader(content), renderBundle)
	if err != nil {
		return Catalog{}, err
	}
	config, err := renderer.Render(ctx, reader)
	if err != nil {
		return Catalog{}, inPlainWords(err)
	}

	c := ofConfig(*config)
	for i, bundle := range c.Bundles {
		c.Bundles[i].Source = byImage[bundle.Image].Source
	}

	// A semver template gives its bundles and channels in the random order of a map.
	slices.SortStableFunc(c.Bundles, compareBundles)
	slices.SortStableFunc(c.Config.Channels, func(a, b declcfg.Channel) int { return strings.Compare(a.Name, b.Name) })

	if !isComplete {
		c.addPlaceholders()
	}
	if bundles.TemplateType(renderer.Schema()) == bundles.SemverTemplate {
		if err := c.describeByHead(); err != nil {
			return c, err
		}
	}

	return c, nil
}

// addPlaceholders adds a bundle for each entry of a channel that has none.
func (c *Catalog) addPlaceholders() {
	for _, channel := range c.Config.Channels {
		for _, entry := range channel.Entries {
			if c.find(channel.Package, entry.Name) != nil {
				continue
			}

			version := bundles.VersionInName(entry.Name)
			if version == "" {
				version = fmt.Sprintf("0.0.0-unknown.%d", len(c.Bundles))
			}
			c.Bundles = append(c.Bundles, placeholder(channel.Package, entry.Name, version))
		}
	}
}

// describeByHead gives the package of a semver template the description and the icon of its
// default channel's head. operator-registry does so only if every bundle comes with its CSV.
func (c *Catalog) describeByHead() error {
	pkg := &c.Config.Packages[0]

	i := slices.IndexFunc(c.Config.Channels, func(channel declcfg.Channel) bool { return channel.Name == pkg.DefaultChannel })
	if i < 0 {
		return nil
	}

	entries := c.Config.Channels[i].Entries
	head := c.find(pkg.Name, entries[len(entries)-1].Name).Source
	if head == nil {
		return nil
	}

	csv, err := decodeDescribedCSV(head.CSVObject.Reader())
	if err != nil {
		return err
	}
	pkg.Description = csv.Spec.Description
	pkg.Icon, err = iconOfBundle(head)

	return err
}

// notTextPattern matches operator-registry's error for a name that YAML does not read as text.
var notTextPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`expected value for key ("\w+") to be a string, got .*: (.*)`)
})

// inPlainWords rewords operator-registry's error for the author of the template.
func inPlainWords(err error) error {
	// Which versions this error names is a matter of chance.
	if strings.Contains(err.Error(), "differ only by build metadata") {
		return errors.New("two versions of one tier differ only by build metadata, and cannot be ordered; list only one")
	}
	if match := notTextPattern().FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("the %s of an entry must be text, and YAML reads it as %s; quote it",
			match[1], strings.ReplaceAll(match[2], "<nil>", "null"))
	}

	message := strings.NewReplacer(
		"render: ", "",
		"unable to read file: ", "",
		"readFile: ", "",
		"unable to post-process bundle info: ", "",
		"error unmarshaling JSON: ", "",
		"while decoding JSON: ", "",
		"json: ", "",
		"unexpected fields present in basic template bundle",
		"an olm.bundle entry needs an image, and may not have package, properties or relatedImages",
	).Replace(err.Error())

	return errors.New(message)
}

// namePattern matches the words of a message, among which are names of channels and bundles.
var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^\s",:\[\]{};]+`)
})

// packagePattern matches the mention of a package, which says nothing of where a fault is.
var packagePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`package "[^"]*"`)
})

// Blame returns an error in a template, at the line of the last thing in it that the cause names.
func Blame(t *bundles.CatalogTemplate, cause error) finding.Finding {
	words := namePattern().FindAllString(packagePattern().ReplaceAllString(cause.Error(), ""), -1)

	line := 0
	for _, word := range slices.Backward(words) {
		line = t.LineOf(word)
		if line > 0 {
			break
		}
	}

	return finding.Errorf(bundles.RuleCatalogTemplate, t.Origin.Path, line, "%v", cause)
}
