package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/ocm"
	"scoper/internal/config"
)

// maxAttempts limits how often a job reads again because something was created meanwhile.
// That happens when a retried request had gone through, or two services share their data.
const maxAttempts = 4

// ErrUnconfirmed is the error of a job that has stopped for a person's confirmation.
var ErrUnconfirmed = errors.New("this needs confirmation")

// Job changes one addon in one OCM.
type Job struct {
	Client *ocm.Client
	Site   ocm.Site
	// Apply allows writes. Without it, the job only reads.
	Apply bool
	// Confirmed says that a person has accepted the Risks.
	Confirmed bool
}

// Report is what a job has done, also if it has failed. In a dry run, or when it has
// stopped for confirmation, it is what the job would do.
type Report struct {
	Writes []Write `json:"writes"`
	// Risks are those that still need confirmation.
	Risks []string `json:"risks,omitempty"`
	// Unconfirmed says that the job has stopped for those.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Warnings are about what OCM holds when the job has ended.
	Warnings []string `json:"-"`
}

// Publish makes each service hold what is wanted of it. It writes nothing until it has
// read them all, and nothing at all while a risk is unconfirmed.
func (j Job) Publish(ctx context.Context, wanted []Wanted) (Report, error) {
	report := Report{Writes: []Write{}}

	for attempt := 1; ; attempt++ {
		states, err := j.read(ctx, wanted)
		if err != nil {
			return report, err
		}

		report.Warnings = aheadWarnings(states)
		if !j.Confirmed {
			report.Risks = risksOf(states)
		}

		if !j.Apply {
			report.Writes = append(report.Writes, writesOf(states)...)

			return report, nil
		}
		if len(report.Risks) > 0 {
			report.Writes = writesOf(states)
			report.Unconfirmed = true

			return report, fmt.Errorf("%w: %s", ErrUnconfirmed, strings.Join(report.Risks, "; "))
		}

		done, err := j.write(ctx, states)
		report.Writes = append(report.Writes, done...)

		if errors.Is(err, ocm.ErrConflict) && attempt < maxAttempts {
			continue
		}
		if err == nil && len(done) > 0 {
			report.Warnings = append(report.Warnings, j.checkKept(ctx, wanted)...)
		}

		return report, err
	}
}

func (j Job) read(ctx context.Context, wanted []Wanted) ([]State, error) {
	var states []State

	for _, w := range wanted {
		state, err := Read(ctx, j.Client, j.Site, w)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}

	return states, nil
}

// write returns the writes that it has made, and stops at the first that fails.
func (j Job) write(ctx context.Context, states []State) ([]Write, error) {
	var done []Write

	for _, state := range states {
		for _, write := range state.Writes {
			if err := j.send(ctx, state.Wanted, write); err != nil {
				return done, fmt.Errorf("could not %s: %w", write.describe(present), err)
			}
			done = append(done, write)
		}
	}

	return done, nil
}

func (j Job) send(ctx context.Context, wanted Wanted, write Write) error {
	addons, err := j.Client.Addons(ctx, j.Site, write.Service)
	if err != nil {
		return err
	}
	addons = addons.Hiding(variableValues(wanted.Bodies))

	id := wanted.Addon.ID

	switch {
	case write.Version == "" && write.creates():
		return addons.Create(ctx, wanted.Addon)
	case write.Version == "":
		return addons.Update(ctx, id, write.after)
	case write.creates():
		return addons.CreateVersion(ctx, id, *wanted.Version)
	default:
		return addons.UpdateVersion(ctx, id, write.Version, write.after)
	}
}

func variableValues(bodies Bodies) []string {
	variables := bodies.Addon.Config.Variables
	if bodies.Version != nil {
		variables = slices.Concat(variables, bodies.Version.Config.Variables)
	}

	return convert(variables, func(variable ocm.Variable) string { return variable.Value })
}

// checkKept reads the services again, and warns of what they have accepted and not
// kept. That is no error, since publishing again would not help.
func (j Job) checkKept(ctx context.Context, wanted []Wanted) []string {
	states, err := j.read(ctx, wanted)
	if err != nil {
		return []string{"OCM has accepted the change, and could not be asked whether it has kept it: " + err.Error()}
	}

	return convert(writesOf(states), func(write Write) string {
		return "OCM has accepted the change, and still differs from git: it would need to " + write.describe(present)
	})
}

// Disable keeps an addon from being installed, in each service that has it enabled.
func (j Job) Disable(ctx context.Context, id string, services []config.OCMService) (Report, error) {
	var report Report

	for _, service := range services {
		addons, err := j.Client.Addons(ctx, j.Site, service)
		if err != nil {
			return report, err
		}

		held, err := addons.Get(ctx, id)
		if err != nil {
			return report, err
		}
		if held == nil {
			report.Warnings = append(report.Warnings, fmt.Sprintf("the %s service has no addon %s", service, id))

			continue
		}
		if !held.Enabled {
			continue
		}

		disabled := *held
		disabled.Enabled = false
		d := differenceOf(*held, disabled)

		if j.Apply {
			if err := addons.Update(ctx, id, d.patch); err != nil {
				return report, err
			}
		}
		report.Writes = append(report.Writes, Write{Service: service, Fields: d.fields, before: d.held, after: d.patch})
	}

	return report, nil
}

func writesOf(states []State) []Write {
	var writes []Write
	for _, state := range states {
		writes = append(writes, state.Writes...)
	}

	return writes
}

// risksOf says each risk once, however many services have it.
func risksOf(states []State) []string {
	var risks []string
	for _, state := range states {
		risks = append(risks, state.Risks...)
	}
	slices.Sort(risks)

	return slices.Compact(risks)
}

func aheadWarnings(states []State) []string {
	i := slices.IndexFunc(states, State.IsAhead)
	if i < 0 {
		return nil
	}

	return []string{fmt.Sprintf("OCM keeps version %s, which is newer than %s; to go back, release a higher version",
		states[i].Newest, states[i].Wanted.Version.ID)}
}
