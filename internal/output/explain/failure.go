package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
	"scoper/internal/pipeline"
	"scoper/internal/run"
)

// TryAgain is the next step after an error of which nothing more is known.
const TryAgain = "Fix that, or wait if a server is down. Then run this again."

// maxCauseLines is how many lines of an error a Failure repeats.
const maxCauseLines = 5

// Failure is why some work did not pass, and what a person should do next.
type Failure struct {
	// Names are those of the targets, or of other work.
	Names []string
	// IsBlocked says that the work was not tried.
	IsBlocked bool
	// Cause may have several lines.
	Cause string
	Next  string
	// Command is what Next says to run, or "".
	Command string
}

// Run says where targets have run, which decides how a person goes on.
type Run struct {
	// InPipeline is set for a job of the child pipeline.
	InPipeline bool
	// Command returns the command line of scoper with these arguments.
	Command func(args ...string) string
}

// failed is a target with its result.
type failed struct {
	run.Result
	target   graph.Target
	followUp graph.FollowUp
}

// Failures explains why a run has failed, with one entry for the targets that need the
// same. Blocked targets get one only if none has failed, as that is then all there is to say.
func (r Run) Failures(targets []graph.Target, results []run.Result) []Failure {
	byID := map[graph.ID]graph.Target{}
	for _, t := range targets {
		byID[t.ID] = t
	}

	var inFiles, others, blocked []failed

	for _, result := range results {
		f := failed{Result: result, target: byID[result.ID]}

		switch {
		case result.Status == run.Blocked:
			blocked = append(blocked, f)
		case result.Status != run.Failed:
			continue
		case result.Error == "" && slices.ContainsFunc(result.Findings, isMistake):
			inFiles = append(inFiles, f)
		default:
			if followUp := f.target.Kind.FollowUp; followUp != nil {
				f.followUp = followUp(result.Outcome)
			}
			others = append(others, f)
		}
	}

	var failures []Failure
	if len(inFiles) > 0 {
		failures = append(failures, r.mistakes(inFiles))
	}
	for _, same := range gather.By(others, failed.need) {
		failures = append(failures, r.failure(same))
	}

	if len(failures) == 0 {
		for _, same := range gather.By(blocked, func(f failed) string { return f.Error }) {
			failures = append(failures, blockage(same))
		}
	}

	return failures
}

// isMistake reports whether a finding is an error that only a change to a file can fix.
func isMistake(f finding.Finding) bool {
	return f.Severity == finding.Error && f.Answer != finding.CouldNotAsk && f.Answer != finding.NotAllowed
}

// need is the same for the failures that one step puts right.
type need struct {
	kind, cause string
	// addon and environment are set for a confirmation, which is given to each alone.
	addon, environment string
}

func (f failed) need() need {
	n := need{kind: f.Kind, cause: f.cause()}
	if f.followUp.Confirm {
		n.addon = f.Addon
		n.environment = f.Environment
	}

	return n
}

// cause returns the start of the target's error, or else its first error in a file.
func (f failed) cause() string {
	if f.Error == "" {
		return f.Findings.Errors()[0].String()
	}

	lines := strings.Split(strings.TrimSpace(f.Error), "\n")

	return strings.Join(lines[:min(len(lines), maxCauseLines)], "\n")
}

// mistakes explains all the targets that have failed by errors in files.
func (r Run) mistakes(all []failed) Failure {
	distinct := map[string]bool{}
	for _, f := range all {
		for _, problem := range f.Findings.Errors() {
			distinct[problem.String()] = true
		}
	}

	failure := Failure{Names: namesOf(all), Cause: all[0].cause(), Next: "Fix that line"}
	if more := len(distinct) - 1; more > 0 {
		failure.Cause += "\nand " + words.Count(more, "more error") + ", listed above"
		failure.Next = "Fix those lines"
	}

	if r.InPipeline {
		failure.Next += ", and push. To try a fix on your machine first, run:"
		failure.Command = r.Command("run", string(all[0].ID))
	} else {
		failure.Next += ", and run this again."
	}

	return failure
}

// failure explains targets that have the same need.
func (r Run) failure(same []failed) Failure {
	first := same[0]
	failure := Failure{Names: namesOf(same), Cause: first.cause(), Next: cmp.Or(first.followUp.Next, TryAgain)}

	if !first.followUp.Confirm {
		return failure
	}

	if r.InPipeline {
		failure.Next += " To go ahead, " + howToConfirm(first.target) + "."
	} else {
		failure.Next += " To go ahead, run:"
		failure.Command = r.Command(slices.Concat([]string{"run"}, failure.Names, []string{"--apply", "--confirm", first.Addon})...)
	}

	return failure
}

// howToConfirm names the job that confirms a target. A job cannot know whether that one is packed.
func howToConfirm(t graph.Target) string {
	if t.Job().ConfirmJob == "" {
		return fmt.Sprintf("run this job again with the variable %s set to %s", rollout.ConfirmVariable, t.Addon)
	}

	own, shared := pipeline.ConfirmJobNames(t)

	return fmt.Sprintf("play the job `%s`. If a large pipeline has `%s` instead, play that with the variable %s set to %s",
		own, shared, pipeline.AddonsVariable, t.Addon)
}

// blockage explains targets that an earlier job, or a newer commit, has kept from running.
func blockage(same []failed) Failure {
	failure := Failure{
		Names:     namesOf(same),
		IsBlocked: true,
		Cause:     same[0].Error,
		Next:      "That target belongs to an earlier job. The end of that job's log says what to do.",
	}
	if commit := same[0].SupersededBy; commit != "" {
		failure.Next = fmt.Sprintf("Follow the pipeline of commit %.8s, which does this work.", commit)
	}

	return failure
}

func namesOf(all []failed) []string {
	names := make([]string, len(all))
	for i, f := range all {
		names[i] = string(f.ID)
	}

	return names
}
