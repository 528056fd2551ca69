package kinds

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/client/gitlab"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/release/publish"
)

// Publish creates or updates an addon and its version in OCM: publish/ADDON/ENV.
const Publish = "publish"

// rulePublishing is what the warnings about OCM's state are reported under.
const rulePublishing = "publishing"

const confirmPublishJob = "confirm-publish"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:         Publish,
			Position:     75,
			ChangesWorld: graph.Always,
			RunsOffline:  true,
			Job:          publishJob,
			Removal:      &graph.Removal{Command: "disable", IsOffered: hasOCM},
			Assess:       assessPublishing,
			Verify:       graph.ByOutput,
			View:         &graph.View{Title: "OCM bodies", Texts: graph.EachSide(publishText)},
			Release:      func(t graph.Target) string { return publishOf(&t).version() },
			Column:       graph.Column{Title: "Publish"},
			ShowsSummary: true,
			FollowUp:     publishFollowUp,
		},
		OfFolder: publishTargets,
		Count:    countPublishing,
		Readers:  load.NoReaders,
	})
}

func publishJob(graph.Target) graph.Job {
	return graph.Job{
		Position:   45,
		Pipelines:  graph.DefaultBranchOnly,
		ConfirmJob: confirmPublishJob,
	}
}

func hasOCM(environment config.Environment) bool { return environment.OCM != nil }

// publishedEnvironments returns those of a folder's environments that have an OCM.
func publishedEnvironments(t *load.Tree, folder string) []string {
	return slices.DeleteFunc(slices.Clone(t.Addons.Environments(folder)), func(name string) bool {
		return !hasOCM(t.Config.Environments[name])
	})
}

func countPublishing(t *load.Tree, folder string) int { return len(publishedEnvironments(t, folder)) }

func publishTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, name := range publishedEnvironments(t, folder) {
		in := LoadPublish(t, t.Addons.Load(folder, name))

		targets = append(targets, graph.Target{
			ID:          graph.NewID(Publish, folder, name),
			Addon:       folder,
			Environment: name,
			Follows:     []string{Check, Unique, Index},
			Manual:      in.Manual,
			Inputs:      in,
		})
	}

	return targets
}

// PublishInputs is the request bodies, and where they go.
type PublishInputs struct {
	Wanted []publish.Wanted `json:"bodies"`
	// Blockers are the errors that would make the bodies wrong. With any, nothing is sent.
	Blockers yamlfile.Problems `json:"blockers,omitempty"`
	// Unparsed identifies the content of the files that do not parse.
	Unparsed string `json:"unparsed,omitempty"`

	OCM config.Publishing `json:"ocm"`
	// TokenURL is "" for the default.
	TokenURL string `json:"tokenURL"`
	// Manual counts because what has waited for a person is due once it is cleared.
	Manual bool `json:"manual"`

	// These serve to explain.
	addon  *addon.Addon
	config yamlfile.Origin
}

// LoadPublish returns the inputs of publishing an addon. If its environment has no OCM,
// they hold the bodies for the clusters service.
func LoadPublish(t *load.Tree, a *addon.Addon) PublishInputs {
	environment := t.Config.Environments[a.Environment]

	in := PublishInputs{
		Blockers: publishBlockers(a, t.Config),
		Unparsed: a.Unparsed,
		TokenURL: t.Config.Checks.OCM.TokenURL,
		Manual:   environment.Manual,
		addon:    a,
		config:   t.Config.Origin,
	}

	if a.Release != nil {
		in.Unparsed += a.Release.Unparsed
	}

	if environment.OCM != nil {
		in.OCM = *environment.OCM
	}
	in.OCM.Services = in.OCM.ServicesInOrder()

	for _, service := range in.OCM.Services {
		in.Wanted = append(in.Wanted, publish.Wanted{Service: service, Bodies: publish.BodiesOf(a, service)})
	}

	return in
}

// publishBlockers are those of a render, but for the extra resources, which OCM does not get.
func publishBlockers(a *addon.Addon, c *config.Config) yamlfile.Problems {
	settings := c.RuleSettings(a.Folder, a.Environment, []string{yamlfile.RuleUnknown})

	blockers := renderBlockers(a.File, publish.MetadataKeys, settings)
	if a.Release != nil {
		blockers = append(blockers, renderBlockers(a.Release.File, publish.ImagesetKeys, settings)...)
	}

	return slices.DeleteFunc(blockers, func(f finding.Finding) bool { return f.Check == addon.RuleExtra })
}

func publishOf(t *graph.Target) PublishInputs { return t.Inputs.(PublishInputs) }

// Bodies returns what a service gets, or an error that lists the blockers.
func (in PublishInputs) Bodies(service config.OCMService) (publish.Bodies, error) {
	if len(in.Blockers) > 0 {
		return publish.Bodies{}, errors.New(finding.List(in.Blockers).Sorted().String())
	}

	return publish.BodiesOf(in.addon, service), nil
}

// publishText shows the bodies of one service, since the addons service gets all that
// the clusters service gets.
func publishText(t graph.Target) (string, error) {
	in := publishOf(&t)
	service := in.OCM.Services[len(in.OCM.Services)-1]

	bodies, err := in.Bodies(service)
	if err != nil {
		return "", err
	}

	return bodies.Text(), nil
}

// Sources implements graph.Inputs.
func (in PublishInputs) Sources() []graph.Source {
	a := in.addon
	environment := yamlfile.Child("environments", a.Environment)

	// The files' own problems count only as far as they are among the Blockers.
	sources := append(graph.FromProblems(in.Blockers),
		fromFile(addon.File{Origin: a.Origin, Unparsed: a.Unparsed}, onlyKeys(a.Metadata, publish.MetadataKeys)),
		graph.FromValue(in.config, environment, config.Environment{OCM: &in.OCM, Manual: in.Manual}),
	)

	if in.TokenURL != "" {
		sources = append(sources, graph.FromValue(in.config, "checks.ocm.tokenURL", in.TokenURL))
	}
	if a.Release != nil {
		sources = append(sources, fromRelease(a, onlyKeys(a.Release.ImagesetFields, publish.ImagesetKeys)))
	}

	return sources
}

// Perform implements graph.Inputs.
func (in PublishInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if len(in.Blockers) > 0 {
		return graph.Outcome{Findings: finding.List(in.Blockers).Sorted()}, nil
	}
	if err := in.saveBodies(w.Dir); err != nil {
		return graph.Outcome{}, err
	}

	ci := gitlab.ReadJob(w.Getenv)

	switch {
	case w.Offline:
		return graph.Outcome{NotDone: "OCM is not contacted offline"}, nil
	case ci.InMergeRequest():
		return graph.Outcome{NotDone: "nothing is published from a merge request"}, nil
	case w.Apply && ci.InCI && !ci.OnDefaultBranch():
		return graph.Outcome{}, errors.New("in a pipeline, only the default branch may publish")
	}

	job := publish.Job{
		Client:    graph.Shared[ocm.Client](w),
		Site:      in.Site(w.Getenv),
		Apply:     w.Apply,
		Confirmed: slices.Contains(w.Confirm.Addons, in.addon.Folder),
	}

	report, err := job.Publish(ctx, in.Wanted)
	if errors.Is(err, ocm.ErrNoCredentials) && !w.Apply {
		return graph.Outcome{NotDone: "a dry run cannot compare with OCM: " + err.Error()}, nil
	}

	return in.outcome(w, report, err)
}

// Site returns the OCM that gets the addon.
func (in PublishInputs) Site(getenv func(string) string) ocm.Site {
	return ocm.SiteAt(in.OCM.URL, config.OCM{TokenURL: in.TokenURL}.TokenEndpoint(), getenv)
}

// saveBodies writes a file for each service, such as clusters.json.
func (in PublishInputs) saveBodies(dir string) error {
	for _, wanted := range in.Wanted {
		data, err := json.MarshalIndent(wanted.Bodies, "", "  ")
		if err != nil {
			return err
		}

		err = os.WriteFile(filepath.Join(dir, string(wanted.Service)+".json"), append(data, '\n'), 0o666)
		if err != nil {
			return err
		}
	}

	return nil
}

// outcome describes a job that has ended, with the given error or without one.
func (in PublishInputs) outcome(w *graph.Work, report publish.Report, err error) (graph.Outcome, error) {
	outcome := graph.Outcome{Details: report, Output: report.Diff()}
	for _, warning := range report.Warnings {
		outcome.Findings = append(outcome.Findings, in.addon.Warnf(rulePublishing, "id", "%s", warning))
	}

	switch {
	case errors.Is(err, publish.ErrUnconfirmed):
		err = fmt.Errorf("%w. Nothing was written", err)

	case err != nil:
		outcome.Output = ""
		if len(report.Writes) > 0 {
			outcome.Output = report.Done() + "\n"
		}

	case len(report.Writes) == 0:
		outcome.Summary = "OCM has " + strings.TrimSpace(in.addon.ID()+" "+in.version()) + " as it is in git"

	case w.Apply:
		outcome.Summary = report.Done()

	default:
		outcome.Summary = "dry run: " + report.WouldDo()
		for _, risk := range report.Risks {
			outcome.Findings = append(outcome.Findings, in.addon.Warnf(rulePublishing, "id", "this needs confirmation: %s", risk))
		}
	}

	return outcome, err
}

// version returns "" for an addon without imagesets.
func (in PublishInputs) version() string {
	if version := in.Wanted[0].Version; version != nil {
		return version.ID
	}

	return ""
}

func publishFollowUp(outcome graph.Outcome) graph.FollowUp {
	if !detailsOf[publish.Report](outcome).Unconfirmed {
		return graph.FollowUp{}
	}

	return graph.FollowUp{Confirm: true, Next: "Read the diff above."}
}
