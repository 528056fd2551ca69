package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/pipeline"
)

// The sample is an addon and settings that call for every kind of job.
const (
	sampleDir   = "scoper-doctor"
	sampleAddon = "sample"
	sampleImage = "registry.example.com/sample:1"
)

// child is the YAML of a child pipeline.
type child struct {
	// purpose says which pipeline it is, as in "for a schedule".
	purpose string
	yaml    []byte
}

// children are the pipelines that GitLab is to lint.
type children struct {
	list []child
	// production holds the names of the GitLab environments in which the repository's
	// own jobs change production.
	production []string
	// err says why a child cannot be generated.
	err error
}

// generateChildren generates the sample's child for each purpose, and the default
// branch's child with all the repository's own targets.
func (d *doctor) generateChildren(ctx context.Context) children {
	var generated children

	purposes := []struct {
		purpose affected.Purpose
		words   string
	}{
		{affected.Review, "for a merge request"},
		{affected.Release, "for the default branch"},
		{affected.Schedule, "for a schedule"},
	}
	retired := graph.Retired{Environment: "production", ID: "retired", Addon: "retired"}

	sample := sampleTree(d.tree)
	for _, p := range purposes {
		text, err := d.generate(ctx, sample, p.purpose, retired)
		if err != nil {
			return children{err: err}
		}
		generated.list = append(generated.list, child{purpose: p.words, yaml: text})
	}

	// The configuration's line reports a repository without addons.
	if len(d.tree.Folders()) == 0 {
		return generated
	}

	own, err := d.generate(ctx, d.tree, affected.Release)
	if err != nil {
		generated.err = err
		return generated
	}

	generated.list = append(generated.list, child{purpose: "for all your addons", yaml: own})
	generated.production, generated.err = productionEnvironments(own)

	return generated
}

// generate returns the child pipeline with all targets of a tree, as the plan job writes it.
func (d *doctor) generate(ctx context.Context, tree *load.Tree, purpose affected.Purpose, retired ...graph.Retired) ([]byte, error) {
	origin := affected.Origin{Purpose: purpose, Everything: "scoper doctor"}

	plan, err := affected.Make(ctx, tree, origin, d.Repository.Commit, nil)
	if err != nil {
		return nil, err
	}
	plan.Retired = retired

	generated, err := pipeline.New(plan, d.ci.pipelineOptions())
	if err != nil {
		return nil, err
	}

	return generated.YAML()
}

// sampleTree returns a tree that has the project's `pipeline` settings and tasks, and
// one addon for which there is every kind of job.
func sampleTree(project *load.Tree) *load.Tree {
	shards := []config.Shard{{Name: "first"}, {Name: "second", Wave: 2}}
	publishing := &config.Publishing{URL: "https://ocm.example.com"}

	settings := &config.Config{
		AddonsDir: sampleDir,
		Promote:   &config.Promote{},
		Pipeline:  project.Config.Pipeline,
		Tasks:     slices.Concat(project.Config.Tasks, sampleTasks()),
		Origin:    project.Config.Origin,
	}
	settings.Environments = map[string]config.Environment{
		"stage":      {Shards: shards, OCM: publishing},
		"production": {Shards: shards, OCM: publishing, Manual: true},
	}
	settings.Migrations = []config.Migration{{Addon: sampleAddon, Environment: "production"}}
	// The project's limit is for its own shards and tasks.
	settings.Pipeline.MaxJobs = 0

	dir := path.Join(sampleDir, sampleAddon)
	files := project.Files.WithPlaceholders(
		dir+"/metadata/stage/addon.yaml",
		dir+"/metadata/production/addon.yaml",
		dir+"/main/config.yaml",
		dir+"/main/1.0.0/manifests/sample.clusterserviceversion.yaml",
		dir+"/main/1.0.0/metadata/annotations.yaml",
	)

	return load.NewTree(project.Context(), files, settings, project.Finders)
}

// sampleTasks returns a task with and without an image, for each kind of pipeline.
func sampleTasks() []config.Task {
	var tasks []config.Task

	for _, image := range []string{"", sampleImage} {
		for _, when := range []config.When{config.Both, config.DefaultBranch} {
			tasks = append(tasks, config.Task{
				Name:   fmt.Sprintf("%s-%d", sampleDir, len(tasks)+1),
				Scope:  config.PerEnvironment,
				Script: []string{"true"},
				After:  []string{"deploy"},
				Image:  image,
				When:   when,
			})
		}
	}

	return tasks
}

// productionEnvironments returns, sorted, the environments of a child in which jobs change production.
func productionEnvironments(text []byte) ([]string, error) {
	var top map[string]yaml.Node
	if err := yaml.Unmarshal(text, &top); err != nil {
		return nil, err
	}

	var names []string
	for _, job := range top {
		tier := yamlfile.Get(&job, "environment", "deployment_tier")
		onlyReads := yamlfile.Get(&job, "environment", "action") != nil
		if tier != nil && tier.Value == productionTier && !onlyReads {
			names = append(names, yamlfile.Get(&job, "environment", "name").Value)
		}
	}

	slices.Sort(names)

	return slices.Compact(names), nil
}
