package pipeline

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/run"
	"scoper/internal/target"
)

// ownImage returns the image of a task that has one. scoper is not installed
// there, so the job's shell does its part.
func (j *Job) ownImage() string {
	if j.role != tasking {
		return ""
	}
	return j.Targets[0].Inputs.(target.TaskInputs).Task.Image
}

// writeResult needs the shell variables SCOPER_OUT, SCOPER_ID (as JSON) and scoper_status.
var writeResult = fmt.Sprintf(`printf '{"version": %d, "id": %%s, "kind": "task", "status": "%%s", "commit": "%%s", "jobUrl": "%%s"}\n' `+
	`"$SCOPER_ID" "$scoper_status" "$CI_COMMIT_SHA" "$CI_JOB_URL" > "$SCOPER_OUT/%s"`, run.Version, run.ResultFile)

// shellTask fills in a job for a task with its own image. Names reach the script
// in variables.
func (p *Pipeline) shellTask(job *Job, spec *jobSpec) {
	in := job.Targets[0].Inputs.(target.TaskInputs)
	spec.Image, spec.AfterScript = in.Task.Image, &[]string{}
	spec.Variables["SCOPER_APPLY"] = fmt.Sprint(p.plan.Origin.Purpose == affected.Release)
	spec.Variables["SCOPER_OFFLINE"] = fmt.Sprint(p.plan.Offline)
	for _, earlier := range job.prerequisites {
		// To GitLab, a manual job that has failed is one that has succeeded.
		if earlier.Manual {
			statuses := path.Join(base.OutDir, run.JobDir(earlier.number), run.StatusesFile)
			spec.Script = append(spec.Script, fmt.Sprintf(`if ! test -f %s || grep -qE '"status": "(failed|blocked)"' %[1]s; then echo %s; exit 1; fi`,
				statuses, quote(earlier.Name+" did not pass")))
		}
	}
	if job.packed() {
		p.shellLoop(job, in, spec)
		return
	}
	for _, assignment := range append(in.Variables(), "SCOPER_TARGET="+string(job.Targets[0].ID), "SCOPER_ID="+jsonString(string(job.Targets[0].ID))) {
		name, value, _ := strings.Cut(assignment, "=")
		spec.Variables[name] = literal{Value: value}
	}
	// The task counts as failed until its last command has passed.
	spec.Script = slices.Concat(spec.Script,
		[]string{`export SCOPER_OUT="$PWD/` + base.OutDir + `/$SCOPER_TARGET"; mkdir -p "$SCOPER_OUT"; scoper_status=failed; ` + writeResult},
		in.Task.Script, []string{"scoper_status=passed; " + writeResult})
}

// shellLoop runs a packed task for each of its addons, and goes on after a failure.
func (p *Pipeline) shellLoop(job *Job, in target.TaskInputs, spec *jobSpec) {
	spec.Variables["SCOPER_TASK"] = in.Task.Name
	spec.Variables["SCOPER_SCRIPT"] = literal{Value: in.Script()}
	lines := []string{
		`scoper_task() {`,
		`  scoper_target="task/$SCOPER_TASK/$1${2:+/$2}"`,
		`  SCOPER_ID=${3:-"\"$scoper_target\""}`,
		`  export SCOPER_ADDON="$1" SCOPER_ENVIRONMENT="${2:-}" SCOPER_ADDON_DIR=` + quote(p.plan.Tree.Config.AddonsDir) + `"/$1" SCOPER_OUT="$PWD/` + base.OutDir + `/$scoper_target"`,
		`  mkdir -p "$SCOPER_OUT"; printf '%s\n' "$scoper_target"`,
		`  if "$(command -v bash || echo sh)" -c "$SCOPER_SCRIPT" </dev/null; then scoper_status=passed; else scoper_status=failed; scoper_exit=1; fi`,
		`  ` + writeResult,
		`}`,
		`scoper_exit=0`,
	}
	for _, t := range job.Targets {
		call := "scoper_task " + quote(t.Addon)
		if id := jsonString(string(t.ID)); id != `"`+string(t.ID)+`"` {
			call += " " + quote(t.Environment) + " " + quote(id)
		} else if t.Environment != "" {
			call += " " + quote(t.Environment)
		}
		lines = append(lines, call)
	}
	spec.Script = append(spec.Script, strings.Join(append(lines, `[ "$scoper_exit" = 0 ]`), "\n"))
}

func jsonString(text string) string {
	data, _ := json.Marshal(text) // text always marshals
	return string(data)
}
