package shipping

import (
	"maps"
	"path"
	"slices"
	"sync"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/words"
	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
	"scoper/internal/snapshot"
)

// Operator is one operator's folder. It reads each file once, when that is first needed,
// and is safe for concurrent use.
type Operator struct {
	repository *Repository
	name       string
	dir        string
	layout     bundles.Layout
	ci         ciSettings

	index     func() bundles.Index
	templates func() map[string]*templateFile
	pending   func() []Release

	ranges   memo.Map[string, bundleRange] // by the bundle's folder
	csvNames memo.Map[string, string]      // by the bundle's folder
	mentions memo.Map[string, []string]    // by the file's id
	entries  memo.Map[versions.OpenShift, map[string]committedEntry]
}

// Operator returns the operator of a folder, which need not exist. index loads all its bundles.
func (r *Repository) Operator(name string, layout bundles.Layout, index func() bundles.Index) *Operator {
	dir := path.Join(r.addonsDir, name)
	o := &Operator{
		repository: r,
		name:       name,
		dir:        dir,
		layout:     layout,
		ci:         readCI(r.files, path.Join(dir, bundles.CIFile)),
		index:      sync.OnceValue(index),
	}
	o.templates = sync.OnceValue(o.readTemplates)
	o.pending = sync.OnceValue(o.findPending)

	return o
}

// ShipsByVersion reports whether the operator has a catalog for each version of OpenShift,
// even if no version is left. Otherwise it has one index for all.
func (o *Operator) ShipsByVersion() bool {
	return o.ci.hasTemplates || len(o.repository.Versions) > 0 || len(o.committedVersions()) > 0
}

func (o *Operator) committedVersions() []versions.OpenShift { return o.repository.committed[o.name] }

// Versions lists those for which the operator has a catalog, oldest first.
func (o *Operator) Versions() []versions.OpenShift {
	all := slices.Clone(o.committedVersions())

	if o.ci.hasTemplates {
		return sortedVersions(slices.AppendSeq(all, maps.Keys(o.ci.byVersion)))
	}

	for _, version := range o.repository.Versions {
		if o.anyBundleAdmits(version) {
			all = append(all, version)
		}
	}

	return sortedVersions(all)
}

// bundleRange is the versions of OpenShift that a bundle is for.
type bundleRange struct {
	versions.OpenShiftRange
	// isKnown is false if the annotations cannot be read, or the range does not parse.
	isKnown bool
}

func (o *Operator) rangeOf(folder string) bundleRange {
	found, _ := o.ranges.Get(folder, func() (bundleRange, error) {
		annotations := bundles.AnnotationsOf(o.repository.files, folder)
		if annotations == nil {
			return bundleRange{}, nil
		}

		parsed, problems := annotations.OpenShiftRange()

		return bundleRange{OpenShiftRange: parsed, isKnown: problems == nil}, nil
	})

	return found
}

func (o *Operator) anyBundleAdmits(version versions.OpenShift) bool {
	return slices.ContainsFunc(o.layout.Bundles(), func(folder string) bool {
		r := o.rangeOf(folder)

		return r.isKnown && r.Admits(version)
	})
}

// Catalog is everything that the catalog of one operator for one version is built from,
// and checked against.
type Catalog struct {
	bundles.Contents
	// Compared is the committed catalog. It has no files if there is none.
	Compared snapshot.Folder `json:"committed"`
	// Pending holds the releases that would join the Template, and those that have
	// problems, oldest first.
	Pending []Release `json:"pending"`
	// Problems are those of ci.yaml, and of the folders that may hide bundles.
	Problems yamlfile.Problems `json:"problems"`
}

// Catalog returns the catalog for one of the operator's Versions.
func (o *Operator) Catalog(version versions.OpenShift) Catalog {
	return Catalog{
		Contents: o.contents(version),
		Compared: o.repository.committedFolder(o.name, version),
		Pending:  o.pendingFor(o.ci.byVersion[version].Template),
		Problems: slices.Concat(o.layout.Problems, yamlfile.Problems(o.ci.problems), o.graphModeProblems()),
	}
}

// graphModeProblems returns what the index has found in ci.yaml.
func (o *Operator) graphModeProblems() yamlfile.Problems {
	isInCIFile := func(f finding.Finding) bool { return f.Path == path.Join(o.dir, bundles.CIFile) }

	return yamlfile.Problems(finding.List(o.index().Problems).Where(isInCIFile))
}

func (o *Operator) contents(version versions.OpenShift) bundles.Contents {
	contents := bundles.Contents{Dir: o.dir, OpenShift: version, Graph: bundles.Replaces}

	if m, isMapped := o.ci.byVersion[version]; isMapped {
		contents.Template = o.template(m, version)
		contents.Bundles = o.bundlesWhere(func(folder string) bool {
			return slices.ContainsFunc(contents.Template.Images, func(i bundles.TemplateImage) bool { return i.Folder == folder })
		})

		return contents
	}

	if o.ci.hasTemplates || !o.anyBundleAdmits(version) {
		committed := o.repository.committedFolder(o.name, version)
		contents.Committed = &committed

		return contents
	}

	// A bundle whose range is not known may be meant for any catalog, so each reports it.
	contents.Bundles = o.bundlesWhere(func(folder string) bool {
		r := o.rangeOf(folder)

		return !r.isKnown || r.Admits(version)
	})
	contents.Graph = o.index().Graph
	contents.Prunes = true

	return contents
}

func (o *Operator) bundlesWhere(keep func(folder string) bool) []bundles.Bundle {
	return slices.DeleteFunc(slices.Clone(o.index().Bundles), func(b bundles.Bundle) bool { return !keep(b.Folder()) })
}

// AllBundles returns the sources of every bundle, whether or not a catalog holds it.
func (o *Operator) AllBundles() []bundles.Source { return o.index().BundleSources() }

// Index returns the operator's index, which holds its newest catalog. If it has no
// catalogs, the index also gets the problems and the releases that those would report.
func (o *Operator) Index() (bundles.Index, []Release) {
	index := o.index()
	index.Prunes = true

	all := o.Versions()
	if len(all) > 0 {
		// With a fault in the mapping, this may not be the newest catalog, or not its template.
		isInMapping := func(f finding.Finding) bool {
			return f.Severity == finding.Error && yamlfile.Under(f.Field, MappingField)
		}

		index.Contents = o.contents(all[len(all)-1])
		index.Problems = slices.Concat(index.Problems, yamlfile.Problems(o.ci.problems.Where(isInMapping)))

		return index, nil
	}

	if o.ShipsByVersion() {
		index.Bundles = nil
		index.NothingShips = o.whyNothingShips()
	}
	index.Problems = slices.Concat(index.Problems, yamlfile.Problems(o.ci.problems))

	return index, o.pendingFor("")
}

func (o *Operator) whyNothingShips() string {
	if o.ci.hasTemplates {
		return "its ci.yaml maps no template to a catalog, so it has nothing to ship"
	}

	var names []string
	for _, version := range o.repository.Versions {
		names = append(names, version.String())
	}

	const maxNamed = 3
	list := words.Join(names, "or")
	if len(names) > maxNamed {
		list = names[0] + " to " + names[len(names)-1]
	}

	return "none of its bundles is for OpenShift " + list + ", so it has nothing to ship"
}

// ShipsNowhere reports whether a bundle's range admits none of the versions that it could ship to.
func (o *Operator) ShipsNowhere(folder string) bool {
	if o.ci.hasTemplates || len(o.repository.Versions) == 0 {
		return false
	}

	r := o.rangeOf(folder)

	return r.isKnown && !slices.ContainsFunc(o.repository.Versions, r.Admits)
}

// HasTemplates reports whether ci.yaml sets fbc.enabled.
func (o *Operator) HasTemplates() bool { return o.ci.hasTemplates }
