// Package pipeline turns a plan into a GitLab child pipeline.
//
// Targets are gathered into units, such as the checks and renders of one addon.
// Each unit gets a job while GitLab's limits allow it; beyond them, the units of
// a group share jobs. No work is ever dropped to fit.
package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/target"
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

// Options are what the parent job knows and the repository does not.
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

	plan    *affected.Plan
	options Options
	stages  []string
	byID    map[target.ID]*Job
	// byStage orders jobs by their stages alone, which takes less room than needs.
	byStage bool
}

// Job is one job of a Pipeline.
type Job struct {
	Name    string
	Targets []target.Target
	// Manual jobs wait for a person.
	Manual bool
	// Late jobs come after the report: manual ones, and those that wait for one.
	Late bool

	group
	// units is how many the job holds. With several it is packed.
	units         []unit
	number        int
	stage         string
	prerequisites []*Job
}

func (j *Job) packed() bool { return len(j.units) > 1 }

// New lays the plan out. Its Origin's Purpose decides which targets get jobs.
func New(plan *affected.Plan, options Options) (*Pipeline, error) {
	for _, file := range plan.Tree.Config.Pipeline.Include {
		if len(plan.Tree.Files.Glob(strings.TrimPrefix(path.Clean(file), "/")).Files) == 0 {
			return nil, fmt.Errorf("pipeline.include of %s names %q, which is not in the repository", config.FileName, file)
		}
	}
	groups := gather(plan)
	limit := cmp.Or(plan.Tree.Config.Pipeline.MaxJobs, DefaultMaxJobs)
	if least := countJobs(groups, 1) + 1; least > limit {
		return nil, fmt.Errorf("these shards and tasks need at least %d jobs, and pipeline.maxJobs is %d; raise it in %s", least, limit, config.FileName)
	}
	for most := widest(groups, limit-1); ; most /= 2 {
		p := &Pipeline{plan: plan, options: options, Jobs: pack(groups, most)}
		if err := p.link(); err != nil {
			return nil, err
		}
		// Fewer jobs are tried before ranges only while jobs, and not ids, take the room.
		for _, shrink := range []*bool{&p.byStage, &p.Ranged} {
			if p.size() > maxSize && (shrink == &p.byStage || len(p.Jobs) <= DefaultMaxJobs) {
				*shrink = true
			}
		}
		if p.size() <= maxSize {
			return p, nil
		}
		if most == 1 {
			return nil, fmt.Errorf("the child pipeline would pass GitLab's size limit even in %d jobs; let tasks with an image of their own run per repository", len(p.Jobs))
		}
	}
}

// JobOf returns the job that performs a target, or nil if this pipeline has none for it.
func (p *Pipeline) JobOf(id target.ID) *Job { return p.byID[id] }
