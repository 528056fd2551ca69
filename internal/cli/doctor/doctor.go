// Package doctor answers "will my pipeline work?" before the first one runs. It
// writes no file, fetches nothing, and stores nothing on any server.
//
// [Run] first gathers what several checks need: GitLab's view of the token and the
// project, the CI file, the configuration and the child pipelines. Then it runs all
// checks at once, under one deadline, so that no server can hold up another's.
//
// A check fails only on evidence. What the token may not see, or a laptop cannot
// reach, is reported as unchecked, with what would allow the check.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/words"
	"scoper/internal/graph/load"
	"scoper/internal/output/checklist"
	"scoper/internal/snapshot"
)

// The sections of the list.
const (
	repositorySection = "Repository"
	gitlabSection     = "GitLab"
	variablesSection  = "CI/CD variables"
	servicesSection   = "Services"
)

// Options say what to examine.
type Options struct {
	Repository *snapshot.Repository
	// AddonsDir overrides that of the configuration and of the template's args.
	AddonsDir string
	Getenv    func(string) string
	Offline   bool
	// ServerURL and Project override what the job or the git remote says.
	ServerURL string
	Project   string
	// Timeout is how long to wait for the servers.
	Timeout time.Duration
}

// doctor holds what the checks share. None of them changes it.
type doctor struct {
	Options
	job   gitlab.Job
	files *snapshot.Snapshot

	site   site
	access access
	ci     ciFile

	// tree is nil if the configuration does not load, and configErr then says why.
	tree      *load.Tree
	configErr error
	children  children
	// registries holds a repository in each registry that images are pushed to.
	registries []name.Repository

	// variables asks GitLab on the first call only.
	variables func() variables
}

// check is one line of the list, yet to be made. It gets its name from here.
type check struct {
	name string
	run  func(ctx context.Context) checklist.Line
}

// section is the checks under one heading.
type section struct {
	title  string
	checks []check
}

// Run checks the project. An error means that not even its files can be listed.
func Run(ctx context.Context, options Options) (checklist.List, error) {
	files, err := options.Repository.WorkingTree(ctx)
	if err != nil {
		return checklist.List{}, err
	}

	d := &doctor{Options: options, job: gitlab.ReadJob(options.Getenv), files: files}

	d.site = d.locate(options.Repository.RemoteURL(ctx))
	d.access = d.signInOnTime(ctx)
	d.ci = d.readCIFile()
	d.tree, d.configErr = d.loadTree(ctx)
	if d.tree != nil {
		d.children = d.generateChildren(ctx)
		d.registries = pushRegistries(d.tree)
	}

	lines := d.runChecks(ctx)

	return checklist.List{Version: checklist.Version, Lines: lines}, ctx.Err()
}

func (d *doctor) sections() []section {
	return []section{
		{title: repositorySection, checks: d.repositoryChecks()},
		{title: gitlabSection, checks: slices.Concat(d.accessChecks(), d.settingChecks(), d.lintChecks())},
		{title: variablesSection, checks: d.variableChecks()},
		{title: servicesSection, checks: d.serviceChecks()},
	}
}

// runChecks runs all checks at once, and returns their lines in order.
func (d *doctor) runChecks(ctx context.Context) []checklist.Line {
	sections := d.sections()

	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()

	d.variables = sync.OnceValue(func() variables { return d.listVariables(ctx) })

	var waits []func() checklist.Line
	for _, s := range sections {
		for _, c := range s.checks {
			waits = append(waits, d.start(ctx, s.title, c))
		}
	}

	var lines []checklist.Line
	for _, wait := range waits {
		lines = append(lines, wait())
	}

	return lines
}

// start begins a check. The function that it returns waits for the line, but not
// beyond ctx: a credential helper, for one, does not stop when it is told to.
func (d *doctor) start(ctx context.Context, title string, c check) func() checklist.Line {
	result := make(chan checklist.Line, 1)
	go func() { result <- c.run(ctx) }()

	return func() checklist.Line {
		var line checklist.Line

		select {
		case line = <-result:
		case <-ctx.Done():
			line = d.lineAtDeadline(result)
		}

		line.Section = title
		line.Name = c.name

		return line
	}
}

// lineAtDeadline returns the line of a check that ended in time, or else says that it did not.
func (d *doctor) lineAtDeadline(result <-chan checklist.Line) checklist.Line {
	select {
	case line := <-result:
		return line
	default:
		return d.noAnswer(context.DeadlineExceeded)
	}
}

// settled returns a check whose line is known already.
func settled(name string, line checklist.Line) check {
	return check{name: name, run: func(context.Context) checklist.Line { return line }}
}

// online returns a check that contacts a server, unless --offline forbids that.
func (d *doctor) online(name string, run func(context.Context) checklist.Line) check {
	if d.Offline {
		return settled(name, offline())
	}

	return check{name: name, run: run}
}

func offline() checklist.Line {
	return checklist.Skip("offline").WithFix("run without --offline")
}

// noAnswer is the line for a server that could not be asked. In a job that is a
// failure. A laptop may just lack the network that the runners have.
func (d *doctor) noAnswer(err error) checklist.Line {
	message := err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		message = fmt.Sprintf("no answer within %s", words.Duration(d.Timeout))
	}

	if d.job.InCI {
		return checklist.Fail("%s", message).
			WithFix("correct the address, or let this runner reach it and trust its certificate")
	}

	return checklist.Skip("%s", message).
		WithFix("see that the address is right, and run this where it can be reached, such as in a job")
}
