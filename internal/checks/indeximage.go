package checks

import (
	"errors"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/client/oci"
)

const (
	ruleIndexImage = "index-image"
	indexField     = "indexImage"
)

func init() {
	register(Rule{Name: ruleIndexImage, Group: Remote, judge: indexImage,
		Summary: "The index image can be read, if the addon's bundles are not in this repository"})
}

func indexImage(a *audit) {
	if !a.readsIndex() {
		return
	}
	switch index := a.pullIndex(); {
	case errors.Is(index.err, oci.ErrUnusable):
		a.fault(index.file.Origin, indexField, "%s: %v", indexField, index.err)
	case index.err != nil:
		a.registryAnswer(index.file.Origin, indexField, index.err)
	case index.missing == offlineReason:
		a.notAsked(index.file.Origin, indexField, offlineReason)
	case index.missing != "":
		a.skip(index.missing)
	}
}

// pulledIndex is the addon's index image.
type pulledIndex struct {
	// file is where the image is named.
	file     addon.File
	packages map[string][]bundles.Facts
	// missing says why there are no packages, and err is set if the pull failed.
	missing string
	err     error
}

// readsIndex reports whether the addon has, or was meant to have, a catalog that is built elsewhere.
func (a *audit) readsIndex() bool {
	pin := a.meta.ImagesetPin
	noCatalog := pin.Present && pin.Text == "" && a.Addon.Valid("addonImageSetVersion")
	return len(a.Bundles) == 0 && !a.Addon.Legacy && !noCatalog
}

func (a *audit) pullIndex() *pulledIndex {
	if a.index != nil {
		return a.index
	}
	index := &pulledIndex{file: a.Addon.File}
	if a.index = index; a.Addon.Release != nil {
		index.file = a.Addon.Release.File
	}
	switch image, err := parseImage(a.Addon.IndexImage()); {
	case err != nil:
		index.missing = "the index image of " + a.Addon.Path + " is not known"
	case slices.ContainsFunc(a.Addon.Errors("id"), a.spoils):
		// Bundles of this repository find the addon by its id.
		index.missing = "id in " + a.Addon.Path + " is not valid"
	case a.FeedUnclear:
		index.missing = "main/config.yaml does not say which addons its bundles serve"
	case a.RuleSettings.Off(ruleIndexImage):
		index.missing = "the bundles are in an index image, and the rule " + ruleIndexImage + " is off"
	case a.network.Offline:
		index.missing = offlineReason
	default:
		if index.packages, index.err = a.network.IndexImages.Read(a.ctx, a.network.Registries, image); index.err != nil {
			index.missing = "the index image could not be read"
		}
	}
	return index
}
