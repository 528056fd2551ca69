package fbc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
)

// WithRelease returns a template as Red Hat's bot leaves it once a release is merged. content
// is a template that renders, or empty for one that the release creates.
func WithRelease(
	kind bundles.TemplateType, content json.RawMessage, bundle Bundle, addition shipping.Addition,
) (json.RawMessage, error) {
	if kind == bundles.SemverTemplate {
		return semverWith(content, bundle, addition)
	}

	return basicWith(content, bundle, addition)
}

// semverTemplate is a whole semver template.
type semverTemplate struct {
	Schema     bundles.TemplateType `json:"schema"`
	Major      bool                 `json:"generateMajorChannels"`
	Minor      bool                 `json:"generateMinorChannels"`
	Preference string               `json:"defaultChannelTypePreference,omitempty"`
	shipping.Tiers
}

func semverWith(content json.RawMessage, bundle Bundle, addition shipping.Addition) (json.RawMessage, error) {
	var template semverTemplate
	if content == nil {
		template = semverTemplate{Schema: bundles.SemverTemplate, Major: true, Minor: true}
	} else if err := json.Unmarshal(content, &template); err != nil {
		return nil, err
	}

	for _, name := range addition.Channels {
		tier := template.Named(name)
		if tier == nil {
			return nil, fmt.Errorf("a semver template has no channel %s", name)
		}

		item := shipping.TierBundle{Image: bundle.Image}
		if !slices.Contains(tier.Bundles, item) {
			tier.Bundles = append(tier.Bundles, item)
		}
	}

	return json.Marshal(template)
}

// basicTemplate is a whole basic template.
type basicTemplate[Object any] struct {
	Schema  bundles.TemplateType `json:"schema"`
	Entries []Object             `json:"entries"`
}

func basicWith(content json.RawMessage, bundle Bundle, addition shipping.Addition) (json.RawMessage, error) {
	config, err := objectsOfBasic(content)
	if err != nil {
		return nil, err
	}

	if content == nil {
		config.Packages = []declcfg.Package{{
			Schema:         declcfg.SchemaPackage,
			Name:           bundle.Package,
			DefaultChannel: cmp.Or(addition.DefaultChannel, addition.Channels[0]),
		}}
	}

	if !slices.ContainsFunc(config.Bundles, func(b declcfg.Bundle) bool { return b.Image == bundle.Image }) {
		config.Bundles = append(config.Bundles, declcfg.Bundle{Schema: declcfg.SchemaBundle, Image: bundle.Image})
	}

	for _, name := range addition.Channels {
		i := slices.IndexFunc(config.Channels, func(c declcfg.Channel) bool { return c.Name == name })
		if i < 0 {
			i = len(config.Channels)
			config.Channels = append(config.Channels,
				declcfg.Channel{Schema: declcfg.SchemaChannel, Package: bundle.Package, Name: name})
		}

		// The edges are the release's, and never the CSV's.
		config.Channels[i].Entries = append(config.Channels[i].Entries, declcfg.ChannelEntry{
			Name:      bundle.Name,
			Replaces:  addition.Replaces,
			Skips:     addition.Skips,
			SkipRange: addition.SkipRange,
		})
	}

	template := basicTemplate[any]{Schema: bundles.BasicTemplate}
	template.Entries = appendObjects(template.Entries, config.Packages)
	template.Entries = appendObjects(template.Entries, config.Channels)
	template.Entries = appendObjects(template.Entries, config.Bundles)
	template.Entries = appendObjects(template.Entries, config.Deprecations)
	template.Entries = appendObjects(template.Entries, config.Others)

	return json.Marshal(template)
}

func objectsOfBasic(content json.RawMessage) (*declcfg.DeclarativeConfig, error) {
	var template basicTemplate[*declcfg.Meta]
	if content != nil {
		if err := json.Unmarshal(content, &template); err != nil {
			return nil, err
		}
	}

	return declcfg.LoadSlice(template.Entries)
}

func appendObjects[T any](all []any, objects []T) []any {
	for _, object := range objects {
		all = append(all, object)
	}

	return all
}
