package gitlab

import (
	"cmp"
	"context"
	"errors"
	"path"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// NoOne is the value of Settings.VariablesRole that refuses variables to everybody.
const NoOne = "no_one_allowed"

// Settings are those of a project that bear on its pipelines.
type Settings struct {
	Path          string
	DefaultBranch string
	// Groups holds the paths of the groups above the project, the nearest first.
	Groups []string

	PipelinesAreOff bool
	// PipelineFile is ci_config_path, or "" for the usual file.
	PipelineFile string
	// PipelinesMustSucceed is nil if the token may not see it.
	PipelinesMustSucceed *bool
	// VariablesRole is the lowest role that may start a pipeline or a job with variables:
	// developer, maintainer, owner or NoOne. It is "" if the token may not see it.
	VariablesRole string
	// IsPremium says that the project has the features of the Premium plan.
	IsPremium bool
}

// projectAnswer is GitLab's description of a project. What a role may not see, or
// a plan does not have, is left out of it.
type projectAnswer struct {
	Path                 string               `json:"path_with_namespace"`
	DefaultBranch        string               `json:"default_branch"`
	Namespace            api.ProjectNamespace `json:"namespace"`
	BuildsAccess         string               `json:"builds_access_level"`
	PipelineFile         string               `json:"ci_config_path"`
	PipelinesMustSucceed *bool                `json:"only_allow_merge_if_pipeline_succeeds"`
	RestrictsVariables   *bool                `json:"restrict_user_defined_variables"`
	VariablesRole        string               `json:"ci_pipeline_variables_minimum_override_role"`
	MergedResults        *bool                `json:"merge_pipelines_enabled"`
}

// Settings returns the project's settings, as far as the token may see them.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	var project projectAnswer

	err := c.getJSON(ctx, "projects/"+api.PathEscape(c.project), &project)
	if err == nil && project.Path == "" {
		err = errors.New("the answer names no project")
	}
	if err != nil {
		return Settings{}, c.wrapError(err, "reading the settings")
	}

	return Settings{
		Path:                 project.Path,
		DefaultBranch:        project.DefaultBranch,
		Groups:               project.groups(),
		PipelinesAreOff:      project.BuildsAccess == string(api.DisabledAccessControl),
		PipelineFile:         project.PipelineFile,
		PipelinesMustSucceed: project.PipelinesMustSucceed,
		VariablesRole:        project.variablesRole(),
		// No field names the plan, but this one is there only from Premium up.
		IsPremium: project.MergedResults != nil,
	}, nil
}

func (p projectAnswer) groups() []string {
	if p.Namespace.Kind != "group" {
		return nil
	}

	var groups []string
	for group := p.Namespace.FullPath; path.Dir(group) != group; group = path.Dir(group) {
		groups = append(groups, group)
	}

	return groups
}

// variablesRole joins two settings. The older one is a switch, which alone means
// Maintainer. The newer one names a role, and counts only while the switch is on.
func (p projectAnswer) variablesRole() string {
	switch {
	case p.RestrictsVariables == nil:
		return p.VariablesRole
	case *p.RestrictsVariables:
		return cmp.Or(p.VariablesRole, "maintainer")
	default:
		return "developer"
	}
}

// IsProtected reports whether any rule protects a branch. A Reporter may ask this,
// though not for the rules themselves.
func (c *Client) IsProtected(ctx context.Context, branch string) (bool, error) {
	found, _, err := complete(c.api.Branches.GetBranch(c.project, branch, api.WithContext(ctx)))
	if err != nil {
		return false, c.wrapError(err, "reading branch %s", branch)
	}

	return found.Protected, nil
}

// ProtectedEnvironments returns the names of the project's protected environments.
// It takes a Maintainer.
func (c *Client) ProtectedEnvironments(ctx context.Context) ([]string, error) {
	query := &api.ListProtectedEnvironmentsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.ProtectedEnvironment, *api.Response, error) {
		return c.api.ProtectedEnvironments.ListProtectedEnvironments(c.project, query, options...)
	}

	environments, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the protected environments")
	}

	var names []string
	for _, environment := range environments {
		names = append(names, environment.Name)
	}

	return names, nil
}

// ProtectedTiers returns the deployment tiers that a group protects in all its
// projects. It takes an Owner of the group.
func (c *Client) ProtectedTiers(ctx context.Context, group string) ([]string, error) {
	query := &api.ListGroupProtectedEnvironmentsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.GroupProtectedEnvironment, *api.Response, error) {
		return c.api.GroupProtectedEnvironments.ListGroupProtectedEnvironments(group, query, options...)
	}

	environments, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the protected environments of %s", group)
	}

	var tiers []string
	for _, environment := range environments {
		tiers = append(tiers, environment.Name)
	}

	return tiers, nil
}
