// Package addon reads addon metadata and imagesets as typed values that know
// their file and line. Loading never fails: what is wrong with a file is part of
// its value, so that a broken addon is planned and reported like any other.
package addon

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

const (
	metadataFile = "addon.yaml"
	imagesetsDir = "addonimagesets"

	stackResources = "monitoringStack.resources"
)

// Addon is one addon in one environment.
type Addon struct {
	Folder      string `json:"folder"`
	Environment string `json:"environment"`
	// File is addon.yaml.
	File
	Metadata Metadata `json:"metadata"`
	// Imagesets are all of the environment's, in the order of their file names.
	Imagesets []*Imageset `json:"imagesets,omitempty"`
	// Release is the imageset in force, or nil.
	Release *Imageset `json:"-"`
	// Legacy reports whether the catalog is built from the folder's bundles/.
	Legacy bool    `json:"legacy,omitempty"`
	Extras []Extra `json:"extras,omitempty"`
}

// ID returns the addon's id. If that cannot be read, the folder's name is the best guess.
func (a *Addon) ID() string { return cmp.Or(a.Metadata.ID, a.Folder) }

// IndexImage returns the catalog that the addon names, or "" for none or a legacy one.
func (a *Addon) IndexImage() string {
	switch {
	case a.Release != nil:
		return a.Release.IndexImage
	case a.Metadata.ImagesetPin.Present:
		return ""
	}
	return a.Metadata.IndexImage
}

// Requires lists the ids of the addons that addon.yaml or the Release require.
func (a *Addon) Requires() []string {
	requirements := a.Metadata.Requirements
	if a.Release != nil {
		requirements = slices.Concat(requirements, a.Release.Requirements)
	}
	var ids []string
	for _, r := range requirements {
		if id := r.Addon(); id != "" && !slices.Contains(ids, id) {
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
			findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Check == RuleImageset && f.Path == set.Path })
		}
		findings = append(findings, set.Problems...)
	}
	for _, extra := range a.Extras {
		findings = append(findings, extra.Findings().Where(func(f finding.Finding) bool { return !a.explains(f) })...)
	}
	return findings
}

// explains reports whether a template fails for want of a field that addon.yaml lacks or misspells.
func (a *Addon) explains(f finding.Finding) bool {
	name, _, undefined := strings.Cut(f.Message, " is not defined")
	return undefined && slices.ContainsFunc(a.Problems, func(p finding.Finding) bool {
		return p.Check == yamlfile.RuleSchema && strings.HasSuffix("."+p.Field, "."+name) || strings.HasSuffix("."+p.Meant, "."+name)
	})
}

func (r *Repository) load(folder, environment string) *Addon {
	a := &Addon{Folder: folder, Environment: environment}
	file, root := decode(r.files, r.metadataPath(folder, environment), &a.Metadata)
	a.File = file
	if path.Base(a.Path) != metadataFile {
		a.report(finding.Errorf(RuleUnreadable, a.Path, 1, "rename this file to %s", metadataFile))
	}
	_, err := r.files.Stat(r.Path(folder, "bundles"))
	a.Legacy = !errors.Is(err, fs.ErrNotExist) && a.Metadata.IndexImage == "" && !a.Metadata.ImagesetPin.Present
	dir := r.Path(folder, imagesetsDir, environment)
	a.Imagesets = loadImagesets(r.files, dir)
	if root == nil {
		return a
	}
	// Long icons are wrapped in all of YAML's ways.
	a.Metadata.Icon = strings.Join(strings.Fields(a.Metadata.Icon), "")
	a.report(checkRequirementData(a.Origin, "", root)...)
	if stack := a.Metadata.MonitoringStack; stack != nil && stack.Resources != nil && *stack.Resources == (StackResources{}) && a.Valid(stackResources) {
		a.report(a.Errorf(yamlfile.RuleSchema, stackResources, "%s is empty; give it requests or limits, or remove it", stackResources))
	}
	a.chooseCatalog(dir)
	a.Extras = a.expandExtras(r.files, r.Path(folder), root)
	return a
}

func (a *Addon) chooseCatalog(imagesets string) {
	switch m := a.Metadata; {
	case m.ImagesetPin.Present && !a.Valid(pinField):
		a.raiseFormatFault(pinField)
	case m.ImagesetPin.Text != "":
		a.chooseRelease(imagesets)
	case a.Legacy:
		a.withdraw(func(f finding.Finding) bool { return f.Check == yamlfile.RuleDeprecated && f.Field == "channels" })
	case m.IndexImage == "" && !m.ImagesetPin.Present:
		a.reportNoCatalog()
	}
}

// raiseFormatFault makes a misshapen value stop the render, which a fault of format alone does not.
func (a *Addon) raiseFormatFault(field string) {
	for i, f := range a.Problems {
		if f.Check == yamlfile.RuleFormat && f.Field == field {
			a.Problems[i].Check = RuleCatalogSource
		}
	}
}

// reportNoCatalog blames a misspelt or misshapen key if there is one.
func (a *Addon) reportNoCatalog() {
	for i, f := range a.Problems {
		if f.Meant == "indexImage" || f.Meant == pinField {
			a.Problems[i].Check = RuleCatalogSource
			return
		}
	}
	if a.raiseFormatFault("indexImage"); a.Valid("indexImage") {
		a.report(a.Errorf(RuleCatalogSource, "indexImage",
			"the addon has no catalog; set indexImage or addonImageSetVersion (null for none), or add bundles/"))
	}
}
