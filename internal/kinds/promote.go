package kinds

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/release/promote"
)

// Promote proposes an index to the addons that it serves, in one merge request
// for each environment: promote/ADDON.
const Promote = "promote"

const rulePromotion = "promotion"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:         Promote,
			Position:     70,
			ChangesWorld: graph.Always,
			HasOwnGuard:  graph.Always, // a proposal records its pipeline
			RunsOffline:  true,
			Job:          promoteJob,
			Column:       graph.Column{Title: "Promote"},
			ShowsSummary: true,
			FollowUp:     promoteFollowUp,
		},
		OfFolder: promoteTargets,
		Count:    countPromotions,
		Readers:  load.NoReaders,
	})
}

func promoteJob(graph.Target) graph.Job {
	return graph.Job{
		Position:   40,
		Pipelines:  graph.DefaultBranchOnly,
		OneAtATime: true,
	}
}

// isPromoted reports whether promotion is on, and a folder has an index and a main/config.yaml.
func isPromoted(t *load.Tree, folder string) bool {
	if t.Config.Promote == nil || !hasIndex(t, folder) {
		return false
	}

	_, err := t.Files.Stat(t.Addons.FeedPath(folder))

	return !errors.Is(err, fs.ErrNotExist)
}

func countPromotions(t *load.Tree, folder string) int {
	if isPromoted(t, folder) {
		return 1
	}

	return 0
}

func promoteTargets(t *load.Tree, folder string) []graph.Target {
	if !isPromoted(t, folder) {
		return nil
	}

	in := promoteInputs{
		Index:  loadIndex(t, folder),
		To:     t.Config.Promotion(),
		config: t.Config.Origin,
	}
	if ocm := in.Index.Feed.OCM; ocm != nil {
		in.Overrides, _ = yamlfile.Plain(ocm).(map[string]any)
	}

	return []graph.Target{{
		ID:     graph.NewID(Promote, folder),
		Addon:  folder,
		Needs:  []graph.ID{graph.NewID(Index, folder)},
		Inputs: in,
	}}
}

// promoteInputs is an index, and where it is proposed. The addons that receive it
// are no input, or merging one promotion would start the next.
type promoteInputs struct {
	Index indexInputs `json:"index"`
	// Overrides is the ocm section of config.yaml, with its empty keys.
	Overrides map[string]any `json:"ocm,omitempty"`
	To        config.Promote `json:"promote"`

	config yamlfile.Origin
}

func (in promoteInputs) Sources() []graph.Source {
	sources := graph.Through(graph.NewID(Index, in.Index.folder), in.Index.Sources()...)

	return append(sources,
		graph.FromValue(in.Index.Feed.Origin, "ocm", slices.Sorted(maps.Keys(in.Overrides))),
		graph.FromValue(in.config, "promote", in.To),
	)
}

// promoteDetails is the details in the result.json of a promotion.
type promoteDetails struct {
	Version    string `json:"version"`
	IndexImage string `json:"indexImage"`
	// MergeRequests holds the address of the open one, by environment.
	MergeRequests map[string]string `json:"mergeRequests,omitempty"`
}

// Perform goes on to the other environments when one fails.
func (in promoteInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if blockers := in.blockers(); len(blockers) > 0 {
		return graph.Outcome{Findings: blockers}, nil
	}
	if w.Apply && w.Offline {
		return graph.Outcome{NotDone: "nothing is proposed offline"}, nil
	}

	release, err := in.release(ctx, w)
	if err != nil {
		return graph.Outcome{}, err
	}

	var (
		outcome       graph.Outcome
		summaries     []string
		failures      []error
		mergeRequests = map[string]string{}
	)

	addons := in.addonsByEnvironment()
	for _, environment := range slices.Sorted(maps.Keys(addons)) {
		proposed, err := in.propose(ctx, w, proposal{
			release:     release,
			environment: environment,
			addons:      addons[environment],
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", environment, err))

			continue
		}

		summaries = append(summaries, environment+": "+proposed.Summary)
		outcome.Findings = append(outcome.Findings, in.findingsOf(proposed)...)
		outcome.Output += proposed.Diff
		if proposed.MergeRequest != "" {
			mergeRequests[environment] = proposed.MergeRequest
		}
	}

	outcome.Summary = strings.Join(summaries, "; ")
	outcome.Details = promoteDetails{
		Version:       release.Version,
		IndexImage:    release.IndexImage,
		MergeRequests: mergeRequests,
	}

	return outcome, errors.Join(failures...)
}

// blockers returns the errors that would make the proposal wrong.
func (in promoteInputs) blockers() finding.List {
	blockers := slices.Concat(finding.List(in.Index.Problems), in.Index.Feed.Findings()).Errors()
	if len(blockers) > 0 {
		return blockers.Sorted()
	}

	if _, err := semver.Parse(in.Index.Release()); err != nil {
		return finding.List{in.Index.Feed.Errorf(rulePromotion, "",
			"the release has no version; write one, such as 1.2.0, into %s/VERSION", in.Index.Dir)}
	}

	return nil
}

// addonsByEnvironment returns the ids that the index serves, each once.
func (in promoteInputs) addonsByEnvironment() map[string][]string {
	addons := map[string][]string{}
	for _, at := range servedBy(in.Index.Feed) {
		if !slices.Contains(addons[at.environment], at.id) {
			addons[at.environment] = append(addons[at.environment], at.id)
		}
	}

	return addons
}

// findingsOf places what a proposal has to say at the addons key of config.yaml.
func (in promoteInputs) findingsOf(proposed promote.Outcome) finding.List {
	var findings finding.List
	for _, message := range proposed.Held {
		findings = append(findings, in.Index.Feed.Warnf(rulePromotion, "addons", "%s", message))
	}
	for _, message := range proposed.Problems {
		findings = append(findings, in.Index.Feed.Errorf(rulePromotion, "addons", "%s", message))
	}

	return findings
}

// promoteFollowUp asks for a review of each merge request that is open.
func promoteFollowUp(outcome graph.Outcome) graph.FollowUp {
	mergeRequests := detailsOf[promoteDetails](outcome).MergeRequests

	var reviews []graph.Review
	for _, environment := range slices.Sorted(maps.Keys(mergeRequests)) {
		reviews = append(reviews, graph.Review{
			What:        "promotion",
			Environment: environment,
			URL:         mergeRequests[environment],
		})
	}

	return graph.FollowUp{Reviews: reviews}
}
