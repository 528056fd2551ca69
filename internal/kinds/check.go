package kinds

import (
	"context"
	"path"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/indeximage"
	"scoper/internal/checks"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Check validates one addon in one environment: check/ADDON/ENV. A folder whose
// environments cannot be listed has check/ADDON, which fails.
const Check = "check"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:        Check,
			Position:    10,
			RunsOffline: true,
			Job:         checkJob,
			Baselined:   true,
			Fields:      graph.LendsFields,
			Assess:      assessChecks,
			Verify:      graph.ByOutput,
			Column:      checkColumn,
		},
		OfFolder: checkTargets,
		Count:    countEnvironments,
		Readers:  checkReaders,
	})
}

var checkColumn = graph.Column{Title: "Check", Always: true}

// checkJob does an addon's quick work, which changes nothing.
func checkJob(graph.Target) graph.Job {
	return graph.Job{
		Name:     "check",
		Position: 20,
		// A render needs only the tag of its index, and an index that fails must not
		// hide the findings of the check.
		Independent: true,
		PassesApply: true,
	}
}

func checkReaders(base, head *load.Tree, touched []string) []string {
	return slices.Concat(offerReaders(base, head, touched), namespaceReaders(base, head, touched))
}

func checkTargets(t *load.Tree, folder string) []graph.Target {
	if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
		return []graph.Target{{
			ID:     graph.NewID(Check, folder),
			Addon:  folder,
			Inputs: obstacleInputs{File: *obstacle},
		}}
	}

	var targets []graph.Target
	for _, a := range t.AddonsOf(folder) {
		targets = append(targets, graph.Target{
			ID:          graph.NewID(Check, folder, a.Environment),
			Addon:       folder,
			Environment: a.Environment,
			Inputs:      loadCheck(t, a),
		})
	}

	return targets
}

// checkInputs is all that the rules may read about one addon.
type checkInputs struct {
	checks.Subject

	// feeds says where the Subject's bundles came from, unless they are flat ones.
	feeds  []feed
	config yamlfile.Origin
	// ocmKey is the key of config that gives the address of OCM.
	ocmKey string
}

func loadCheck(t *load.Tree, a *addon.Addon) checkInputs {
	in := checkInputs{
		Subject: checks.Subject{
			Addon:        a,
			Policy:       t.Config.Policy.AddonPolicy,
			RuleSettings: t.Config.RuleSettings(a.Folder, a.Environment, checks.Names()),
			FailOnSkip:   t.Config.Checks.FailOnSkip,
		},
		config: t.Config.Origin,
	}

	in.OCM, in.ocmKey = t.Config.QuotaOCM(a.Environment)
	in.RenderBlockers = LoadRender(t, a).Blockers
	in.StrayImagesets = strayImagesetsOf(t, a)
	if !in.RuleSettings.Off(checks.RuleSharedNamespace) {
		in.SharedNamespaces = sharedNamespacesOf(t, a)
	}

	if a.HasFlatBundles {
		templates := bundles.Templates(t.Context(), t.Files, a.Metadata.BundleParameters)
		in.Bundles = bundles.ReadFlatFacts(t.Files, layoutOf(t, a.Folder).Flat, templates)
		in.Templates = flatBundleProblems(t, a)
	} else {
		in.feeds = feedsOf(t, refOfAddon(a))
		in.Bundles = bundlesIn(in.feeds)
		in.Feed, in.FeedUnclear = ownFeedProblems(t, a.Folder)
	}

	if from := t.Config.Policy.PromoteFrom[a.Environment]; from != "" {
		in.Promotion = checks.TracePromotion(t.Addons, a, from)
	}

	for _, id := range a.Requires() {
		in.Required = append(in.Required, checks.Required{
			ID:        id,
			Providers: providersOf(t, addonRef{environment: a.Environment, id: id}),
		})
	}

	return in
}

// flatBundleProblems leaves out the problems of addon.yaml, which the check has already.
func flatBundleProblems(t *load.Tree, a *addon.Addon) yamlfile.Problems {
	all := finding.List(loadFlatIndex(t, a).Problems)

	return yamlfile.Problems(all.Where(func(f finding.Finding) bool { return f.Path != a.Path }))
}

func bundlesIn(feeds []feed) []bundles.Facts {
	var all []bundles.Facts
	for _, feed := range feeds {
		all = append(all, feed.Bundles...)
	}

	return bundles.SortFacts(all)
}

// ownFeedProblems returns the errors of a folder's main/config.yaml, and whether
// they leave it unclear which addons its bundles serve.
func ownFeedProblems(t *load.Tree, folder string) (problems yamlfile.Problems, unclear bool) {
	own := t.Addons.Feed(folder)
	if own == nil {
		missing := missingFeed(t, folder)

		return missing, len(missing) > 0
	}

	return yamlfile.Problems(own.Findings().Errors()), !own.Valid("addons")
}

func (in checkInputs) Sources() []graph.Source {
	a := in.Addon

	sources := slices.Concat(
		fromExtras(a),
		fromRuleSettings(in.config, "checks", in.RuleSettings),
		graph.FromProblems(slices.Concat(in.Templates, in.Feed)),
	)
	sources = append(sources,
		fromFile(a.File, a.Metadata),
		graph.FromValue(in.config, "policy", in.Policy),
		graph.Source{Origin: in.config, Role: "OCM", Field: in.ocmKey, Value: in.OCM.URL},
		graph.FromValue(in.config, "checks.ocm.tokenURL", in.OCM.TokenURL),
		graph.FromValue(in.config, "checks.failOnSkip", in.FailOnSkip),
	)
	for _, imageset := range a.Imagesets {
		sources = append(sources, fromFile(imageset.File, imageset.ImagesetFields))
	}
	for _, stray := range in.StrayImagesets {
		sources = append(sources, graph.Source{Origin: yamlfile.Origin{Path: stray.Path}, Value: stray, Opaque: true})
	}

	return slices.Concat(sources, in.bundleSources(), in.requiredSources(), in.namespaceSources(), in.promotionSources())
}

func (in checkInputs) bundleSources() []graph.Source {
	var sources []graph.Source

	if in.Addon.HasFlatBundles {
		for _, facts := range in.Bundles {
			// A flat bundle is a template, which reads addon.yaml.
			sources = append(sources, fromFacts(facts, in.Addon.Path)...)
		}
	}

	for _, feed := range in.feeds {
		serves := graph.Source{Origin: feed.Config, Role: "serves", Value: true, Opaque: true}
		sources = append(sources, graph.Through(graph.NewID(Index, feed.Folder), serves)...)

		for _, facts := range feed.Bundles {
			bundle := graph.NewID(Bundle, feed.Folder, bundles.MainDir, path.Base(facts.Folder))
			sources = append(sources, graph.Through(bundle, fromFacts(facts)...)...)
		}
	}

	return sources
}

// requiredSources gives the id and state of each addon that this one requires.
func (in checkInputs) requiredSources() []graph.Source {
	type state struct {
		ID      string `json:"id"`
		Enabled bool   `json:"enabled"`
	}

	var sources []graph.Source
	for _, required := range in.Required {
		for _, provider := range required.Providers {
			source := graph.FromValue(provider.Origin, "", state{ID: required.ID, Enabled: provider.Enabled})
			source.Role = "required"

			via := graph.NewID(Check, provider.Folder, in.Addon.Environment)
			sources = append(sources, graph.Through(via, source)...)
		}
	}

	return sources
}

// fromFacts gives the sources of one bundle: its problems, its annotations and its
// CSV. also lists other files that the CSV depends on.
func fromFacts(facts bundles.Facts, also ...string) []graph.Source {
	sources := graph.FromProblems(facts.Problems)

	if facts.Annotations != nil {
		sources = append(sources, graph.Source{
			Origin: facts.Annotations.Origin,
			Value:  facts.Annotations,
			Opaque: true,
		})
	}

	// What is left comes from the CSV.
	facts.Annotations = nil
	facts.Problems = nil

	return append(sources, graph.Source{
		Origin: facts.CSV,
		Value:  facts,
		Opaque: true,
		Also:   slices.Clip(also),
	})
}

func (in checkInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	findings, skipped := checks.Run(ctx, in.Subject, checks.Network{
		Offline:     w.Offline,
		Registries:  graph.Shared[oci.Client](w),
		IndexImages: graph.Shared[indeximage.Cache](w),
		OCM:         graph.Shared[ocm.Client](w),
		Credentials: ocm.ReadCredentials(w.Getenv),
		Renders:     graph.Shared[checks.RenderCache](w),
	})

	return graph.Outcome{Findings: findings, Skipped: skipped}, nil
}

// obstacleInputs is what hides a folder's environments, such as a broken link.
type obstacleInputs struct {
	addon.File
}

func (in obstacleInputs) Sources() []graph.Source {
	return []graph.Source{fromFile(in.File, nil)}
}

func (in obstacleInputs) Perform(context.Context, *graph.Work) (graph.Outcome, error) {
	return graph.Outcome{Findings: in.Findings()}, nil
}
