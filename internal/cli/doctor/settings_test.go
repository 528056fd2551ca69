package doctor_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/internal/output/checklist"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/ocitest"
)

func TestProjectSettings(t *testing.T) {
	p := newProject(t)
	p.gitlab.Configure(func(s *gitlabtest.Settings) {
		s.PipelinesMustSucceed = false
		s.ProtectedBranches = nil
		s.VariablesRole = "no_one_allowed"
	})

	r := p.doctor()
	r.has("merge check", failed, "Pipelines must succeed")
	r.has("default branch", failed, "main is not protected")
	r.has("pipeline variables", passed, "without shards")

	p.write(".scoper.yaml", withShards)
	p.doctor().has("pipeline variables", failed, "Minimum role to use pipeline variables")

	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.VariablesRole = "maintainer" })
	p.doctor().has("pipeline variables", passed, "maintainer")
}

func TestWhatProtectsProduction(t *testing.T) {
	p := newProject(t)
	p.write(".scoper.yaml", withShards)
	protect := func(names ...string) {
		p.gitlab.Configure(func(s *gitlabtest.Settings) {
			s.Premium = true
			s.ProtectedEnvironments = names
		})
	}

	p.doctor().has("production", passed, "need Premium", "whoever may merge")

	protect("production/*")
	p.doctor().has("production", failed, "production/* protects nothing")

	// The confirm jobs have environments of their own.
	deploys := []string{"production/hive-a/addon-00000", "production/hive-a/addon-00001"}
	protect(deploys...)
	p.doctor().has("production", failed, "2 of its 4", "production/all/addon-00001")

	p.setRole(api.MaintainerPermissions)
	p.doctor().has("production", unchecked, "only an Owner")

	protect(append(deploys, "production/all/addon-00000", "production/all/addon-00001")...)
	p.doctor().has("production", passed, "by name")

	p.setRole(api.DeveloperPermissions)
	p.doctor().has("production", unchecked, "Maintainer")

	p.setRole(api.OwnerPermissions)
	protect()
	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.ProtectedTiers = []string{"staging", "production"} })
	p.doctor().has("production", passed, "the group fleet")
}

func TestVariables(t *testing.T) {
	type variables = []api.ProjectVariable

	p := newProject(t)
	host := ocitest.Start(t).Host
	p.write(".scoper.yaml", withShards+"promote: {}\nregistry: "+host+"/addons\n")

	const secret = "not-to-be-shown"
	login := `{"auths": {"` + host + `": {"auth": "` + secret + `"}}}`

	tests := []struct {
		line    string
		project variables
		group   variables
		status  checklist.Status
		phrase  string
	}{
		{"GITLAB_TOKEN", nil, nil, failed, "neither the project nor its groups"},
		{"GITLAB_TOKEN", variables{{Masked: true, Protected: true}}, nil, failed, "it is protected"},
		{"GITLAB_TOKEN", variables{{}}, nil, failed, "not masked"},
		{"GITLAB_TOKEN", variables{{Masked: true, EnvironmentScope: "stage/*"}}, nil, failed, "only the environment stage/*"},
		{"GITLAB_TOKEN", nil, variables{{Masked: true}}, passed, "masked"},
		{"GITLAB_TOKEN", variables{{Masked: true}}, variables{{Protected: true}}, passed, "masked"},

		{"SCOPER_PROMOTE_TOKEN", nil, nil, failed, "neither"},
		{"SCOPER_PROMOTE_TOKEN", variables{{}}, nil, failed, "not protected"},
		{"SCOPER_PROMOTE_TOKEN", variables{{Protected: true}}, nil, passed, "protected"},
		// Where the protected one is withheld, jobs get the group's.
		{"SCOPER_PROMOTE_TOKEN", variables{{Protected: true}}, variables{{}}, failed, "not protected"},

		{"KUBECONFIG", nil, nil, unchecked, "the runner"},
		{"KUBECONFIG", variables{{Protected: true}, {EnvironmentScope: "stage/*"}}, nil, failed, "not protected"},
		{"KUBECONFIG", variables{{Protected: true, Value: "a\n" + secret}}, nil, failed, "type to File"},
		{"KUBECONFIG", variables{{Protected: true, Value: "a\n" + secret, VariableType: "file"}}, nil, passed, "protected"},

		{"leftovers", nil, nil, passed, "neither"},
		{"leftovers", variables{{Key: "SCOPER_CONFIRM", EnvironmentScope: "production/*"}}, nil, failed, "delete it"},

		{"registry logins", variables{{Key: "DOCKER_AUTH_CONFIG", Value: login}}, nil, failed, "SCOPER_READ_AUTH_CONFIG"},
		{"registry logins", variables{{Key: "DOCKER_AUTH_CONFIG", Value: "for another host"}}, nil, unchecked, "no variable"},
		{"registry logins", variables{{Key: "DOCKER_AUTH_CONFIG", Value: login, Protected: true}}, nil, passed, "only public"},
		{"registry logins", variables{{Key: "SCOPER_READ_AUTH_CONFIG", Protected: true}}, nil, failed, "do not get it"},
	}

	for _, test := range tests {
		p.gitlab.Configure(func(s *gitlabtest.Settings) {
			s.Variables = named(test.line, test.project)
			s.GroupVariables = named(test.line, test.group)
		})

		r := p.doctor()
		r.has(test.line, test.status, test.phrase)
		assert.NotContains(t, r.json, secret)
	}

	p.setRole(api.MaintainerPermissions)
	p.doctor().has("GITLAB_TOKEN", unchecked, "only an Owner sees those of fleet")
}

// named gives a name to the variables that have none, and puts them past the first page.
func named(name string, variables []api.ProjectVariable) []api.ProjectVariable {
	all := []api.ProjectVariable{{Key: "A"}, {Key: "B"}, {Key: "C"}}
	for _, variable := range variables {
		variable.Key = cmp.Or(variable.Key, name)
		all = append(all, variable)
	}

	return all
}
