package gitlabtest

import (
	"net/http"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// Group holds the server's project.
const Group = "fleet"

// Settings are those of the server, its project and the project's group.
type Settings struct {
	Version string
	Premium bool

	PipelineFile         string
	PipelinesMustSucceed bool
	// VariablesRole is the minimum role to use pipeline variables.
	VariablesRole     string
	ProtectedBranches []string

	ProtectedEnvironments []string
	ProtectedTiers        []string

	Variables      []api.ProjectVariable
	GroupVariables []api.ProjectVariable
}

// usualSettings are those of a new project on the Free plan.
func usualSettings() Settings {
	return Settings{
		Version:           "18.6.1-ee",
		VariablesRole:     "developer",
		ProtectedBranches: []string{defaultBranch},
	}
}

// Configure changes the settings.
func (s *Server) Configure(change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()

	change(&s.settings)
}

func (s *Server) getMetadata(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, api.Metadata{Version: s.settings.Version, Enterprise: true})
}

// project is GitLab's description of one. It leaves out what the token's role may
// not see, and what the plan does not have.
type project struct {
	ID                   int64                `json:"id"`
	Path                 string               `json:"path_with_namespace"`
	DefaultBranch        string               `json:"default_branch"`
	Namespace            api.ProjectNamespace `json:"namespace"`
	BuildsAccess         string               `json:"builds_access_level"`
	PipelineFile         string               `json:"ci_config_path"`
	PipelinesMustSucceed bool                 `json:"only_allow_merge_if_pipeline_succeeds"`
	RestrictsVariables   *bool                `json:"restrict_user_defined_variables,omitempty"`
	VariablesRole        string               `json:"ci_pipeline_variables_minimum_override_role,omitempty"`
	MergedResults        *bool                `json:"merge_pipelines_enabled,omitempty"`
}

func (s *Server) getProject(w http.ResponseWriter, r *http.Request) {
	answer := project{
		ID:                   ProjectID,
		Path:                 ProjectPath,
		DefaultBranch:        defaultBranch,
		Namespace:            api.ProjectNamespace{Kind: "group", FullPath: Group},
		BuildsAccess:         "enabled",
		PipelineFile:         s.settings.PipelineFile,
		PipelinesMustSucceed: s.settings.PipelinesMustSucceed,
	}

	if token, _ := s.tokenOf(r); token.Role >= api.MaintainerPermissions {
		answer.RestrictsVariables = new(s.settings.VariablesRole != "developer")
		answer.VariablesRole = s.settings.VariablesRole
	}
	if s.settings.Premium {
		answer.MergedResults = new(false)
	}
	writeJSON(w, http.StatusOK, answer)
}

func (s *Server) listVariables(w http.ResponseWriter, r *http.Request) {
	writeVariables(w, r, s.settings.Variables)
}

func (s *Server) listGroupVariables(w http.ResponseWriter, r *http.Request) {
	writeVariables(w, r, s.settings.GroupVariables)
}

// writeVariables sends the values too, but for the hidden ones.
func writeVariables(w http.ResponseWriter, r *http.Request, variables []api.ProjectVariable) {
	var shown []api.ProjectVariable
	for _, variable := range variables {
		if variable.Hidden {
			variable.Value = ""
		}
		if variable.EnvironmentScope == "" {
			variable.EnvironmentScope = "*"
		}
		shown = append(shown, variable)
	}
	writePage(w, r, shown)
}

func (s *Server) listProtectedEnvironments(w http.ResponseWriter, r *http.Request) {
	writeEnvironments(w, r, s.settings.ProtectedEnvironments)
}

func (s *Server) listProtectedTiers(w http.ResponseWriter, r *http.Request) {
	writeEnvironments(w, r, s.settings.ProtectedTiers)
}

func writeEnvironments(w http.ResponseWriter, r *http.Request, names []string) {
	var environments []api.ProtectedEnvironment
	for _, name := range names {
		environments = append(environments, api.ProtectedEnvironment{Name: name})
	}
	writePage(w, r, environments)
}
