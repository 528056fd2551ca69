package checks

import (
	"fmt"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:      RulePromotion,
		Summary:   "An addon's release has been in the environment that comes before this one",
		Policy:    []string{"promoteFrom"},
		check:     checkPromotion,
		enabledBy: func(policy config.AddonPolicy) bool { return len(policy.PromoteFrom) > 0 },
	})
}

// RulePromotion is the rule of policy.promoteFrom.
const RulePromotion = "promotion"

// Promotion is what the environment before an addon's says of its release. It holds
// no more than the rule reads, so that a further release there affects no check here.
type Promotion struct {
	From string `json:"from"`
	// Absent says that the addon is not in that environment.
	Absent bool `json:"absent,omitempty"`
	// Untried are the parts of the release that it has not had.
	Untried []Untried `json:"untried,omitempty"`
	// Record is the file that should list an earlier indexImage, if that is how it releases.
	Record string `json:"record,omitempty"`

	// Files are those that decide all this, with the addon.yaml first.
	Files []string `json:"-"`
}

// Untried is an index, an imageset or a channel's CSV, with the field that names it.
type Untried struct {
	Origin  yamlfile.Origin `json:"origin"`
	Field   string          `json:"field"`
	Release string          `json:"release"`
}

// TracePromotion looks for the release of an addon in another environment of its folder.
func TracePromotion(addons *addon.Repository, a *addon.Addon, from string) *Promotion {
	promotion := &Promotion{From: from}

	earlier := new(addon.Addon)
	isThere := slices.Contains(addons.Environments(a.Folder), from)
	if isThere {
		earlier = addons.Load(a.Folder, from)
	}

	record := addons.ReleasedPath(a.Folder, from)
	promotion.Files = []string{
		addons.Path(a.Folder, "metadata", from, "addon.yaml"),
		record,
	}
	for _, set := range earlier.Imagesets {
		promotion.Files = append(promotion.Files, set.Path)
	}

	if !slices.Contains(addons.Released(a.Folder, from), a.IndexImage()) {
		promotion.Untried = UntriedIn(earlier, a)
	}

	if len(promotion.Untried) > 0 {
		promotion.Absent = !isThere
		if earlier.Release == nil && earlier.IndexImage() != "" {
			promotion.Record = record
		}
	}
	return promotion
}

// UntriedIn returns the parts of an addon's release that another environment has not
// had, as far as its addon.yaml and imagesets show.
func UntriedIn(earlier, a *addon.Addon) []Untried {
	if a.HasFlatBundles {
		return untriedChannels(a, earlier)
	}
	return untriedIndex(a, earlier)
}

// untriedIndex returns the addon's index, unless the earlier addon has it now, or in an
// imageset that it has moved past.
func untriedIndex(a, earlier *addon.Addon) []Untried {
	image := a.IndexImage()
	if image == "" || earlier.Release == nil && earlier.IndexImage() == image {
		return nil
	}

	for _, set := range reachedImagesets(earlier) {
		hasSamePackage := a.Release == nil || a.Release.PackageImage == set.PackageImage
		if set.IndexImage == image && hasSamePackage {
			return nil
		}
	}

	if a.Release != nil {
		return []Untried{{Origin: a.Release.Origin, Field: indexImageField, Release: a.Release.Name + " with these images"}}
	}
	return []Untried{{Origin: a.Origin, Field: indexImageField, Release: image}}
}

// reachedImagesets lists the imageset in force, and those of lower versions.
func reachedImagesets(a *addon.Addon) []*addon.Imageset {
	if a.Release == nil {
		return nil
	}
	inForce, _ := a.Release.Version()

	return slices.DeleteFunc(slices.Clone(a.Imagesets), func(set *addon.Imageset) bool {
		version, ok := set.Version()
		return !ok || version.GT(inForce)
	})
}

// untriedChannels returns each currentCSV that no channel of the earlier addon has reached.
func untriedChannels(a, earlier *addon.Addon) []Untried {
	var untried []Untried
	for i, channel := range a.Metadata.Channels {
		version := bundles.VersionInName(channel.CurrentCSV)
		hasReached := func(other addon.Channel) bool {
			isPast := version != "" && bundles.CompareVersions(bundles.VersionInName(other.CurrentCSV), version) > 0
			return other.CurrentCSV == channel.CurrentCSV || isPast
		}

		if !earlier.HasFlatBundles || !slices.ContainsFunc(earlier.Metadata.Channels, hasReached) {
			field := itemField("channels", i, "currentCSV")
			untried = append(untried, Untried{Origin: a.Origin, Field: field, Release: channel.CurrentCSV})
		}
	}
	return untried
}

// Explain says why the policy forbids an untried release, and what to do.
func (p *Promotion) Explain(untried Untried) string {
	problem := fmt.Sprintf("%s has not been in %s, which policy.promoteFrom requires", untried.Release, p.From)

	switch {
	case p.Absent:
		return fmt.Sprintf("%s; add the addon to %s, or waive the rule %s for it", problem, p.From, RulePromotion)
	case p.Record != "":
		return fmt.Sprintf("%s; release it there first or, if it has been there, add it as a line to %s", problem, p.Record)
	default:
		return problem + "; release it there first"
	}
}

func checkPromotion(c *checker) {
	if c.Promotion == nil || c.skipIfInvalid(c.Addon.File, indexImageField, "addonImageSetVersion", "channels") {
		return
	}

	for _, untried := range c.Promotion.Untried {
		c.report(untried.Origin, untried.Field, "%s", c.Promotion.Explain(untried))
	}
}
