package checks

import (
	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

// Subject is all that the rules about one addon may know. It is the input of a
// check target, and is compared as JSON.
type Subject struct {
	Addon *addon.Addon `json:"addon"`
	// Bundles are those of this repository that serve the addon, oldest first.
	Bundles []bundles.Facts `json:"bundles,omitempty"`
	// Templates holds the problems of the .j2 manifests of flat bundles.
	Templates yamlfile.Problems `json:"templates,omitempty"`
	// Feed holds the errors of the folder's main/config.yaml, which says which
	// addons the folder's bundles serve.
	Feed yamlfile.Problems `json:"feed,omitempty"`
	// FeedUnclear is set if those errors keep the file from saying so.
	FeedUnclear bool       `json:"feedUnclear,omitempty"`
	Required    []Required `json:"required,omitempty"`
	// RenderBlockers are the errors that keep the addon from being rendered.
	RenderBlockers yamlfile.Problems `json:"renderBlockers,omitempty"`
	// StrayImagesets are those of the folder that seem meant for this environment.
	StrayImagesets []addon.StrayImageset `json:"strayImagesets,omitempty"`
	// SharedNamespaces is sorted by name.
	SharedNamespaces []SharedNamespace `json:"sharedNamespaces,omitempty"`
	// Promotion is nil unless policy.promoteFrom names the addon's environment.
	Promotion *Promotion `json:"promotion,omitempty"`

	Policy       config.AddonPolicy  `json:"policy"`
	RuleSettings config.RuleSettings `json:"judge"`
	OCM          config.OCM          `json:"ocm"`
	FailOnSkip   config.SkipPolicy   `json:"failOnSkip,omitempty"`
}

// SharedNamespace is a namespace of the Subject that other addons of the environment list too.
type SharedNamespace struct {
	Name string `json:"name"`
	// Folder and Other are the folder and the addon.yaml of the first of them.
	Folder string          `json:"folder"`
	Other  yamlfile.Origin `json:"other"`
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
	// Unreadable marks an addon.yaml that does not say whether the addon is enabled.
	Unreadable bool `json:"unreadable,omitempty"`
}
