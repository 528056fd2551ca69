package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

func init() {
	register(&Kind{Name: Task, Count: (*Tree).countTasks, Readers: taskReaders, OfFolder: (*Tree).tasks, OfRepository: func(t *Tree) []Target { return t.tasks("") }})
}

// TaskInputs is a task's definition and the files that it names.
type TaskInputs struct {
	Task        config.Task       `json:"task"`
	Addon       string            `json:"addon,omitempty"`
	Environment string            `json:"environment,omitempty"`
	AddonDir    string            `json:"addonDir,omitempty"`
	Files       []snapshot.Folder `json:"files"`

	config yamlfile.Origin
	field  string
}

// tasks returns the tasks of a folder or, for "", of the repository.
func (t *Tree) tasks(folder string) []Target {
	var targets []Target
	for i, task := range t.Config.Tasks {
		for _, names := range t.instances(task, folder) {
			in := TaskInputs{Task: task, Addon: folder, config: t.Config.Origin, field: yamlfile.Item("tasks", i)}
			if folder != "" {
				in.AddonDir = t.Addons.Path(folder)
			}
			if len(names) == 2 {
				in.Environment = names[1]
			}
			in.Files = t.taskFiles(in)
			targets = append(targets, Target{ID: NewID(Task+"/"+task.Name, names...), Addon: folder, Environment: in.Environment, Inputs: in})
		}
	}
	return targets
}

func (t *Tree) countTasks(folder string) (count int) {
	for _, task := range t.Config.Tasks {
		count += len(t.instances(task, folder))
	}
	return count
}

// instances lists what follows the task's name in each of its ids.
func (t *Tree) instances(task config.Task, folder string) [][]string {
	if (folder == "") != (task.Scope == config.PerRepository) {
		return nil
	}
	_, exists := slices.BinarySearch(t.Folders(), folder)
	switch {
	case task.Scope == config.PerRepository:
		return [][]string{nil}
	case task.Scope == config.PerAddon && exists:
		return [][]string{{folder}}
	}
	var instances [][]string
	for _, environment := range t.Addons.Environments(folder) {
		instances = append(instances, []string{folder, environment})
	}
	return instances
}

func (t *Tree) taskFiles(in TaskInputs) []snapshot.Folder {
	if len(in.Task.Inputs) == 0 {
		return []snapshot.Folder{t.Files.Folder(cmp.Or(in.AddonDir, "."), nil)}
	}
	names := strings.NewReplacer(config.AddonPlaceholder, literal(in.Addon), config.EnvironmentPlaceholder, literal(in.Environment))
	folders := make([]snapshot.Folder, len(in.Task.Inputs))
	for i, pattern := range in.Task.Inputs {
		pattern = names.Replace(pattern)
		folders[i], _ = t.cache.globs.Get(pattern, func() (snapshot.Folder, error) { return t.Files.Glob(pattern), nil })
	}
	return folders
}

// literal escapes a name for a pattern.
func literal(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		if strings.IndexByte(`*?[]{}\`, b) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}
	return out.String()
}

// taskReaders compares listings, which takes no parsing.
func taskReaders(base, head *Tree, _ []string) []string {
	if len(head.Config.Tasks) == 0 {
		return nil
	}
	return flatMap(head.Folders(), func(folder string) []string {
		if slices.EqualFunc(base.tasks(folder), head.tasks(folder), func(a, b Target) bool {
			return slices.EqualFunc(a.Inputs.(TaskInputs).Files, b.Inputs.(TaskInputs).Files, func(a, b snapshot.Folder) bool {
				return slices.Equal(a.Files, b.Files)
			})
		}) {
			return nil
		}
		return []string{folder}
	})
}

// Follows reports whether a task's `after` names another target: one of a kind
// or task that it lists, for the same addon and environment where both have one.
func (in TaskInputs) Follows(other Target) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return agree(in.Addon, other.Addon) && agree(in.Environment, other.Environment) &&
		slices.ContainsFunc(in.Task.After, func(name string) bool { return snapshot.Within(string(other.ID), name) })
}

// Variables are what a script is told, as NAME=value.
func (in TaskInputs) Variables() []string {
	return []string{"SCOPER_TASK=" + in.Task.Name, "SCOPER_ADDON=" + in.Addon, "SCOPER_ADDON_DIR=" + in.AddonDir, "SCOPER_ENVIRONMENT=" + in.Environment}
}

// Script is the task's commands as one shell program, which stops at the first that fails.
func (in TaskInputs) Script() string {
	var script strings.Builder
	script.WriteString("set -e\nif (set -o pipefail) 2>/dev/null; then set -o pipefail; fi\n")
	for _, command := range in.Task.Script {
		// set -e alone goes on after `a && b` has failed.
		script.WriteString(command + "\nscoper_status=$?; [ $scoper_status = 0 ] || exit $scoper_status\n")
	}
	return script.String()
}

// Sources implements Inputs.
func (in TaskInputs) Sources() []Source {
	definition := FromValue(in.config, in.field, in.Task)
	definition.Role = "task"
	sources := []Source{definition}
	for i, folder := range in.Files {
		source := FromFolder(folder)
		source.Role = fmt.Sprint(i)
		sources = append(sources, source)
	}
	return sources
}

// Perform implements Inputs. The script's output is progress, and is not kept:
// only the CI job's log masks the secrets that it may print.
func (in TaskInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	switch {
	case in.Task.When == config.DefaultBranch && !w.Apply:
		return Outcome{NotDone: "the task is for the default branch, and runs only with --apply"}, nil
	case w.Checkout == "":
		return Outcome{NotDone: "a task runs in the checkout, which does not hold head; check head out"}, nil
	}
	shell := "bash"
	if _, err := exec.LookPath(shell); err != nil {
		shell = "sh"
	}
	log := &lineWriter{logf: w.Logf}
	defer log.flush()
	script := exec.CommandContext(ctx, shell, "-c", in.Script())
	script.Dir, script.Stdout, script.Stderr = w.Checkout, log, log
	script.Env = slices.Concat(os.Environ(), in.Variables(),
		[]string{"SCOPER_OUT=" + w.Dir, fmt.Sprint("SCOPER_APPLY=", w.Apply), fmt.Sprint("SCOPER_OFFLINE=", w.Offline)})
	// An interruption ends what the script has started, too.
	script.SysProcAttr, script.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 5*time.Second
	script.Cancel = func() error { return syscall.Kill(-script.Process.Pid, syscall.SIGTERM) }
	if err := script.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return Outcome{}, fmt.Errorf("the script failed: %w", err)
	}
	return Outcome{}, nil
}

// lineWriter logs whole lines, so that tasks which run side by side stay readable.
type lineWriter struct {
	logf    func(string, ...any)
	partial []byte
}

func (l *lineWriter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if l.partial = append(l.partial, line...); bytes.HasSuffix(line, []byte("\n")) {
			l.flush()
		}
	}
	return len(text), nil
}

func (l *lineWriter) flush() {
	if len(l.partial) > 0 {
		l.logf("%s", bytes.TrimRight(l.partial, "\r\n"))
	}
	l.partial = l.partial[:0]
}
