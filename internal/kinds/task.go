package kinds

import (
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// Task runs a user's own script: task/NAME, task/NAME/ADDON or task/NAME/ADDON/ENV.
const Task = "task"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:             Task,
			Position:         60,
			NamesBeforeAddon: 1,
			// The script is told whether it may apply and whether it is offline.
			ChangesWorld: graph.Always,
			HasOwnGuard:  isForAnyBranch,
			RunsOffline:  true,
			Job:          taskJob,
			Fields:       graph.IgnoresFields,
			Assess:       assessTasks,
			Column:       graph.Column{Title: "Tasks"},
			FollowUp:     taskFollowUp,
		},
		OfFolder:     taskTargets,
		OfRepository: repositoryTaskTargets,
		OfRemoved:    removalTaskTargets,
		Count:        countTasks,
		Readers:      taskReaders,
	})
}

// isForAnyBranch reports whether a task runs outside the default branch too. Such a
// task is taken for a test, which an older pipeline can repeat without harm.
func isForAnyBranch(t graph.Target) bool { return taskOf(t).Task.When != config.DefaultBranch }

func taskJob(t graph.Target) graph.Job {
	task := taskOf(t).Task

	job := graph.Job{
		Variant:            task.Name,
		Position:           30,
		PerTarget:          true,
		AcrossEnvironments: true,
		Image:              task.Image,
		Script:             taskJobScript,
	}

	if task.Image != "" && (len(task.Data) > 0 || task.Event == config.OnRemoval) {
		job.Prepare = prepareTask
	}

	switch task.When {
	case config.Both:
		job.Pipelines = graph.EveryPipeline
	case config.DefaultBranch:
		job.Pipelines = graph.DefaultBranchOnly
		job.Deployment = true
	default:
		job.Pipelines = graph.AllButDefaultBranch
	}

	return job
}

func taskFollowUp(graph.Outcome) graph.FollowUp {
	return graph.FollowUp{Next: "Read the script's output above, on the lines that start with the target's id. " +
		"Fix what it reports, and run this again."}
}

func taskOf(t graph.Target) taskInputs { return t.Inputs.(taskInputs) }

// taskPlace is what one run of a task is about. Both parts are "" for the repository.
type taskPlace struct {
	addon       string
	environment string
}

// placesOf lists where a task runs for one addon's folder.
func placesOf(t *load.Tree, task config.Task, folder string) []taskPlace {
	switch {
	case task.Scope == config.PerRepository, task.Event == config.OnRemoval:
		return nil
	case task.Scope == config.PerAddon && t.HasFolder(folder):
		return []taskPlace{{addon: folder}}
	}

	var places []taskPlace
	for _, environment := range t.Addons.Environments(folder) {
		places = append(places, taskPlace{addon: folder, environment: environment})
	}

	return places
}

func countTasks(t *load.Tree, folder string) int {
	count := 0
	for _, task := range t.Config.Tasks {
		count += len(placesOf(t, task, folder))
	}

	return count
}

func taskTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target
	for i, task := range t.Config.Tasks {
		for _, place := range placesOf(t, task, folder) {
			targets = append(targets, taskTarget(t, i, place))
		}
	}

	return targets
}

func repositoryTaskTargets(t *load.Tree) []graph.Target {
	var targets []graph.Target
	for i, task := range t.Config.Tasks {
		if task.Scope == config.PerRepository {
			targets = append(targets, taskTarget(t, i, taskPlace{}))
		}
	}

	return targets
}

// taskTarget returns the target of the task at an index of the configuration.
func taskTarget(t *load.Tree, index int, place taskPlace) graph.Target {
	task := t.Config.Tasks[index]

	in := taskInputs{
		Task:        task,
		Addon:       place.addon,
		Environment: place.environment,
		Files:       taskFiles(t, task, place),
		Addons:      loadAddonInputs(t, task, place),
		Settings:    loadTaskSettings(t),
		addonsDir:   t.Config.AddonsDir,
		config:      t.Config.Origin,
		field:       yamlfile.Item("tasks", index),
	}

	names := []string{task.Name}
	if place.addon != "" {
		names = append(names, place.addon)
		in.AddonDir = t.Addons.Path(place.addon)
	}
	if place.environment != "" {
		names = append(names, place.environment)
	}

	return graph.Target{
		ID:          graph.NewID(Task, names...),
		Addon:       place.addon,
		Environment: place.environment,
		Follows:     task.After,
		Timeouts:    graph.Timeouts{Work: task.Timeout.Or(0)},
		Inputs:      in,

		ReadsAffected: task.Gets(config.AffectedData),
	}
}

// taskFiles returns the files of each pattern in a task's inputs. Without patterns,
// a task reads the addon's folder, or else every file.
func taskFiles(t *load.Tree, task config.Task, place taskPlace) []snapshot.Folder {
	type globKey struct{ pattern string }

	if len(task.Inputs) == 0 {
		dir := "."
		if place.addon != "" {
			dir = t.Addons.Path(place.addon)
		}

		return []snapshot.Folder{t.Files.Folder(dir, nil)}
	}

	placeholders := strings.NewReplacer(
		config.AddonPlaceholder, escapeGlob(place.addon),
		config.EnvironmentPlaceholder, escapeGlob(place.environment),
	)

	folders := make([]snapshot.Folder, len(task.Inputs))
	for i, pattern := range task.Inputs {
		pattern = placeholders.Replace(pattern)
		folders[i] = load.Cached(t, globKey{pattern}, func() snapshot.Folder { return t.Files.Glob(pattern) })
	}

	return folders
}

// escapeGlob returns the pattern that matches exactly this name.
func escapeGlob(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		if strings.IndexByte(`*?[]{}\`, b) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}

	return out.String()
}

// taskReaders returns the folders whose tasks get other files than before. It
// compares listings, which takes no parsing. A task's data is of its own folder.
func taskReaders(base, head *load.Tree, _ []string) []string {
	if len(head.Config.Tasks) == 0 {
		return nil
	}

	if loadTaskSettings(base).Included != loadTaskSettings(head).Included {
		return head.Folders()
	}

	return load.InParallel(head.Folders(), func(folder string) []string {
		if slices.EqualFunc(filesOfTasks(base, folder), filesOfTasks(head, folder), sameFiles) {
			return nil
		}

		return []string{folder}
	})
}

// filesOfTasks returns all that the tasks of one folder read.
func filesOfTasks(t *load.Tree, folder string) []snapshot.Folder {
	var files []snapshot.Folder
	for _, task := range t.Config.Tasks {
		for _, place := range placesOf(t, task, folder) {
			files = append(files, taskFiles(t, task, place)...)
		}
	}

	return files
}

func sameFiles(a, b snapshot.Folder) bool { return slices.Equal(a.Files, b.Files) }
