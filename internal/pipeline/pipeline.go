// Package pipeline turns a plan into a GitLab child pipeline. It knows no kind of
// target: each says in a graph.Job what its job is like.
//
// [New] works in four steps, each in a file:
//
//   - group.go gathers targets into units, such as the checks and renders of one
//     addon, and units into groups whose jobs would be alike. confirm.go adds those
//     that repeat work once a person has confirmed it.
//   - pack.go gives each unit a [Job] while GitLab's limits allow it. Beyond them,
//     the units of a group share jobs, which are then called packed. No work is
//     ever dropped to fit.
//   - link.go finds each job's prerequisites and puts the stages in order, and
//     name.go names the jobs. handover.go finds those that work under way may hold back.
//   - spec.go and command.go turn a job into GitLab's keywords and a command line,
//     which yaml.go writes. environment.go holds what protects a job.
//
// Every pipeline has one report job. It comes after all the automatic work. Manual
// jobs, and those that wait for one, come after it and are called late.
package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/graph"
)

// Limits of GitLab, with a margin where it measures in its own way.
const (
	// DefaultMaxJobs lets two pipelines run at once on the smallest plan of GitLab.com.
	DefaultMaxJobs     = 200
	maxEnvironmentJobs = 500
	maxNeeds           = 50
	// maxSize bounds an estimate of the parsed YAML, which may take 1 MB on older servers.
	maxSize = 900_000
)

// Options are what the parent job knows and the repository does not. They take
// room, and so can change how jobs are packed and named.
type Options struct {
	// Image is where scoper is installed. Empty leaves it to the runner.
	Image string
	Tags  []string
	// AfterScripts lets cancelled and manual jobs update the comment. It is for
	// GitLab itself: gitlab-ci-local loses the artifacts of a job that has one.
	AfterScripts bool
}

// Pipeline is the jobs of a plan, in the order of their stages.
type Pipeline struct {
	Jobs []*Job
	// Ranged reports that ids took too much room, so that jobs name ranges of
	// addons and also perform the unaffected ones among them.
	Ranged bool

	plan      *affected.Plan
	options   Options
	stages    []string
	byID      map[graph.ID]*Job
	handovers handovers
	// byStage orders jobs by their stages alone, which takes less room than needs.
	byStage bool
}

// New lays the plan out. Its Origin's Purpose decides which targets get jobs.
func New(plan *affected.Plan, options Options) (*Pipeline, error) {
	if err := checkIncludes(plan); err != nil {
		return nil, err
	}

	work := workFor(plan)
	h := handoversOf(work)

	groups, err := gather(plan, work, h)
	if err != nil {
		return nil, err
	}

	maxJobs := cmp.Or(plan.Tree.Config.Pipeline.MaxJobs, DefaultMaxJobs)
	if fewest := countJobs(groups, 1) + 1; fewest > maxJobs { // with the report job
		return nil, fmt.Errorf("these shards and tasks need at least %d jobs, and pipeline.maxJobs is %d; raise it in %s",
			fewest, maxJobs, config.FileName)
	}

	// The width is how many jobs a group may have. It is halved until the YAML fits.
	for width := greatestWidth(groups, maxJobs-1); ; width /= 2 {
		p, err := layOut(plan, options, pack(groups, width), h)
		if err != nil {
			return nil, err
		}

		if p.shrinkToFit() {
			return p, nil
		}

		if width == 1 {
			return nil, fmt.Errorf("the child pipeline would pass GitLab's size limit even in %d jobs; "+
				"let tasks with an image of their own run per repository", len(p.Jobs))
		}
	}
}

// checkIncludes refuses a file that GitLab would fail to include.
func checkIncludes(plan *affected.Plan) error {
	for _, file := range plan.Tree.Config.Pipeline.Include {
		pattern := strings.TrimPrefix(path.Clean(file), "/")
		if len(plan.Tree.Files.Glob(pattern).Files) == 0 {
			return fmt.Errorf("pipeline.include of %s names %q, which is not in the repository", config.FileName, file)
		}
	}

	return nil
}

// shrinkToFit turns on the shorter ways to write the jobs, as far as they are
// needed, and reports whether the pipeline then fits.
func (p *Pipeline) shrinkToFit() bool {
	if p.size() <= maxSize {
		return true
	}

	p.byStage = true
	if p.size() <= maxSize {
		return true
	}

	// With so many jobs it is they that take the room, and fewer are better than ranges.
	if len(p.Jobs) > DefaultMaxJobs {
		return false
	}

	p.Ranged = true

	return p.size() <= maxSize
}

// JobOf returns the job that performs a target, or nil if this pipeline has none for it.
func (p *Pipeline) JobOf(id graph.ID) *Job { return p.byID[id] }

func (p *Pipeline) isRelease() bool { return p.plan.Origin.Purpose == affected.Release }

// Handover is what `scoper pipeline` passes to `scoper report`, as origin.json and
// in a variable of the child, so that it makes the same plan and the same jobs.
type Handover struct {
	affected.Origin
	// Tags are those of the Options. They are left out unless jobs repeat them,
	// since only then do they take room.
	Tags []string `json:"tags,omitempty"`
}

// Handover returns what a report needs to make this pipeline again.
func (p *Pipeline) Handover() Handover {
	handover := Handover{Origin: p.plan.Origin}

	hasOwnTags := func(job *Job) bool { return len(p.extrasOf(job).Tags) > 0 }
	if slices.ContainsFunc(p.Jobs, hasOwnTags) {
		handover.Tags = p.options.Tags
	}

	return handover
}
