package kinds

// A task may name an image of its own. scoper is not installed there, so the job's
// shell runs the script and writes the result.

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/shell"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/kinds/script"
	"scoper/internal/run/artifact"
)

// writeResultCommand writes a result.json from the shell variables SCOPER_OUT, SCOPER_ID
// (as JSON), scoper_status and scoper_why, which is "" or more members of the object.
var writeResultCommand = fmt.Sprintf(
	`printf '{"version": %d, "id": %%s, "kind": "task", "status": "%%s"%%s, "commit": "%%s", "jobUrl": "%%s"}\n' `+
		`"$SCOPER_ID" "$scoper_status" "$scoper_why" "$CI_COMMIT_SHA" "$CI_JOB_URL" > "$SCOPER_OUT/%s"`,
	artifact.ResultVersion, artifact.ResultFile)

// beginCommand readies SCOPER_OUT. The task counts as failed until passCommand has run.
const beginCommand = `mkdir -p "$SCOPER_OUT"; export ` + skipVariable + `="$SCOPER_OUT/` + skipFile + `"; ` +
	`[ ! -e "$` + skipVariable + `" ] || rm "$` + skipVariable + `"; scoper_status=failed; scoper_why=`

// passCommand sets the variables of a task whose script has passed. In an image without
// sed, the reason for a skip is lost.
const passCommand = `scoper_status=passed; if [ -e "$` + skipVariable + `" ]; then scoper_status=skipped; ` +
	`scoper_why=$(sed -n '1{s/[\\"]/\\&/g;s/[[:cntrl:]]/ /g;s/^ *//;s/ *$//;p;}' "$` + skipVariable + `" || true); ` +
	`scoper_why=", \"notDone\": \"${scoper_why:-` + unexplainedSkip + `}\""; fi`

// errorFile takes the place of a task's prepared files, and says why it must not run.
const errorFile = "error.txt"

// prepareTask fails no job, since the others of a packed one are to go on.
func prepareTask(t graph.Target, affected []string) map[string][]byte {
	files, err := taskOf(t).givenFiles(affected)
	if err != nil {
		return map[string][]byte{errorFile: []byte(finding.Printable(err.Error()) + "\n")}
	}

	return files
}

// takePrepared returns a command that sets the variables of the files in a folder, for the
// target in a shell variable. The command fails unless scoper has let the task run.
func takePrepared(task config.Task, preparedDir, variable string) string {
	command := fmt.Sprintf(`scoper_given="$PWD"/%s/"$%s"; `, shell.Quote(preparedDir), variable)

	files := fileVariables(task)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		command += fmt.Sprintf(`export %s="$scoper_given/%s"; `, name, files[name])
	}

	return command + fmt.Sprintf(`if [ ! -f "$scoper_given/%s" ]; then cat "$scoper_given/%s"; false; fi`, dataFile, errorFile)
}

// taskJobScript returns the script for targets of one task.
func taskJobScript(targets []graph.Target, dirs graph.ScriptDirs) graph.Script {
	// A script that skips its work mostly exits there, and must not end the job's own shell.
	maySkip := strings.Contains(shell.Program(taskOf(targets[0]).Task.Script), skipVariable)

	if len(targets) > 1 || maySkip {
		return taskLoopScript(targets, dirs)
	}

	return singleTaskScript(targets[0], dirs)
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
func singleTaskScript(target graph.Target, dirs graph.ScriptDirs) graph.Script {
	in := taskOf(target)

	variables := in.variables()
	variables["SCOPER_TARGET"] = string(target.ID)
	variables["SCOPER_ID"] = jsonString(string(target.ID))

	commands := leaveIfHeld(dirs.Held, "SCOPER_TARGET", "exit 0")
	commands = append(commands,
		`export SCOPER_OUT="$PWD/`+artifact.Dir+`/$SCOPER_TARGET"; `+beginCommand+"; "+writeResultCommand)
	if dirs.Prepared != "" {
		commands = append(commands, takePrepared(in.Task, dirs.Prepared, "SCOPER_TARGET"))
	}
	commands = append(commands, in.Task.Script...)
	commands = append(commands, passCommand+"; "+writeResultCommand)

	return graph.Script{Commands: commands, Literals: variables}
}

// taskLoopScript runs a task for each of its targets, and goes on after a failure.
func taskLoopScript(targets []graph.Target, dirs graph.ScriptDirs) graph.Script {
	in := taskOf(targets[0])

	var lines []string
	run := `"$(command -v bash || echo sh)" -c "$SCOPER_SCRIPT" </dev/null`

	if timeout := in.Task.Timeout.Or(0); timeout > 0 {
		lines = append(lines, defineLimitCommand(timeout))
		run = "scoper_limit " + run
	}
	if dirs.Prepared != "" {
		run = "{ " + takePrepared(in.Task, dirs.Prepared, "scoper_target") + "; } && " + run
	}

	lines = append(lines,
		`scoper_task() {`,
		`  scoper_target=${5:-"task/$SCOPER_TASK${1:+/$1}${2:+/$2}"}`,
		`  SCOPER_ID=${3:-"\"$scoper_target\""}`,
		`  export SCOPER_ADDON="$1" SCOPER_ENVIRONMENT="${2:-}" SCOPER_OUT="$PWD/`+artifact.Dir+`/$scoper_target"`,
		`  export SCOPER_ADDON_DIR=; [ -z "$1" ] || SCOPER_ADDON_DIR=`+shell.Quote(in.addonsDir)+`"/$1"`,
	)
	if in.Task.Event == config.OnRemoval {
		lines = append(lines, `  export SCOPER_ADDON_ID="$6"`)
	}
	lines = append(lines, `  `+beginCommand, `  printf '%s\n' "${4:-$scoper_target}"`)
	lines = append(lines, leaveIfHeld(dirs.Held, "scoper_target", "return 0")...)
	lines = append(lines,
		`  if `+run+`; then `+passCommand+`; else scoper_failed="$scoper_failed ${4:-$scoper_target}"; fi`,
		`  `+writeResultCommand,
		`}`,
		`scoper_failed=`,
	)
	for _, target := range targets {
		lines = append(lines, taskLoopCall(target))
	}
	lines = append(lines, `[ -z "$scoper_failed" ] || printf '\nFailed: %s\nNext:   %s\n' "$scoper_failed" `+
		`" Read the output of each above, under its id. Fix what it reports, and run this job again."`,
		`[ -z "$scoper_failed" ]`)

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
		`  scoper_limit() { ` + limited + ` || { echo "exit status $?; the timeout is ` + words.Duration(timeout) + `"; return 1; }; }`,
		`else`,
		`  echo "The image has no timeout -k, so only the job's own timeout applies."`,
		`  scoper_limit() { "$@"; }`,
		`fi`,
	}, "\n")
}

// taskLoopCall returns `scoper_task ADDON [ENV [ID NAME [TARGET ADDON_ID]]]`. To save room, it
// passes the id as JSON and its name for the log only where one of them needs an escape. The
// last two are for a removed addon.
func taskLoopCall(target graph.Target) string {
	plain := string(target.ID)
	id := jsonString(plain)
	name := finding.Printable(plain)

	words := []string{"scoper_task", target.Addon}

	switch {
	case target.AboutRemoved:
		words = append(words, target.Environment, id, name, plain, taskOf(target).RemovedID)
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
