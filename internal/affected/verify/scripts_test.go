package verify_test

// verify compares tasks by their inputs, and so cannot find an input that they lack. This
// file works out by other means what a task's script would meet in its job.

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/pipeline"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

// missedScripts returns the tasks that the plan skips, although their script would meet
// something else on head than on the base.
func missedScripts(
	t require.TestingT, repo *repotest.Repo, repository *snapshot.Repository, change revisions, plan *affected.Plan,
) []graph.ID {
	if len(plan.Tree.Config.Tasks) == 0 {
		return nil
	}

	commits := repo.Commit(withSubmodulesCloned(change.base), withSubmodulesCloned(change.head))
	before := surroundings(t, repository, commits[0])
	after := surroundings(t, repository, commits[1])

	var missed []graph.ID
	for _, task := range tasksOf(plan.Tree) {
		was, onBase := before[task.ID]
		is, onHead := after[task.ID]

		if onBase && onHead && was != is && plan.Find(task.ID) == nil {
			missed = append(missed, task.ID)
		}
	}

	return missed
}

// withSubmodulesCloned replaces each submodule by a file that differs with its commit.
func withSubmodulesCloned(files repotest.Files) repotest.Files {
	cloned := repotest.Files{}
	for name, content := range files {
		if commit, isSubmodule := strings.CutPrefix(content, repotest.SubmoduleAt); isSubmodule {
			cloned[name+"/lint/run"] = commit
		} else {
			cloned[name] = content
		}
	}

	return cloned
}

func tasksOf(tree *load.Tree) []graph.Target {
	return tree.Targets(tree.Folders(), tree.FindersWhere(func(kind *graph.Kind) bool { return kind.Name == kinds.Task })...)
}

// surroundings describes, for each task of a commit, its job and the files that it names.
func surroundings(t require.TestingT, repository *snapshot.Repository, commit string) map[graph.ID]string {
	files, err := repository.Commit(context.Background(), commit)
	require.NoError(t, err)
	tree, err := load.Open(context.Background(), files, "", kinds.All())
	require.NoError(t, err)

	shared := fmt.Sprintf("%#v %s", tree.Global().Files, includedText(files, tree.Config.Pipeline.Include))
	jobs := taskJobs(t, tree)

	found := map[graph.ID]string{}
	for _, task := range tasksOf(tree) {
		found[task.ID] = shared + jobs[task.ID]

		for _, source := range task.Inputs.Sources() {
			if source.Files != nil {
				found[task.ID] += fmt.Sprintf("%#v", source.Files.Files)
			}
		}
	}

	return found
}

// includedText returns the content of the included files, and of the local files that they include.
func includedText(files *snapshot.Snapshot, patterns []string) string {
	var text string

	for _, file := range files.Glob(patterns...).Files {
		data, _ := files.ReadFile(file.Name)
		text += string(data)

		var content struct{ Include []struct{ Local string } }
		if yaml.Unmarshal(data, &content) != nil {
			continue
		}
		for _, nested := range content.Include {
			data, _ := files.ReadFile(nested.Local)
			text += string(data)
		}
	}

	return text
}

// jobSettings is what of a generated job, or of the pipeline's top level, reaches a script.
type jobSettings struct {
	Extends   any
	Tags      any
	Variables map[string]any
}

// taskJobs describes the job that the child pipeline has for each task. There are none if
// the pipeline cannot be generated.
func taskJobs(t require.TestingT, tree *load.Tree) map[graph.ID]string {
	everything := affected.Origin{Purpose: affected.Review, Everything: "it is asked for"}
	plan, err := affected.Make(context.Background(), tree, everything, nil, nil)
	if err != nil {
		return nil
	}
	child, err := pipeline.New(plan, pipeline.Options{})
	if err != nil {
		return nil
	}

	text, err := child.YAML()
	require.NoError(t, err)
	var keys map[string]yaml.Node
	require.NoError(t, yaml.Unmarshal(text, &keys))

	jobs := map[graph.ID]string{}
	for _, task := range tasksOf(tree) {
		var job, defaults jobSettings

		jobNode := keys[child.JobOf(task.ID).Name]
		require.NoError(t, jobNode.Decode(&job))
		defaultsNode := keys["default"]
		require.NoError(t, defaultsNode.Decode(&defaults))
		variablesNode := keys["variables"]
		require.NoError(t, variablesNode.Decode(&defaults.Variables))

		maps.DeleteFunc(defaults.Variables, func(name string, _ any) bool { return strings.HasPrefix(name, "SCOPER_") })
		jobs[task.ID] = fmt.Sprint(defaults, job)
	}

	return jobs
}
