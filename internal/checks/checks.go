// Package checks holds the rules about addons, one file each.
//
// One fault gives one finding. So a rule reads only values that loading found
// sound, and is reported as skipped where it needs one that is not.
package checks

import (
	"context"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Subject is all that the rules about one addon may know. It is the input of a
// check target, and is compared as JSON.
type Subject struct {
	Addon *addon.Addon `json:"addon"`
	// Bundles are those of this repository that serve the addon, oldest first.
	Bundles []bundles.Facts `json:"bundles,omitempty"`
	// Templates are the faults of a legacy addon's .j2 manifests.
	Templates yamlfile.Problems `json:"templates,omitempty"`
	// Feed holds the errors of the folder's main/config.yaml. FeedUnclear is set
	// if they keep it from saying whom it serves.
	Feed        yamlfile.Problems `json:"feed,omitempty"`
	FeedUnclear bool              `json:"feedUnclear,omitempty"`
	Required    []Required        `json:"required,omitempty"`

	Policy       config.AddonPolicy  `json:"policy"`
	RuleSettings config.RuleSettings `json:"judge"`
	OCM          config.OCM          `json:"ocm"`
	FailOnSkip   config.SkipPolicy   `json:"failOnSkip,omitempty"`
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

// Network is how the rules of one run reach servers.
type Network struct {
	Offline     bool
	Registries  *oci.Client
	IndexImages *indeximage.Cache
	OCM         *ocm.Client
	Credentials ocm.Credentials
}

// Run judges every rule about one addon. A rule that is among the skipped ones
// has not passed, though it may have findings on the part that it could judge.
func Run(ctx context.Context, s Subject, network Network) (finding.List, []finding.Skip) {
	a := &audit{ctx: ctx, Subject: s, network: network, meta: &s.Addon.Metadata}
	for _, a.rule = range addonRules {
		switch {
		case s.RuleSettings.Off(a.rule.Name) || a.rule.applies != nil && !a.rule.applies(s.Policy):
		case s.Addon.Unparsed != "":
			a.skip(s.Addon.Path + " cannot be read")
		default:
			a.rule.judge(a)
		}
	}
	// A rule that speaks of a field knows its right value, and a format does not.
	// An excused format stays, or it would drop out of the baseline that excuses it.
	loaded := a.loadFindings().Where(func(f finding.Finding) bool {
		return f.Check != yamlfile.RuleFormat || !a.spoils(f) || !slices.ContainsFunc(a.findings, func(other finding.Finding) bool {
			return other.Path == f.Path && other.Field == f.Field
		})
	})
	return s.RuleSettings.Apply(append(loaded, a.findings...).Sorted()), a.skips
}

// loadFindings includes those of legacy bundles, which have no targets of their own.
func (a *audit) loadFindings() finding.List {
	findings := append(a.Addon.AllFindings(), a.Feed...)
	if a.Addon.Legacy && a.Addon.Unparsed == "" && !slices.ContainsFunc(a.Addon.Errors("bundleParameters"), a.spoils) {
		findings = append(findings, a.Templates...)
		for _, facts := range a.Bundles {
			findings = append(findings, facts.Problems...)
		}
	}
	return findings
}
