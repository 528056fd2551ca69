package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/ci/templates"
	"scoper/internal/cli/setup/ciconfig"
	"scoper/internal/config"
	"scoper/internal/run/artifact"
)

// OldestGitLab is the first release that has all that the template and the generated
// jobs use. The newest of those are `spec:inputs`, and `after_script` in a cancelled job.
const OldestGitLab = "17.0"

// Project is a GitLab project that has, or is about to get, scoper's include.
// Only Files is required.
type Project struct {
	// Files are those of the repository.
	Files fs.FS
	// PipelineFile is the project's CI configuration. It defaults to .gitlab-ci.yml.
	PipelineFile string
	// DefaultBranch is a name such as main. Without it, the usual ones are tried.
	DefaultBranch string
	// Image is for the include, if that is missing. It defaults to DefaultImage.
	Image    string
	Settings config.Pipeline
}

func (p Project) pipelineFile() string { return path.Clean(cmp.Or(p.PipelineFile, PipelineFile)) }

// InheritedTags returns the runner tags of the plan job, as far as the repository
// tells. The error wraps fs.ErrNotExist if the project has no pipeline there.
func (p Project) InheritedTags() ([]string, error) {
	own, err := ciconfig.Read(p.Files, p.pipelineFile())
	if err != nil {
		return nil, err
	}

	return planTags(own), nil
}

func planTags(c *ciconfig.Config) []string {
	return ciconfig.Texts(cmp.Or(c.Get(artifact.PlanJob, "tags"), c.Inherited(artifact.PlanJob, "tags")))
}

// UsesDefaultImage reports whether the jobs run in DefaultImage, or will with the
// include that Review advises.
func (p Project) UsesDefaultImage() bool {
	r, err := p.read()
	if err != nil || !r.isIncluded {
		return p.Image == ""
	}

	return !r.isAssumed && slices.Contains(ciconfig.Texts(r.config.Get(artifact.PlanJob, "image")), DefaultImage)
}

// reviewer holds a project's pipeline with scoper's jobs in it.
type reviewer struct {
	Project
	config *ciconfig.Config

	isIncluded bool
	// isAssumed says that the pipeline's files do not define scoper's jobs, and that
	// config has them from the template, as the first include.
	isAssumed bool
}

func (p Project) read() (reviewer, error) {
	own, err := ciconfig.Read(p.Files, p.pipelineFile())
	if err != nil {
		return reviewer{}, err
	}
	if own.Get(artifact.PlanJob, "script") != nil {
		return reviewer{Project: p, config: own, isIncluded: true}, nil
	}

	template, err := p.template(fittingStage(own))
	if err != nil {
		return reviewer{}, err
	}

	withTemplate, err := ciconfig.Read(p.Files, p.pipelineFile(), template)
	if err != nil {
		return reviewer{}, err
	}

	return reviewer{
		Project:    p,
		config:     withTemplate,
		isIncluded: slices.ContainsFunc(own.Unread, namesScoper),
		isAssumed:  true,
	}, nil
}

// namesScoper reports whether an unread include is taken to be scoper's template.
func namesScoper(include string) bool { return strings.Contains(include, "scoper") }

// foreign returns those of the unread includes that are not scoper's template.
func (r reviewer) foreign(unread []string) []string {
	if !r.isAssumed {
		return unread
	}

	return slices.DeleteFunc(slices.Clone(unread), namesScoper)
}

// template returns the repository's copy of the template, or else this release's.
func (p Project) template(stage string) (ciconfig.File, error) {
	data, err := fs.ReadFile(p.Files, IncludeFile)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(templates.Scoper)
	} else if err != nil {
		return ciconfig.File{}, err
	}

	var inputs yaml.Node
	if err := inputs.Encode(map[string]string{"stage": stage}); err != nil {
		return ciconfig.File{}, err
	}

	return ciconfig.Parse(IncludeFile, data, &inputs)
}

// fittingStage returns the stage of a pipeline that scoper's jobs should join.
func fittingStage(c *ciconfig.Config) string {
	stages := c.Stages()
	if len(stages) == 0 || slices.Contains(stages, defaultStage) {
		return defaultStage
	}

	return stages[0]
}
