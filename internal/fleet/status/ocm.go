package status

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/format/shell"
	"scoper/internal/release/publish"
)

// ocmReadsAtOnce is how many addons OCM is asked about at a time.
const ocmReadsAtOnce = 8

// Publication is one addon in one of OCM's services.
type Publication struct {
	// Addon is the addon's id.
	Addon       string `json:"addon"`
	Folder      string `json:"folder"`
	Environment string `json:"environment"`
	// Service is empty if the environment has no OCM, although OCM delivers the addon.
	Service        config.OCMService `json:"service,omitempty"`
	DeliveredByOCM bool              `json:"deliveredByOCM"`
	// LacksImageset says that OCM delivers the addon, whose catalog is in no imageset.
	LacksImageset bool `json:"lacksImageset,omitempty"`

	// Version is the newest that OCM has, and HeadVersion that of head's imageset.
	Version     string `json:"version,omitempty"`
	HeadVersion string `json:"headVersion,omitempty"`
	Disabled    bool   `json:"disabled,omitempty"`

	Drift Drift `json:"drift"`
	// Pending is what publishing head would write.
	Pending []publish.Write `json:"pending,omitempty"`
	// Problem says why the Drift is Unknown.
	Problem string `json:"problem,omitempty"`

	isAhead bool
}

// Published is what head wants in one of OCM's services, for one addon.
type Published struct {
	// Publication has what git knows. With a Problem, OCM is not asked.
	Publication
	Site   ocm.Site
	Bodies publish.Bodies
}

// ReadOCM compares OCM with head. What cannot be read has a Problem.
func ReadOCM(ctx context.Context, client *ocm.Client, addons []Published) []Publication {
	publications := make([]Publication, len(addons))

	var reading errgroup.Group
	reading.SetLimit(ocmReadsAtOnce)

	for i, addon := range addons {
		reading.Go(func() error {
			publications[i] = addon.read(ctx, client)

			return nil
		})
	}
	_ = reading.Wait() // the errors are in the publications

	return publications
}

func (p Published) read(ctx context.Context, client *ocm.Client) Publication {
	found := p.Publication
	found.Drift = Unknown

	if found.Problem != "" {
		return found
	}

	state, err := publish.Read(ctx, client, p.Site, publish.Wanted{Service: p.Service, Bodies: p.Bodies})
	if err != nil {
		found.Problem = err.Error()

		return found
	}

	found.Version = state.Newest
	found.Disabled = state.Exists && !state.Enabled
	found.Pending = state.Writes
	found.isAhead = state.IsAhead()

	switch {
	case !state.Exists:
		found.Drift = NotPublished
	case len(state.Writes) > 0 || found.isAhead:
		found.Drift = Differs
	default:
		found.Drift = InSync
	}

	return found
}

// Place returns where the publication stands in a grid. No shard can have such a name.
func (p Publication) Place() Place {
	column := "(OCM)"
	if p.Service != "" {
		column = fmt.Sprintf("OCM (%s)", p.Service)
	}

	return Place{Environment: p.Environment, Addon: p.Addon, Shard: column}
}

// The advice about OCM.
var (
	ocmNotConfigured = Advice{
		Severity: Warning,
		Label:    "No OCM",
		Cause:    "OCM delivers the addon, and scoper does not publish to it in this environment",
		Next:     "Set the environment's ocm.url, or no release reaches a cluster through scoper.",
	}
	ocmUnread = Advice{
		Severity: Unsure,
		Label:    "Not compared",
		Cause:    "OCM could not be compared with git",
		Next:     "Check the address, the credentials and the addon's files.",
	}
	ocmDiffers = Advice{
		Severity: Warning,
		Label:    "Not published",
		Cause:    "OCM does not have what head has",
		Next:     "Merge head, or see whether its publish job has failed or waits for a person. A dry run shows the difference.",
	}
	ocmHasNoCatalog = Advice{
		Severity: Warning,
		Label:    "No imageset",
		Cause:    "OCM delivers the addon, and gets catalogs only from imagesets",
		Next:     "Add an imageset, and set addonImageSetVersion: latest.",
	}
	ocmAhead = Advice{
		Severity: Warning,
		Label:    "OCM is ahead",
		Cause:    "OCM has a newer version than head, and keeps it",
		Next:     "Update your checkout. To go back, release a higher version.",
	}
)

func (p Publication) diagnoses() []Diagnosis {
	var found []Diagnosis
	add := func(advice Advice, command string, details ...string) {
		found = append(found, Diagnosis{Place: p.Place(), Advice: advice, Details: detailsOf(details...), Command: command})
	}

	switch {
	case p.Service == "":
		add(ocmNotConfigured, "")
	case p.Problem != "":
		add(ocmUnread, "", p.Problem)
	case len(p.Pending) > 0:
		dryRun := "scoper run " + shell.Quote("publish/"+p.Folder+"/"+p.Environment)
		add(ocmDiffers, dryRun, "publishing "+publish.Report{Writes: p.Pending}.WouldDo())
	}

	if p.LacksImageset {
		add(ocmHasNoCatalog, "")
	}
	if p.isAhead {
		add(ocmAhead, "", fmt.Sprintf("it has %s, and head has %s", p.Version, p.HeadVersion))
	}

	return found
}
