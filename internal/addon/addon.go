package addon

import (
	"cmp"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Addon is one addon in one environment.
type Addon struct {
	Folder      string `json:"folder"`
	Environment string `json:"environment"`
	// File is addon.yaml.
	File
	Metadata Metadata `json:"metadata"`
	// IconFault says why the icon is no PNG image in base64, in words that follow "icon". It
	// is "" for a valid icon.
	IconFault string `json:"iconFault,omitempty"`
	// Imagesets are all of the environment's, in the order of their file names.
	Imagesets []*Imageset `json:"imagesets,omitempty"`
	// Release is the imageset that addonImageSetVersion chooses, or nil.
	Release *Imageset `json:"-"`
	// HasFlatBundles reports whether the catalog is built from the folder's bundles/.
	HasFlatBundles bool `json:"legacy,omitempty"`
	// Extras are the files of extraResources, in the order of that list.
	Extras []Extra `json:"extras,omitempty"`

	// iconSource can read the icon again. It is nil if Metadata.Icon is whole.
	iconSource *Repository
}

// ID returns the addon's id. If that cannot be read, the folder's name is the best guess.
func (a *Addon) ID() string {
	return cmp.Or(a.Metadata.ID, a.Folder)
}

// IndexImage returns the catalog that the addon names, or "" if it has none or flat bundles.
func (a *Addon) IndexImage() string {
	switch {
	case a.Release != nil:
		return a.Release.IndexImage
	case a.Metadata.ImagesetPin.Present:
		// A pin overrides indexImage even when it is null or chooses no imageset.
		return ""
	default:
		return a.Metadata.IndexImage
	}
}

// DeliveredByOCM reports whether syncsetMigration says that OCM brings the addon to
// clusters, and its SelectorSyncSet does not.
func (a *Addon) DeliveredByOCM() bool {
	switch a.Metadata.SyncsetMigration {
	case "shortcircuit whitelist", "step 4 - enable syncset", "step 5 - migration complete":
		return true
	default:
		return false
	}
}

// CatalogMissesOCM reports whether OCM delivers the addon, and never learns of its catalog.
// OCM gets one only from an imageset.
func (a *Addon) CatalogMissesOCM() bool {
	return a.DeliveredByOCM() && a.Release == nil && (a.Metadata.IndexImage != "" || a.HasFlatBundles)
}

// Requires lists the ids of the addons that addon.yaml or the Release require, each once.
func (a *Addon) Requires() []string {
	requirements := a.Metadata.Requirements
	if a.Release != nil {
		requirements = slices.Concat(requirements, a.Release.Requirements)
	}

	var ids []string
	for _, requirement := range requirements {
		id := requirement.Addon()
		if id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// AllFindings returns the problems of addon.yaml, the imagesets and the extra
// resources, without those that only follow from another.
func (a *Addon) AllFindings() finding.List {
	findings := slices.Clone(a.Findings())

	for _, set := range a.Imagesets {
		if !set.Valid("name") {
			// What choosing the Release says about this file follows from the file's own problem.
			findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
				return f.Check == RuleImageset && f.Path == set.Path
			})
		}
		findings = append(findings, set.Problems...)
	}

	for _, extra := range a.Extras {
		for _, f := range extra.Findings() {
			if !a.causedByMetadata(f) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// causedByMetadata reports whether a template's finding is about an undefined
// name that addon.yaml is already reported for lacking or misspelling.
func (a *Addon) causedByMetadata(f finding.Finding) bool {
	name, _, isUndefined := strings.Cut(f.Message, " is not defined")
	if !isUndefined {
		return false
	}

	for _, problem := range a.Problems {
		missing := problem.Check == yamlfile.RuleSchema && endsInKey(problem.Field, name)
		misspelled := endsInKey(problem.IntendedField, name)
		if missing || misspelled {
			return true
		}
	}
	return false
}

// endsInKey reports whether key is the last part of a field, as "env" is of "config.env".
func endsInKey(field, key string) bool {
	return strings.HasSuffix("."+field, "."+key)
}
