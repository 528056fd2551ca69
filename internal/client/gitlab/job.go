package gitlab

import (
	"cmp"
	"strconv"
	"strings"
)

// Kind says what a pipeline runs for. A child pipeline has its parent's kind,
// except that the child of a schedule looks like that of a push.
type Kind string

// The kinds of pipeline. The first three run for a merge request.
const (
	Detached      Kind = "merge request" // on the source branch as it is
	MergedResult  Kind = "merged result" // on a trial merge into the target branch
	MergeTrain    Kind = "merge train"   // on a trial merge into the train's previous entry
	DefaultBranch Kind = "default branch"
	OtherBranch   Kind = "branch"
	Tag           Kind = "tag"
	Schedule      Kind = "schedule"
)

// ParentPipelineVariable is where a child pipeline is told its parent's id, for
// which GitLab has no variable.
const ParentPipelineVariable = "SCOPER_PARENT_PIPELINE_ID"

// Job is what GitLab's predefined variables say about the running CI job.
// It holds no secret.
type Job struct {
	InCI   bool   // false outside GitLab CI
	Kind   Kind   // empty outside GitLab CI
	Child  bool   // the job belongs to a child pipeline
	Source string // what started the pipeline: push, web, api, parent_pipeline, ...

	Commit        string
	Branch        string // empty for merge requests and tags
	DefaultBranch string
	// TargetBranch is the branch that a merge request would change.
	TargetBranch string
	// DiffBase is the commit to compare a merge request's Commit with. It is
	// empty in other pipelines, and when the merge request has no commits.
	DiffBase string

	// Project is where the pipeline runs, which may be a fork.
	Project Project
	// MergeRequestProject holds the merge request and its target branch.
	MergeRequestProject Project
	MergeRequestIID     int64

	// TopPipelineID is the parent's id in a child pipeline, else PipelineID. It
	// says which of two pipelines is the newer, as a child's own id does not.
	TopPipelineID int64

	PipelineID  int64
	PipelineURL string
	ID          int64
	URL         string

	APIURL    string
	ServerURL string
}

// Project identifies a GitLab project.
type Project struct {
	ID   string // as API calls take it
	Path string // group/name
	URL  string // of its web page
}

// ReadJob reads the CI_* variables. One that is unset or malformed leaves its
// field zero.
func ReadJob(getenv func(string) string) Job {
	pipelineID := readID(getenv, "CI_PIPELINE_ID")
	parentPipelineID := readID(getenv, ParentPipelineVariable)
	job := Job{
		Source:              getenv("CI_PIPELINE_SOURCE"),
		Commit:              getenv("CI_COMMIT_SHA"),
		Branch:              getenv("CI_COMMIT_BRANCH"),
		DefaultBranch:       getenv("CI_DEFAULT_BRANCH"),
		TargetBranch:        getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
		Project:             readProject(getenv, "CI_PROJECT_"),
		MergeRequestProject: readProject(getenv, "CI_MERGE_REQUEST_PROJECT_"),
		MergeRequestIID:     readID(getenv, "CI_MERGE_REQUEST_IID"),
		TopPipelineID:       cmp.Or(parentPipelineID, pipelineID),
		PipelineID:          pipelineID,
		PipelineURL:         getenv("CI_PIPELINE_URL"),
		ID:                  readID(getenv, "CI_JOB_ID"),
		URL:                 getenv("CI_JOB_URL"),
		APIURL:              getenv("CI_API_V4_URL"),
		ServerURL:           strings.TrimSuffix(getenv("CI_SERVER_URL"), "/"),
	}
	if job.APIURL == "" && job.ServerURL != "" {
		job.APIURL = job.ServerURL + "/api/v4"
	}

	// gitlab-ci-local sets GITLAB_CI to "false", but does set the pipeline's source.
	job.InCI = getenv("GITLAB_CI") == "true" || job.Source != ""
	if !job.InCI {
		return job
	}

	job.Child = job.Source == "parent_pipeline"
	job.Kind = readKind(getenv, job)
	if job.InMergeRequest() {
		job.DiffBase = readDiffBase(getenv, job.Kind)
		if job.MergeRequestProject.ID == "" {
			job.MergeRequestProject = job.Project
		}
	}
	return job
}

// InMergeRequest reports whether the pipeline runs for a merge request.
func (j Job) InMergeRequest() bool {
	return j.Kind == Detached || j.Kind == MergedResult || j.Kind == MergeTrain
}

// OnDefaultBranch reports whether a CI job runs for the default branch. Kind does not tell,
// since a schedule may run for any branch.
func (j Job) OnDefaultBranch() bool {
	return j.InCI && !j.InMergeRequest() && j.Branch != "" && j.Branch == j.DefaultBranch
}

// InFork reports whether a merge request's pipeline runs in a fork, where
// "origin" is not the project that the change is proposed to.
func (j Job) InFork() bool {
	return j.InMergeRequest() && j.MergeRequestProject.ID != j.Project.ID
}

// readID returns the number in a variable, or 0 if it holds none.
func readID(getenv func(string) string, variable string) int64 {
	id, _ := strconv.ParseInt(getenv(variable), 10, 64)
	return id
}

// readProject reads the variables of a project, whose names start with prefix.
// Without an id it uses the path, which the API accepts as well.
func readProject(getenv func(string) string, prefix string) Project {
	path := getenv(prefix + "PATH")
	return Project{
		ID:   cmp.Or(getenv(prefix+"ID"), path),
		Path: path,
		URL:  getenv(prefix + "URL"),
	}
}

// readKind works out what the pipeline of a job runs for.
func readKind(getenv func(string) string, job Job) Kind {
	event := getenv("CI_MERGE_REQUEST_EVENT_TYPE")
	forMergeRequest := event != "" || job.MergeRequestIID != 0 || job.Source == "merge_request_event"

	switch {
	case event == "merged_result":
		return MergedResult
	case event == "merge_train":
		return MergeTrain
	case forMergeRequest:
		return Detached
	case job.Source == "schedule":
		return Schedule
	case getenv("CI_COMMIT_TAG") != "":
		return Tag
	case job.Branch != "" && job.Branch == job.DefaultBranch:
		return DefaultBranch
	default:
		return OtherBranch
	}
}

// readDiffBase returns the commit to compare a merge request's pipeline with. A
// trial merge is compared with what it was merged into. Against the merge request's
// own diff base, it would also show what others have merged since.
func readDiffBase(getenv func(string) string, kind Kind) string {
	diffBase := getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA")
	if kind == Detached {
		return diffBase
	}
	return cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), diffBase)
}
