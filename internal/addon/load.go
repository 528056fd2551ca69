package addon

import (
	"errors"
	"io/fs"
	"path"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// These are the fields of addon.yaml that loading treats specially.
const (
	pinField            = "addonImageSetVersion"
	indexImageField     = "indexImage"
	channelsField       = "channels"
	stackResourcesField = "monitoringStack.resources"
)

// load reads an addon's addon.yaml, imagesets and extra resources, without the cache.
func (r *Repository) load(folder, environment string) *Addon {
	a := &Addon{Folder: folder, Environment: environment}
	if err := r.ctx.Err(); err != nil {
		a.File = unreadableFile(r.metadataPath(folder, environment), err)
		return a
	}

	file, root := decodeFile(r.files, r.metadataPath(folder, environment), &a.Metadata)
	a.File = file
	if path.Base(a.Path) != metadataFile {
		a.report(finding.Errorf(RuleUnreadable, a.Path, 1, "rename this file to %s", metadataFile))
	}

	hasBundles := r.mayExist(r.Path(folder, flatBundlesDir))
	namesCatalog := a.Metadata.IndexImage != "" || a.Metadata.ImagesetPin.Present
	a.HasFlatBundles = hasBundles && !namesCatalog

	imagesetsPath := r.Path(folder, imagesetsDir, environment)
	a.Imagesets = loadImagesets(r.files, imagesetsPath)

	// All that follows depends on the values of addon.yaml.
	if root == nil {
		return a
	}

	r.setIconAside(a)
	a.report(checkRequirementData(a.Origin, "", root)...)
	a.checkStackResources()
	a.chooseCatalog(imagesetsPath)
	a.Extras = a.expandExtras(r.ctx, r.files, r.Path(folder), root)
	return a
}

// mayExist reports whether there is something at a path, even if it cannot be read.
func (r *Repository) mayExist(name string) bool {
	_, err := r.files.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// checkStackResources reports a monitoringStack.resources that is present but
// empty, unless an error that is already reported has left it empty.
func (a *Addon) checkStackResources() {
	stack := a.Metadata.MonitoringStack
	if stack == nil || stack.Resources == nil {
		return
	}

	isEmpty := *stack.Resources == StackResources{}
	if isEmpty && a.Valid(stackResourcesField) {
		a.report(a.Errorf(yamlfile.RuleSchema, stackResourcesField,
			"%s is empty; give it requests or limits, or remove it", stackResourcesField))
	}
}

// chooseCatalog settles where the addon's catalog comes from. It sets Release if
// the pin chooses one, and reports a source that is missing or invalid.
func (a *Addon) chooseCatalog(imagesetsPath string) {
	pin := a.Metadata.ImagesetPin

	switch {
	case pin.Present && !a.Valid(pinField):
		a.escalateFormatErrors(pinField)
	case pin.Text != "":
		a.Release = a.chooseRelease(imagesetsPath)
	case a.HasFlatBundles:
		// channels is deprecated for all other addons, but flat bundles need it.
		a.dropProblems(func(f finding.Finding) bool {
			return f.Check == yamlfile.RuleDeprecated && f.Field == channelsField
		})
	case a.Metadata.IndexImage == "" && !pin.Present:
		a.reportNoCatalog()
	}
}

// escalateFormatErrors moves a field's format errors to RuleCatalogSource. That
// makes them stop the render, which a format error alone does not.
func (a *Addon) escalateFormatErrors(field string) {
	for i, problem := range a.Problems {
		if problem.Check == yamlfile.RuleFormat && problem.Field == field {
			a.Problems[i].Check = RuleCatalogSource
		}
	}
}

// reportNoCatalog reports that the addon has no catalog. If a misspelled key or
// an invalid indexImage is the cause, that problem is the report, and none is added.
func (a *Addon) reportNoCatalog() {
	for i, problem := range a.Problems {
		misspellsSource := problem.IntendedField == indexImageField || problem.IntendedField == pinField
		if misspellsSource {
			a.Problems[i].Check = RuleCatalogSource
			return
		}
	}

	a.escalateFormatErrors(indexImageField)
	if a.Valid(indexImageField) {
		a.report(a.Errorf(RuleCatalogSource, indexImageField,
			"the addon has no catalog; set indexImage or addonImageSetVersion, or add bundles/. "+
				"With addonImageSetVersion: null it needs none, and clusters lose its Subscription"))
	}
}
