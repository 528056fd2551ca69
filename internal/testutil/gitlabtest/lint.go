package gitlabtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
	"go.yaml.in/yaml/v3"
)

// globalKeywords are the top-level keys that are no jobs.
var globalKeywords = []string{"default", "include", "stages", "variables", "workflow"}

// Linted returns the content of each request to lint so far.
func (s *Server) Linted() []string {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.linted)
}

// lint knows a few of GitLab's rules: those for inputs, local includes, extends and stages.
// Like GitLab, it answers 200 whatever it finds.
func (s *Server) lint(w http.ResponseWriter, r *http.Request) {
	var request struct{ Content string }
	if !decodeOrReject(w, r, &request) {
		return
	}
	s.linted = append(s.linted, request.Content)

	result := api.ProjectLintResult{Valid: true, Errors: []string{}}
	if complaint := s.firstComplaint(request.Content); complaint != "" {
		result = api.ProjectLintResult{Errors: []string{complaint}}
	}
	writeJSON(w, http.StatusOK, result)
}

func (s *Server) firstComplaint(content string) string {
	content, complaint := interpolateDefaults(content)
	if complaint != "" {
		return complaint
	}

	top := topLevelKeys(content)
	if len(top) == 0 {
		return "Invalid configuration format"
	}

	for _, include := range decoded[[]struct{ Local string }](top["include"]) {
		text, exists := s.defaultBranchFiles()[strings.TrimPrefix(include.Local, "/")]
		if !exists {
			return fmt.Sprintf("Local file `%s` does not exist!", include.Local)
		}

		included := topLevelKeys(text)
		maps.Copy(included, top)
		top = included
	}

	for _, name := range slices.Sorted(maps.Keys(top)) {
		if complaint := jobComplaint(name, top); complaint != "" {
			return complaint
		}
	}
	return ""
}

func (s *Server) defaultBranchFiles() map[string]string {
	if tip := s.branches[defaultBranch]; tip != nil {
		return tip.files
	}
	return nil
}

func jobComplaint(name string, top map[string]yaml.Node) string {
	if slices.Contains(globalKeywords, name) || strings.HasPrefix(name, ".") {
		return ""
	}

	job := decoded[struct {
		Stage   string
		Extends yaml.Node
	}](top[name])

	for _, base := range append(decoded[[]string](job.Extends), decoded[string](job.Extends)) {
		if _, exists := top[base]; base != "" && !exists {
			return fmt.Sprintf("%s: unknown keys in `extends` (%s)", name, base)
		}
	}

	stages := decoded[[]string](top["stages"])
	if stages == nil {
		stages = []string{"build", "test", "deploy"}
	}
	if job.Stage != "" && !slices.Contains(append(stages, ".pre", ".post"), job.Stage) {
		return fmt.Sprintf("%s job: chosen stage %s does not exist", name, job.Stage)
	}
	return ""
}

// interpolateDefaults returns the body of a file that has a header, with the default of
// each input in its place. A file that nobody includes is given no other values.
func interpolateDefaults(content string) (body, complaint string) {
	header, body, hasHeader := strings.Cut(content, "\n---\n")
	if !hasHeader {
		return content, ""
	}

	type input struct {
		Type    string
		Default any
	}
	inputs := decoded[struct{ Inputs map[string]input }](topLevelKeys(header)["spec"]).Inputs

	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		value := inputs[name].Default
		_, isArray := value.([]any)

		switch {
		case value == nil:
			return "", fmt.Sprintf("`%s` input: required value has not been provided", name)
		case inputs[name].Type == "array" && !isArray:
			return "", fmt.Sprintf("`%s` input: default value is not an array", name)
		}

		// Without its quotes, a list can stand inside a quoted string too.
		encoded, _ := json.Marshal(value)
		text := strings.ReplaceAll(string(encoded), `"`, "")
		body = strings.ReplaceAll(body, "$[[ inputs."+name+" ]]", text)
	}

	if unknown := regexp.MustCompile(`\$\[\[ inputs\.(\S+) ]]`).FindStringSubmatch(body); unknown != nil {
		return "", fmt.Sprintf("unknown interpolation key: `%s`", unknown[1])
	}
	return body, ""
}

// topLevelKeys returns the keys of a YAML mapping. As in GitLab, the last of two equal ones wins.
func topLevelKeys(text string) map[string]yaml.Node {
	keys := map[string]yaml.Node{}

	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return keys
	}

	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		keys[pair[0].Value] = *pair[len(pair)-1]
	}
	return keys
}

// decoded returns a node's value, or as much of it as has the wanted shape.
func decoded[T any](node yaml.Node) T {
	var value T
	_ = node.Decode(&value)
	return value
}
