package gitlab

import (
	"context"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// EveryEnvironment is the Scope of a variable that all jobs get.
const EveryEnvironment = "*"

// Variable is a CI/CD variable. Its value can be searched, but not read.
type Variable struct {
	Name      string
	Scope     string
	Protected bool
	Masked    bool
	IsFile    bool
	// Hidden says that GitLab shows the value to nobody.
	Hidden bool

	// value is a function so that printing a Variable cannot show it.
	value func() string
}

// Contains reports whether the value holds a text. That of a Hidden variable holds none.
func (v Variable) Contains(text string) bool { return strings.Contains(v.value(), text) }

// Variables returns the project's own variables. It takes a Maintainer.
func (c *Client) Variables(ctx context.Context) ([]Variable, error) {
	query := &api.ListProjectVariablesOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.ProjectVariable, *api.Response, error) {
		return c.api.ProjectVariables.ListVariables(c.project, query, options...)
	}

	found, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the variables")
	}

	var variables []Variable
	for _, variable := range found {
		variables = append(variables, toVariable(*variable))
	}

	return variables, nil
}

// GroupVariables returns a group's own variables. It takes an Owner of the group.
func (c *Client) GroupVariables(ctx context.Context, group string) ([]Variable, error) {
	query := &api.ListGroupVariablesOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.GroupVariable, *api.Response, error) {
		return c.api.GroupVariables.ListVariables(group, query, options...)
	}

	found, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the variables of %s", group)
	}

	var variables []Variable
	for _, variable := range found {
		variables = append(variables, toVariable(api.ProjectVariable(*variable)))
	}

	return variables, nil
}

func toVariable(found api.ProjectVariable) Variable {
	return Variable{
		Name:      found.Key,
		Scope:     found.EnvironmentScope,
		Protected: found.Protected,
		Masked:    found.Masked,
		IsFile:    found.VariableType == api.FileVariableType,
		Hidden:    found.Hidden,
		value:     func() string { return found.Value },
	}
}
