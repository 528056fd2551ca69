package kinds

// A task may name an image of its own. scoper is not installed there, so the job's
// shell runs the script and writes the result.

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"scoper/internal/finding"
	"scoper/internal/format/shell"
	"scoper/internal/graph"
	"scoper/internal/kinds/script"
	"scoper/internal/run/artifact"
)

// writeResultCommand writes a result.json from the shell variables SCOPER_OUT,
// SCOPER_ID (as JSON) and scoper_status.
var writeResultCommand = fmt.Sprintf(
	`printf '{"version": %d, "id": %%s, "kind": "task", "status": "%%s", "commit": "%%s", "jobUrl": "%%s"}\n' `+
		`"$SCOPER_ID" "$scoper_status" "$CI_COMMIT_SHA" "$CI_JOB_URL" > "$SCOPER_OUT/%s"`,
	artifact.ResultVersion, artifact.ResultFile)

// taskJobScript returns the script for targets of one task. It leaves out those in heldDir.
func taskJobScript(targets []graph.Target, heldDir string) graph.Script {
	if len(targets) > 1 {
		return taskLoopScript(targets, heldDir)
	}

	return singleTaskScript(targets[0], heldDir)
}

// leaveIfHeld returns the commands, if any are needed, that run leave when the target
// in a shell variable is held back. Its result is then there already.
func leaveIfHeld(heldDir, variable, leave string) []string {
	if heldDir == "" {
		return nil
	}

	return []string{fmt.Sprintf(`if [ -d %s/"$%s" ]; then echo 'Held back by work under way.'; %s; fi`,
		shell.Quote(heldDir), variable, leave)}
}

// singleTaskScript makes the task's commands those of the job, so that GitLab's log
// shows each. Names reach them in variables.
func singleTaskScript(target graph.Target, heldDir string) graph.Script {
	in := taskOf(target)

	variables := in.variables()
	variables["SCOPER_TARGET"] = string(target.ID)
	variables["SCOPER_ID"] = jsonString(string(target.ID))

	// The task counts as failed until its last command has passed.
	begin := `export SCOPER_OUT="$PWD/` + artifact.Dir + `/$SCOPER_TARGET"; mkdir -p "$SCOPER_OUT"; ` +
		`scoper_status=failed; ` + writeResultCommand
	end := "scoper_status=passed; " + writeResultCommand

	return graph.Script{
		Commands: slices.Concat(leaveIfHeld(heldDir, "SCOPER_TARGET", "exit 0"), []string{begin}, in.Task.Script, []string{end}),
		Literals: variables,
	}
}

// taskLoopScript runs a task for each of its targets, and goes on after a failure.
func taskLoopScript(targets []graph.Target, heldDir string) graph.Script {
	in := taskOf(targets[0])

	var lines []string
	limit := ""
	if timeout := in.Task.Timeout.Or(0); timeout > 0 {
		lines = append(lines, defineLimitCommand(timeout))
		limit = "scoper_limit "
	}

	lines = append(lines,
		`scoper_task() {`,
		`  scoper_target="task/$SCOPER_TASK/$1${2:+/$2}"`,
		`  SCOPER_ID=${3:-"\"$scoper_target\""}`,
		`  export SCOPER_ADDON="$1" SCOPER_ENVIRONMENT="${2:-}" SCOPER_ADDON_DIR=`+shell.Quote(in.addonsDir)+`"/$1" `+
			`SCOPER_OUT="$PWD/`+artifact.Dir+`/$scoper_target"`,
		`  mkdir -p "$SCOPER_OUT"; printf '%s\n' "${4:-$scoper_target}"`,
	)
	lines = append(lines, leaveIfHeld(heldDir, "scoper_target", "return 0")...)
	lines = append(lines,
		`  if `+limit+`"$(command -v bash || echo sh)" -c "$SCOPER_SCRIPT" </dev/null; `+
			`then scoper_status=passed; else scoper_status=failed; scoper_exit=1; fi`,
		`  `+writeResultCommand,
		`}`,
		`scoper_exit=0`,
	)
	for _, target := range targets {
		lines = append(lines, taskLoopCall(target))
	}
	lines = append(lines, `[ "$scoper_exit" = 0 ]`)

	return graph.Script{
		Commands:  []string{strings.Join(lines, "\n")},
		Variables: map[string]string{"SCOPER_TASK": in.Task.Name},
		Literals:  map[string]string{"SCOPER_SCRIPT": shell.Program(in.Task.Script)},
	}
}

// defineLimitCommand defines `scoper_limit COMMAND...`, which ends a command after the
// timeout. That takes a timeout program with -k, as GNU's and recent BusyBox's are.
func defineLimitCommand(timeout time.Duration) string {
	limited := fmt.Sprintf(`timeout -k %.0f %.0f "$@"`, script.GracePeriod.Seconds(), math.Ceil(timeout.Seconds()))

	return strings.Join([]string{
		`if timeout -k 1 60 true 2>/dev/null; then`,
		`  scoper_limit() { ` + limited + ` || { echo "exit status $?; the timeout is ` + timeout.String() + `"; return 1; }; }`,
		`else`,
		`  echo "The image has no timeout -k, so only the job's own timeout applies."`,
		`  scoper_limit() { "$@"; }`,
		`fi`,
	}, "\n")
}

// taskLoopCall returns `scoper_task ADDON [ENV [ID NAME]]`. To save room, it passes the
// id as JSON and its name for the log only where one of them needs an escape.
func taskLoopCall(target graph.Target) string {
	plain := string(target.ID)
	id := jsonString(plain)
	name := finding.Printable(plain)

	words := []string{"scoper_task", target.Addon}

	switch {
	case id != `"`+plain+`"` || name != plain:
		words = append(words, target.Environment, id, name)
	case target.Environment != "":
		words = append(words, target.Environment)
	}

	for i, word := range words {
		words[i] = shell.Quote(word)
	}

	return strings.Join(words, " ")
}

func jsonString(text string) string {
	data, _ := json.Marshal(text) // text always marshals

	return string(data)
}
