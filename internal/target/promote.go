package target

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/release/promote"
)

const rulePromotion = "promotion"

func init() {
	register(&Kind{Name: Promote, Count: (*Tree).countPromotions, OfFolder: func(t *Tree, folder string) []Target {
		if t.countPromotions(folder) == 0 {
			return nil
		}
		in := PromoteInputs{Index: t.index(folder), To: *t.Config.Promote, config: t.Config.Origin}
		if ocm := in.Index.Feed.OCM; ocm != nil {
			in.Overrides, _ = yamlfile.Plain(ocm).(map[string]any)
		}
		return []Target{{ID: NewID(Promote, folder), Addon: folder, Needs: []ID{NewID(Index, folder)}, Inputs: in}}
	}})
}

func (t *Tree) countPromotions(folder string) int {
	if t.Config.Promote == nil || !t.hasIndex(folder) {
		return 0
	}
	if _, err := t.Files.Stat(t.Addons.FeedPath(folder)); errors.Is(err, fs.ErrNotExist) {
		return 0
	}
	return 1
}

// PromoteInputs is an index and where it is proposed. The addons that receive it
// are no input, or merging a promotion would start the next.
type PromoteInputs struct {
	Index IndexInputs `json:"index"`
	// Overrides is the ocm section of config.yaml, with its empty keys.
	Overrides map[string]any `json:"ocm,omitempty"`
	To        config.Promote `json:"promote"`

	config yamlfile.Origin
}

// Sources implements Inputs.
func (in PromoteInputs) Sources() []Source {
	return append(Through(NewID(Index, in.Index.addon), in.Index.Sources()...),
		FromValue(in.Index.Feed.Origin, "ocm", slices.Sorted(maps.Keys(in.Overrides))), FromValue(in.config, "promote", in.To))
}

// Perform implements Inputs.
func (in PromoteInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	feed := in.Index.Feed
	if faults := in.faults(); len(faults) > 0 {
		return Outcome{Findings: faults}, nil
	}
	if w.Apply && w.Offline {
		return Outcome{NotDone: "nothing is proposed offline"}, nil
	}
	release, err := in.release(ctx, w)
	if err != nil {
		return Outcome{}, err
	}
	addons := map[string][]string{} // by environment
	for _, at := range served(feed) {
		if !slices.Contains(addons[at.environment], at.id) {
			addons[at.environment] = append(addons[at.environment], at.id)
		}
	}
	var outcome Outcome
	var summaries []string
	var failures []error
	details := PromoteDetails{Version: release.Version, IndexImage: release.IndexImage, MergeRequests: map[string]string{}}
	for _, environment := range slices.Sorted(maps.Keys(addons)) {
		result, err := in.propose(ctx, w, release, environment, addons[environment])
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", environment, err))
			continue
		}
		for _, message := range result.Held {
			outcome.Findings = append(outcome.Findings, feed.Warnf(rulePromotion, "addons", "%s", message))
		}
		for _, message := range result.Faults {
			outcome.Findings = append(outcome.Findings, feed.Errorf(rulePromotion, "addons", "%s", message))
		}
		if result.MergeRequest != "" {
			details.MergeRequests[environment] = result.MergeRequest
		}
		summaries, outcome.Output = append(summaries, environment+": "+result.Summary), outcome.Output+result.Diff
	}
	outcome.Summary, outcome.Details = strings.Join(summaries, "; "), details
	return outcome, errors.Join(failures...)
}

// PromoteDetails is the Details of a promotion's Outcome.
type PromoteDetails struct {
	Version    string `json:"version"`
	IndexImage string `json:"indexImage"`
	// MergeRequests holds the address of the open one, by environment.
	MergeRequests map[string]string `json:"mergeRequests,omitempty"`
}

// faults are what would make the proposal wrong.
func (in PromoteInputs) faults() finding.List {
	faults := slices.Concat(finding.List(in.Index.Problems), in.Index.Feed.Findings()).Errors()
	if _, err := semver.Parse(in.Index.Release()); err != nil && len(faults) == 0 {
		return finding.List{in.Index.Feed.Errorf(rulePromotion, "", "the release has no version; write one, such as 1.2.0, into %s/VERSION", in.Index.Dir)}
	}
	return faults.Sorted()
}

func (in PromoteInputs) release(ctx context.Context, w *Work) (release promote.Release, err error) {
	index := in.Index.Index
	release = promote.Release{Source: in.Index.addon, Version: index.Release(), Overrides: in.Overrides}
	if release.IndexImage, err = pinned(ctx, w, index.Image()); err != nil {
		return release, err
	}
	if image := index.PackageImage(); image != "" {
		if release.PackageImage, err = pinned(ctx, w, image); err != nil {
			return release, err
		}
	}
	index.Base = ""
	release.Content = digest([]any{index.Image(), index.PackageImage(), in.Overrides})
	return release, nil
}

// pinned returns an image by the digest that its registry confirms. A dry run
// makes do with the tag, since it usually comes before the image is published.
func pinned(ctx context.Context, w *Work, image string) (string, error) {
	ref, err := name.ParseReference(image)
	if err != nil || w.Offline {
		return image, err
	}
	switch answer := Shared[oci.Client](w.Run).Lookup(ctx, ref); {
	case answer.Status == oci.Found:
		return strings.TrimSuffix(image, ":"+ref.Identifier()) + "@" + answer.Digest, nil
	case w.Apply:
		return "", fmt.Errorf("only a published index is promoted: %w", answer.Err)
	}
	return image, nil
}
