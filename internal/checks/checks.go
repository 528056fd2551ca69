// Package checks holds the rules about addons, one file each.
package checks

import (
	"context"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/yamlfile"
)

// Subject is all that the rules about one addon may know. It is the input of a
// check target, and is compared as JSON.
type Subject struct {
	Addon *addon.Addon `json:"addon"`
	// Bundles are those of this repository that serve the addon.
	Bundles  []bundles.Facts    `json:"bundles,omitempty"`
	Required []Required         `json:"required,omitempty"`
	Policy   config.AddonPolicy `json:"policy"`
	Judge    config.Judge       `json:"judge"`
}

// Required is an addon that the Subject requires.
type Required struct {
	ID string `json:"id"`
	// Providers are the addons of the same environment that have the id.
	Providers []Provider `json:"providers"`
}

// Provider is what one addon's check may know of another.
type Provider struct {
	Folder  string          `json:"folder"`
	Origin  yamlfile.Origin `json:"origin"`
	Enabled bool            `json:"enabled"`
	// Unreadable marks an addon.yaml that does not parse, in a folder named like the id.
	Unreadable bool `json:"unreadable,omitempty"`
}

// Names lists the rules that Run judges.
func Names() []string {
	return []string{yamlfile.RuleUnknown, yamlfile.RuleFormat, yamlfile.RuleDeprecated}
}

// Run judges every rule about one addon.
func Run(_ context.Context, s Subject) (finding.List, []finding.Skip) {
	return s.Judge.Apply(s.Addon.AllFindings()).Sorted(), nil
}
