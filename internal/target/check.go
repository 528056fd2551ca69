package target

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
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(&Kind{Name: Check, Count: countEnvironments, Readers: offerReaders, OfFolder: func(t *Tree, folder string) []Target {
		if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
			return []Target{{ID: NewID(Check, folder), Addon: folder, Inputs: obstacleInputs{*obstacle}}}
		}
		var targets []Target
		for _, a := range t.addonsOf(folder) {
			targets = append(targets, Target{ID: NewID(Check, folder, a.Environment), Addon: folder, Environment: a.Environment, Inputs: t.check(a)})
		}
		return targets
	}})
}

type checkInputs struct {
	checks.Subject
	// feeds says where the Subject's bundles came from, unless they are legacy ones.
	feeds  []feed
	config yamlfile.Origin
}

func (t *Tree) check(a *addon.Addon) checkInputs {
	in := checkInputs{config: t.Config.Origin, Subject: checks.Subject{
		Addon: a, Policy: t.Config.Policy.AddonPolicy, RuleSettings: t.Config.RuleSettings(a.Folder, a.Environment, checks.Names()),
		OCM: t.Config.Checks.OCM.In(a.Environment), FailOnSkip: t.Config.Checks.FailOnSkip,
	}}
	if a.Legacy {
		in.Bundles = bundles.ReadLegacyFacts(t.Files, t.Layout(a.Folder).Legacy, bundles.Templates(t.Files, a.Metadata.BundleParameters))
		in.Templates = yamlfile.Problems(finding.List(t.legacyIndex(a).Problems).Where(func(f finding.Finding) bool { return f.Path != a.Path }))
	} else {
		in.feeds = t.feeds(address{a.Environment, a.ID()})
		for _, feed := range in.feeds {
			in.Bundles = append(in.Bundles, feed.Bundles...)
		}
		in.Bundles = bundles.Order(in.Bundles)
		if own := t.Addons.Feed(a.Folder); own != nil {
			in.Feed, in.FeedUnclear = yamlfile.Problems(own.Findings().Errors()), !own.Valid("addons")
		} else {
			in.Feed = t.missingFeed(a.Folder)
			in.FeedUnclear = len(in.Feed) > 0
		}
	}
	for _, id := range a.Requires() {
		in.Required = append(in.Required, checks.Required{ID: id, Providers: t.providers(address{a.Environment, id})})
	}
	return in
}

func (in checkInputs) Sources() []Source {
	a := in.Addon
	sources := slices.Concat(fromExtras(a.Path, a.Extras), fromRuleSettings(in.config, "checks", in.RuleSettings), FromProblems(slices.Concat(in.Templates, in.Feed)), []Source{
		FromFile(a.File, a.Metadata), FromValue(in.config, "policy", in.Policy),
		FromValue(in.config, "checks.ocm", in.OCM), FromValue(in.config, "checks.failOnSkip", in.FailOnSkip),
	})
	for _, set := range a.Imagesets {
		sources = append(sources, FromFile(set.File, set.ImagesetFields))
	}
	if a.Legacy {
		for _, facts := range in.Bundles {
			sources = append(sources, fromFacts(facts, a.Path)...)
		}
	}
	for _, feed := range in.feeds {
		sources = append(sources, Through(NewID(Index, feed.Folder), Source{Origin: feed.Config, Role: "serves", Value: true, Opaque: true})...)
		for _, facts := range feed.Bundles {
			bundle := NewID(Bundle, feed.Folder, bundles.MainDir, path.Base(facts.Folder))
			sources = append(sources, Through(bundle, fromFacts(facts)...)...)
		}
	}
	for _, required := range in.Required {
		for _, p := range required.Providers {
			state := FromValue(p.Origin, "", struct {
				ID      string `json:"id"`
				Enabled bool   `json:"enabled"`
			}{required.ID, p.Enabled})
			state.Role = "required"
			sources = append(sources, Through(NewID(Check, p.Folder, a.Environment), state)...)
		}
	}
	return sources
}

// fromRuleSettings gives the sources of a judge: the configuration, and the baseline.
func fromRuleSettings(origin yamlfile.Origin, role string, judge config.RuleSettings) []Source {
	var sources []Source
	if len(judge.Baseline) > 0 {
		sources = append(sources, Source{Origin: yamlfile.Origin{Path: config.BaselineFile}, Role: role, Value: judge.Baseline, Opaque: true})
	}
	judge.Baseline = nil
	return append(sources, Source{Origin: origin, Role: role, Field: "checks", Value: judge})
}

func fromFacts(facts bundles.Facts, also ...string) []Source {
	sources := FromProblems(facts.Problems)
	if annotations := facts.Annotations; annotations != nil {
		sources = append(sources, Source{Origin: annotations.Origin, Value: annotations, Opaque: true})
	}
	facts.Annotations, facts.Problems = nil, nil
	return append(sources, Source{Origin: facts.CSV, Value: facts, Opaque: true, Also: slices.Clip(also)})
}

func (in checkInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	findings, skipped := checks.Run(ctx, in.Subject, checks.Network{
		Offline: w.Offline, Registries: Shared[oci.Client](w.Run), OCM: Shared[ocm.Client](w.Run), Credentials: ocm.ReadCredentials(w.Getenv),
		IndexImages: Shared[indeximage.Cache](w.Run),
	})
	return Outcome{Findings: findings, Skipped: skipped}, nil
}

// obstacleInputs is the check of a folder whose environments cannot be listed.
type obstacleInputs struct{ addon.File }

func (in obstacleInputs) Sources() []Source { return []Source{FromFile(in.File, nil)} }

func (in obstacleInputs) Perform(context.Context, *Work) (Outcome, error) {
	return Outcome{Findings: in.Findings()}, nil
}
