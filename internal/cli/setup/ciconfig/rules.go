package ciconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// Answer is what rules say of a pipeline.
type Answer int

// Maybe is for rules that depend on what only GitLab knows. The order makes min "and", and max "or".
const (
	No Answer = iota
	Maybe
	Yes
)

func answerOf(condition bool) Answer {
	if condition {
		return Yes
	}

	return No
}

// Not returns the opposite answer. That of Maybe is Maybe.
func (a Answer) Not() Answer { return Yes - a }

// Pipeline is the predefined variables of an ordinary pipeline. An empty one is not set.
type Pipeline map[string]string

// topicBranch stands for any branch but the default one.
const topicBranch = "topic"

// unknownBranch is no valid name. It equals no other, and may match a pattern.
const unknownBranch = "unknown branch"

// Push returns the pipeline of a push to the default branch.
func Push(defaultBranch string) Pipeline {
	return Pipeline{
		"CI_PIPELINE_SOURCE":                  "push",
		"CI_DEFAULT_BRANCH":                   defaultBranch,
		"CI_COMMIT_BRANCH":                    defaultBranch,
		"CI_COMMIT_REF_NAME":                  defaultBranch,
		"CI_COMMIT_TAG":                       "",
		"CI_COMMIT_TITLE":                     "Change an addon",
		"CI_COMMIT_MESSAGE":                   "Change an addon",
		"CI_OPEN_MERGE_REQUESTS":              "",
		"CI_MERGE_REQUEST_ID":                 "",
		"CI_MERGE_REQUEST_IID":                "",
		"CI_MERGE_REQUEST_TITLE":              "",
		"CI_MERGE_REQUEST_EVENT_TYPE":         "",
		"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "",
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "",
	}
}

// TopicPush returns the pipeline of a push to another branch, which has no merge request yet.
func TopicPush(defaultBranch string) Pipeline {
	p := Push(defaultBranch)
	p["CI_COMMIT_BRANCH"] = topicBranch
	p["CI_COMMIT_REF_NAME"] = topicBranch

	return p
}

// MergeRequest returns the pipeline of a merge request into the default branch.
func MergeRequest(defaultBranch string) Pipeline {
	p := TopicPush(defaultBranch)
	maps.Copy(p, Pipeline{
		"CI_PIPELINE_SOURCE":                  "merge_request_event",
		"CI_COMMIT_BRANCH":                    "",
		"CI_OPEN_MERGE_REQUESTS":              "group/project!1",
		"CI_MERGE_REQUEST_ID":                 "1",
		"CI_MERGE_REQUEST_IID":                "1",
		"CI_MERGE_REQUEST_TITLE":              "Change an addon",
		"CI_MERGE_REQUEST_EVENT_TYPE":         "detached",
		"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": topicBranch,
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": defaultBranch,
	})

	return p
}

// OnUnknownBranch returns the pipeline of a topic branch whose name may match any
// pattern that is more than a list of names.
func (p Pipeline) OnUnknownBranch() Pipeline {
	renamed := maps.Clone(p)
	for name, value := range p {
		if value == topicBranch {
			renamed[name] = unknownBranch
		}
	}

	return renamed
}

func (p Pipeline) isMergeRequest() bool { return p["CI_MERGE_REQUEST_IID"] != "" }

// HasWorkflow reports whether there are workflow:rules.
func (c *Config) HasWorkflow() bool { return len(items(c.Get("workflow", "rules"))) > 0 }

// WithoutWorkflow returns the configuration as it would be with no workflow:rules.
func (c *Config) WithoutWorkflow() *Config {
	noWorkflow := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		{Kind: yaml.ScalarNode, Value: "workflow"},
		{Kind: yaml.ScalarNode, Tag: "!!null"},
	}}

	without := *c
	without.root = merge(c.root, noWorkflow)

	return &without
}

// Admits says whether workflow:rules let GitLab make a pipeline.
func (c *Config) Admits(p Pipeline) Answer {
	if !c.HasWorkflow() {
		return Yes
	}

	return c.follow(items(c.Get("workflow", "rules")), p, anyRule)
}

// Runs says whether a job is in a pipeline, if that is made. It takes `changes` and
// `exists` to match.
func (c *Config) Runs(job string, p Pipeline) Answer {
	if c.Has(job, "rules") {
		return c.follow(items(c.Get(job, "rules")), p, anyRule)
	}

	return min(c.matchesOnly(job, p), c.matchesExcept(job, p).Not())
}

// RunsWith says whether a job is in a pipeline with this value for a keyword, such as
// `when`. The value in the rule that admits it wins over the job's own.
func (c *Config) RunsWith(job string, p Pipeline, keyword, value string) Answer {
	hasValue := func(rule *yaml.Node) bool {
		setting := cmp.Or(yamlfile.Get(rule, keyword), c.Get(job, keyword))

		return slices.Contains(Texts(setting), value)
	}

	if c.Has(job, "rules") {
		return c.follow(items(c.Get(job, "rules")), p, hasValue)
	}

	return min(c.Runs(job, p), answerOf(hasValue(nil)))
}

func anyRule(*yaml.Node) bool { return true }

// follow says whether the first rule that matches admits, and is a wanted one.
func (c *Config) follow(rules []*yaml.Node, p Pipeline, isWanted func(rule *yaml.Node) bool) Answer {
	if len(rules) == 0 {
		return No
	}

	rule := rules[0]
	excludes := slices.Contains(Texts(yamlfile.Get(rule, "when")), "never")
	verdict := answerOf(!excludes && isWanted(rule))

	matches := Yes
	if condition := yamlfile.Get(rule, "if"); condition != nil {
		matches = evaluate(condition.Value, c.lookup(p))
	}

	// A rule that excludes some files leaves the others to the rules after it.
	dependsOnFiles := yamlfile.Get(rule, "changes") != nil || yamlfile.Get(rule, "exists") != nil
	if dependsOnFiles && excludes {
		matches = No
	}

	if matches == Yes {
		return verdict
	}

	otherwise := c.follow(rules[1:], p, isWanted)
	if matches == No || otherwise == verdict {
		return otherwise
	}

	return Maybe
}

// defaultRefs are the refs of an `only` that names none.
var defaultRefs = []string{"branches", "tags"}

// matchesOnly says whether every key of a job's `only` matches. Workflow rules take the
// default refs from a job without `only`, but not from one whose `only` lacks `refs`.
func (c *Config) matchesOnly(job string, p Pipeline) Answer {
	if !c.Has(job, "only") && c.HasWorkflow() {
		return Yes
	}

	only := c.Get(job, "only")
	refs := refsOf(only)
	if len(refs) == 0 {
		refs = defaultRefs
	}

	matches := p.matchesAnyRef(refs)
	if expressions := yamlfile.Get(only, "variables"); expressions != nil {
		matches = min(matches, c.anyHolds(expressions, p))
	}

	return matches
}

// matchesExcept says whether any key of a job's `except` matches. Its `changes` leave
// the job in for other files.
func (c *Config) matchesExcept(job string, p Pipeline) Answer {
	except := c.Get(job, "except")

	return max(p.matchesAnyRef(refsOf(except)), c.anyHolds(yamlfile.Get(except, "variables"), p))
}

// refsOf reads `only` or `except`: a list of refs, or a mapping that may have `refs`.
func refsOf(policy *yaml.Node) []string {
	if refs := yamlfile.Get(policy, "refs"); refs != nil {
		return Texts(refs)
	}

	return Texts(policy)
}

func (c *Config) anyHolds(expressions *yaml.Node, p Pipeline) Answer {
	holds := No
	for _, expression := range Texts(expressions) {
		holds = max(holds, evaluate(expression, c.lookup(p)))
	}

	return holds
}

func (p Pipeline) matchesAnyRef(refs []string) Answer {
	matches := No
	for _, ref := range refs {
		matches = max(matches, p.matchesRef(ref))
	}

	return matches
}

func (p Pipeline) matchesRef(ref string) Answer {
	switch {
	case p.isMergeRequest():
		return answerOf(ref == "merge_requests")
	case strings.HasPrefix(ref, "/"):
		return matchesPattern(p["CI_COMMIT_BRANCH"], ref)
	default:
		return answerOf(ref == "branches" || ref == "pushes" || ref == p["CI_COMMIT_BRANCH"])
	}
}

// lookup returns the variables that rules see. Any other of GitLab's own is unknown,
// and any other of the project's is taken not to be set.
func (c *Config) lookup(p Pipeline) func(name string) operand {
	topLevel := c.InheritedVariables("")

	return func(name string) operand {
		if value, isPredefined := p[name]; isPredefined {
			return operand{text: value, isNull: value == ""}
		}

		value, isDefined := topLevel[name]
		isGitLabs := strings.HasPrefix(name, "CI_") || strings.HasPrefix(name, "GITLAB_")

		return operand{text: value, isNull: !isDefined, isUnknown: !isDefined && isGitLabs}
	}
}
