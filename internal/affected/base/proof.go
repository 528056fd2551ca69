package base

// An earlier pipeline counts only for what its artifacts show that it did. Its colour
// proves nothing: a variable may have limited it, or the branch was not yet the default.
// The errors in this file finish a sentence that starts with the pipeline's number.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

var (
	errNoPlan     = errors.New("has no plan that can be read")
	errUnfinished = errors.New("under way or held back")
)

// earlierPlan is what a pipeline's plan says of the work that it was given.
type earlierPlan struct {
	Version int    `json:"version"`
	Head    string `json:"head"`
	// Purpose is "" in the plans of the first release, which also lack the addons directory.
	Purpose affected.Purpose `json:"purpose"`
	affected.Coverage
	Reused []affected.Reused `json:"reused"`
	affected.Unsettled
}

// evidence is what a green pipeline of the default branch has left.
type evidence struct {
	plan   earlierPlan
	record affected.Record
	// recordErr is gitlab.ErrNotFound if the record has expired, or was never written.
	recordErr error
}

// readEvidence fails for a pipeline that is not known to have run for the default branch.
func (c Chooser) readEvidence(ctx context.Context, client *gitlab.Client, pipeline gitlab.Pipeline) (evidence, error) {
	plan, err := c.readPlan(ctx, client, pipeline.ID, pipeline.Commit)
	if err != nil {
		return evidence{}, err
	}

	switch {
	case plan.Purpose == "" && pipeline.Source != "push":
		return evidence{}, errors.New("does not say what it was for")
	case plan.Purpose != "" && plan.Purpose != affected.Release:
		return evidence{}, errors.New("did not run for the default branch")
	}

	left := evidence{plan: plan}
	left.recordErr = readArtifact(ctx, client, pipeline.ID, artifact.ReportJob, artifact.RecordFile, &left.record)

	return left, nil
}

// proveSuccess returns nil if a successful pipeline of an ancestor of head did all that
// this one is asked to, apart from its unfinished targets. Otherwise it says why not.
func (c Chooser) proveSuccess(
	ctx context.Context, client *gitlab.Client, pipeline gitlab.Pipeline, left evidence, head string,
) error {
	if shortfall := left.plan.Shortfall(c.Coverage); shortfall != "" {
		return errors.New(shortfall)
	}
	if err := proveChildPassed(ctx, client, pipeline.ID); err != nil {
		return err
	}
	if err := left.proveNothingUndone(); err != nil {
		return err
	}

	isAncestor, err := c.Repository.IsAncestor(ctx, pipeline.Commit, head)
	if err != nil {
		return fmt.Errorf("may not be of an ancestor: %w", err)
	}
	if !isAncestor {
		return errors.New("is not of an ancestor")
	}

	return nil
}

// proveChildPassed fails if the child pipeline did not succeed, although its parent
// did. A project can allow that, by making the trigger job manual or letting it fail.
func proveChildPassed(ctx context.Context, client *gitlab.Client, pipeline int64) error {
	triggers, err := client.Triggers(ctx, pipeline)
	if err != nil {
		return fmt.Errorf("may not have run its jobs: %w", err)
	}

	for _, trigger := range triggers {
		if trigger.Name == artifact.TriggerJob && trigger.Status != gitlab.Success {
			return fmt.Errorf("did not pass its job %s", artifact.TriggerJob)
		}
	}

	return nil
}

// proveNothingUndone fails if a pipeline's record shows that a change was not made. The
// record may expire before the plan, so it need not exist.
func (e evidence) proveNothingUndone() error {
	switch {
	case errors.Is(e.recordErr, gitlab.ErrNotFound):
		return nil
	case e.recordErr != nil:
		return fmt.Errorf("has a record that cannot be read: %w", e.recordErr)
	case len(e.record.Unfinished) > 0:
		return fmt.Errorf("left %s %w", e.record.Unfinished[0], errUnfinished)
	case len(e.record.Undone) > 0:
		return fmt.Errorf("left %s undone", e.record.Undone[0])
	default:
		return nil
	}
}

// unfinished lists the targets that the automatic jobs have left under way or held
// back. Without a record, that is all those which they could have.
func (e evidence) unfinished() []graph.ID {
	if e.recordErr != nil {
		return e.plan.MayHandOver
	}

	return e.record.Unfinished
}

// unfinishedOfFailed lists what a red pipeline has left under way or held back, if it has a record.
func unfinishedOfFailed(ctx context.Context, client *gitlab.Client, pipeline int64) []graph.ID {
	var record affected.Record
	if readArtifact(ctx, client, pipeline, artifact.ReportJob, artifact.RecordFile, &record) != nil {
		return nil
	}

	return record.Unfinished
}

// readPlan returns the plan that a pipeline made for a commit.
func (c Chooser) readPlan(ctx context.Context, client *gitlab.Client, pipeline int64, commit string) (earlierPlan, error) {
	var plan earlierPlan

	err := readArtifact(ctx, client, pipeline, artifact.PlanJob, artifact.PlanFile, &plan)
	switch {
	case errors.Is(err, gitlab.ErrNotFound):
		return plan, fmt.Errorf("%w, as when artifacts have expired", errNoPlan)
	case err != nil:
		return plan, fmt.Errorf("%w: %w", errNoPlan, err)
	case plan.Version != affected.Version:
		return plan, errNoPlan
	case plan.Head != commit:
		return plan, errors.New("planned another commit")
	}

	if plan.Purpose == "" {
		plan.AddonsDir = c.Coverage.AddonsDir
	}

	return plan, nil
}

// Results reads the records of earlier pipelines. It is nil without access to GitLab.
func (c Chooser) Results() affected.Results {
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return nil
	}

	return func(ctx context.Context, pipeline int64) (affected.Record, error) {
		var record affected.Record

		err := readArtifact(ctx, client, pipeline, artifact.ReportJob, artifact.RecordFile, &record)
		if err != nil || record.Purpose != "" {
			return record, err
		}

		return c.completeRecord(ctx, client, pipeline, record)
	}
}

// completeRecord adds what a record of the first release does not say, from the
// pipeline's plan. It leaves out what that pipeline reused, which may have run offline.
func (c Chooser) completeRecord(
	ctx context.Context, client *gitlab.Client, pipeline int64, record affected.Record,
) (affected.Record, error) {
	plan, err := c.readPlan(ctx, client, pipeline, record.Commit)
	if err != nil {
		return affected.Record{}, err
	}

	isReused := map[graph.ID]bool{}
	for _, reused := range plan.Reused {
		isReused[reused.ID] = true
	}

	record.Purpose = cmp.Or(plan.Purpose, affected.Release)
	record.Coverage = plan.Coverage
	record.Passed = slices.DeleteFunc(record.Passed, func(id graph.ID) bool { return isReused[id] })

	return record, nil
}

// readArtifact decodes a JSON file that a job of a pipeline has left in artifact.Dir.
func readArtifact(ctx context.Context, client *gitlab.Client, pipeline int64, job, file string, into any) error {
	data, err := client.Artifact(ctx, pipeline, job, artifact.Dir+"/"+file)
	if err != nil {
		return err
	}

	return json.Unmarshal(data, into)
}

// isOutOfReach reports whether GitLab said that something is missing, or may not be read.
func isOutOfReach(err error) bool {
	return errors.Is(err, gitlab.ErrNotFound) || errors.Is(err, gitlab.ErrNotAllowed)
}
