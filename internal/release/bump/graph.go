package bump

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/format/yamledit"
)

// These are the fields that place a CSV in the upgrade graph.
var (
	namePath      = []string{"metadata", "name"}
	versionPath   = []string{"spec", "version"}
	replacesPath  = []string{"spec", "replaces"}
	skipsPath     = []string{"spec", "skips"}
	skipRangePath = []string{"metadata", "annotations", "olm.skipRange"}
)

// placeInGraph gives the CSV its name and version, and makes it the upgrade of the old one.
func (d *draft) placeInGraph() error {
	skipRange := d.nextSkipRange()

	err := errors.Join(
		d.csv.Set(d.name, namePath...),
		d.csv.Set(d.version, versionPath...),
		// These two mark a rebuild of one version, which the next version is not.
		d.csv.Delete("spec", "release"),
		d.csv.Delete("metadata", "annotations", "olm.substitutesFor"),
	)
	if skipRange != "" {
		err = errors.Join(err, d.csv.Set(skipRange, skipRangePath...))
	}

	// In the other modes, the versions alone give the edges.
	needsReplaces := d.graph == bundles.Replaces || d.isFlat()

	switch {
	case d.isSingle:
		return errors.Join(err, d.csv.Delete(replacesPath...), d.csv.Delete(skipsPath...))
	case needsReplaces || d.csv.Get(replacesPath...) != "":
		return errors.Join(err, d.csv.SetAfter("version", d.old.Name, replacesPath...))
	default:
		return err
	}
}

// nextSkipRange returns the new bundle's olm.skipRange, or "" to leave it as it is.
func (d *draft) nextSkipRange() string {
	raised := raiseUpperBound(d.oldSkipRange, d.old.Version, d.version)

	switch {
	case d.isSingle:
		wanted := ">=0.0.1 <" + d.version
		if strings.ReplaceAll(raised, " ", "") == strings.ReplaceAll(wanted, " ", "") {
			return raised
		}
		return wanted

	case raised != d.oldSkipRange:
		return raised

	case d.isUpstreams:
		theirs := raiseUpperBound(d.csv.Get(skipRangePath...), d.csv.Get(versionPath...), d.version)
		return cmp.Or(theirs, d.oldSkipRange)

	default:
		return ""
	}
}

// placeInCatalogs makes the edges of a release-config.yaml lead from the old bundle.
func (d *draft) placeInCatalogs() error {
	i := slices.IndexFunc(d.files, (*file).isReleaseConfig)
	if i < 0 {
		return nil
	}

	return d.files[i].yaml.Replace(func(value yamledit.Value) string {
		switch {
		case value.Key() == "replaces" && value.Text != "":
			return d.old.Name
		case value.Key() == "skipRange":
			return raiseUpperBound(value.Text, d.old.Version, d.version)
		default:
			return value.Text
		}
	})
}

// raiseUpperBound moves the end of a range that ends at a bundle's own version. A range
// that ends anywhere else is about particular releases, and stays.
func raiseUpperBound(skipRange, old, version string) string {
	bound := regexp.MustCompile(`(<=?\s*v?)` + regexp.QuoteMeta(old) + `(\s|\||$)`)
	return bound.ReplaceAllString(skipRange, "${1}"+version+"${2}")
}

// moveDependencies keeps operators that are bumped together in step: a bundle that
// requires exactly the old version of another then requires the new one.
func (d *draft) moveDependencies(bumped []*draft) error {
	for _, file := range d.files {
		if !file.isMetadata() {
			continue
		}

		err := file.yaml.Replace(func(value yamledit.Value) string {
			for _, other := range bumped {
				if requiresExactly(file, value, other.old) {
					return replaceVersion(value.Text, other.old.Version, other.version)
				}
			}
			return value.Text
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// requiresExactly reports whether a value of a file in metadata/ pins a dependency to one bundle.
func requiresExactly(f *file, value yamledit.Value, bundle bundles.Facts) bool {
	if value.Key() != "version" && value.Key() != "versionRange" {
		return false
	}

	required := f.yaml.Get(slices.Concat(value.Path[:len(value.Path)-1], []string{"packageName"})...)
	return required != "" && required == packageOf(bundle) && strings.TrimLeft(value.Text, "= ") == bundle.Version
}
