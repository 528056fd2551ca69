package kinds

// This file gives a deploy what it needs of the repository and the run. A removal and
// the reconciler need the same.

import (
	"context"
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/bundles"
	"scoper/internal/client/gitlab"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/deploy"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// DeploySettings returns the settings of the deploys of a tree, in the environment of that name.
func DeploySettings(
	tree *load.Tree, run graph.Options, name string, environment config.Environment,
) (deploy.Settings, error) {
	settings := deploy.Settings{
		Repository:  DeployRepository(tree, run, name),
		Health:      environment.Health,
		UpgradeTime: environment.Timeouts.ForDeploy(),
	}
	if environment.Health == nil {
		return settings, nil
	}

	client, err := metrics.New(*environment.Metrics, run.Getenv)
	settings.Metrics = client

	return settings, err
}

// DeployRepository returns what a deploy or a removal may ask about a tree.
func DeployRepository(tree *load.Tree, run graph.Options, environment string) deploy.Repository {
	rendersByID := func() (map[string][]unstructured.Unstructured, error) {
		byID := map[string][]unstructured.Unstructured{}
		for _, rendered := range Renders(tree, environment) {
			if rendered.Err != nil {
				return nil, fmt.Errorf("%s does not render in %s", rendered.Folder, environment)
			}
			byID[rendered.ID] = append(byID[rendered.ID], rendered.Objects...)
		}

		return byID, nil
	}

	changes := func(ctx context.Context, id, from, to string) ([]string, error) {
		in, err := findRender(tree, environment, id)
		if err != nil {
			return nil, err
		}

		return run.Changes(ctx, in.foldersWithin(tree.Addons.Path(in.addon.Folder)), from, to)
	}

	return deploy.Repository{
		IsAncestor: run.IsAncestor,
		Renders:    rendersByID,
		Changes:    changes,
		Comment:    commenter(run.Getenv),
	}
}

// commenter returns nil unless the environment gives a project and a token that may comment.
func commenter(getenv func(string) string) func(ctx context.Context, commit, key, body string) error {
	job := gitlab.ReadJob(getenv)

	client, err := gitlab.ConnectWith(getenv, gitlab.TokenVariable, job.Project.ID)
	if err != nil {
		return nil
	}

	return func(ctx context.Context, commit, key, body string) error {
		return client.CommentOnCommit(ctx, commit, job.DefaultBranch, key, body)
	}
}

// ReleaseOf returns what a tree wants for the addon with that id.
func ReleaseOf(tree *load.Tree, environment, id string) (deploy.Release, error) {
	in, err := findRender(tree, environment, id)
	if err != nil {
		return deploy.Release{}, err
	}

	objects, err := in.Objects()
	if err != nil {
		return deploy.Release{}, err
	}

	return deploy.Release{Render: objects, Version: in.version()}, tree.Err()
}

func findRender(tree *load.Tree, environment, id string) (RenderInputs, error) {
	for _, a := range tree.Narrow(tree.Folders()).AddonsIn(environment) {
		if a.ID() == id {
			return LoadRender(tree, a), nil
		}
	}

	return RenderInputs{}, fmt.Errorf("no addon has the id %s in %s", id, environment)
}

// foldersWithin returns those of the addon's folder that the render reads. The others
// belong to other environments.
func (in RenderInputs) foldersWithin(addonFolder string) []string {
	var folders []string
	for _, source := range in.Sources() {
		folder := path.Dir(source.Origin.Path)
		if source.Files != nil {
			folder = source.Files.Path
		}

		if snapshot.Within(folder, addonFolder) {
			folders = append(folders, folder)
		}
	}

	return folders
}

// version returns that of the imageset or of the current CSV, or "" if there is neither.
func (in RenderInputs) version() string {
	if imageset := in.addon.Release; imageset != nil {
		version, _ := imageset.Version()

		return version.String()
	}

	if in.flat != nil {
		isDefault := func(channel bundles.Channel) bool { return channel.Name == in.Spec.DefaultChannel }
		if i := slices.IndexFunc(in.flat.Channels, isDefault); i >= 0 {
			return bundles.VersionInName(in.flat.Channels[i].CurrentCSV)
		}
	}

	return ""
}

// versionOrigin returns the file that says the version.
func (in RenderInputs) versionOrigin() yamlfile.Origin {
	if imageset := in.addon.Release; imageset != nil {
		return imageset.Origin
	}

	return in.addon.Origin
}
