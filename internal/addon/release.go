package addon

import (
	"github.com/blang/semver/v4"

	"scoper/internal/format/yamlfile"
)

// PinLatest is the value of addonImageSetVersion that chooses the newest imageset.
const PinLatest = "latest"

// chooseRelease returns the imageset that addonImageSetVersion asks for. If the
// choice is not certain, it reports why and returns nil: a file that may be the
// wanted release and cannot be read is never passed over for an older one. dir is
// the folder of the imagesets, for messages.
func (a *Addon) chooseRelease(dir string) *Imageset {
	pin := a.Metadata.ImagesetPin.Text
	if len(a.Imagesets) == 0 {
		a.report(a.Errorf(RuleImageset, pinField,
			"%s is %s, and %s holds no imageset; add one", pinField, pin, dir))
		return nil
	}

	newest, unversioned := newestVersion(a.Imagesets)
	if pin == PinLatest && unversioned != nil {
		a.report(unversioned.Errorf(RuleImageset, "name",
			"this file gives no version, so the latest imageset is not known; correct or remove it"))
		return nil
	}

	var matching []*Imageset
	wanted, isVersion := pinnedVersion(pin, newest)
	if isVersion {
		matching = withVersion(a.Imagesets, wanted)
	}
	if len(matching) == 0 {
		a.report(a.Errorf(RuleImageset, pinField,
			"%s holds no imageset of version %s; the newest is %s", dir, yamlfile.Quote(pin), newest))
		return nil
	}
	if len(matching) > 1 {
		a.report(matching[1].Errorf(RuleImageset, "name",
			"%s has version %s too; give each imageset its own version", matching[0].Path, wanted))
		return nil
	}

	release := matching[0]
	_, nameHasVersion := release.Version()
	if !nameHasVersion && release.Unparsed == "" {
		a.report(release.Errorf(RuleImageset, "name",
			"the file is called version %s, and its name gives no version; end the name in .v%[1]s", wanted))
	}
	return release
}

// newestVersion returns the highest likely version of the imagesets, and the
// first imageset that has none, or nil if they all have one.
func newestVersion(sets []*Imageset) (semver.Version, *Imageset) {
	var newest semver.Version
	var unversioned *Imageset
	for _, set := range sets {
		version, ok := set.likelyVersion()
		if !ok && unversioned == nil {
			unversioned = set
		}
		if version.GT(newest) {
			newest = version
		}
	}
	return newest, unversioned
}

// pinnedVersion returns the version that a pin asks for, and false if the pin is
// neither "latest" nor a version.
func pinnedVersion(pin string, newest semver.Version) (semver.Version, bool) {
	if pin == PinLatest {
		return newest, true
	}
	version, err := semver.Parse(pin)
	return version, err == nil
}

// withVersion returns the imagesets whose likely version is the wanted one.
func withVersion(sets []*Imageset, wanted semver.Version) []*Imageset {
	var matching []*Imageset
	for _, set := range sets {
		if version, ok := set.likelyVersion(); ok && version.EQ(wanted) {
			matching = append(matching, set)
		}
	}
	return matching
}
