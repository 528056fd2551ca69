package ciconfig

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// defaultStages are those of a configuration that lists none.
var defaultStages = []string{"build", "test", "deploy"}

// topLevelDefaults may stand at the top level as well as under `default`.
var topLevelDefaults = []string{"image", "services", "cache", "before_script", "after_script"}

// otherKeywords are the remaining top-level keys that are not jobs.
var otherKeywords = []string{"default", "include", "stages", "variables", "workflow"}

// Jobs returns the names of the jobs that are not hidden.
func (c *Config) Jobs() []string {
	var names []string

	for key, value := range yamlfile.Pairs(c.root) {
		isKeyword := slices.Contains(topLevelDefaults, key.Value) || slices.Contains(otherKeywords, key.Value)
		if !isKeyword && !strings.HasPrefix(key.Value, ".") && value.Kind == yaml.MappingNode {
			names = append(names, key.Value)
		}
	}

	return names
}

// Get follows keys from the top of the merged configuration. It returns nil if one is missing.
func (c *Config) Get(keys ...string) *yaml.Node { return yamlfile.Get(c.root, keys...) }

// Has reports whether keys lead to a value. A null is how a job drops a key that it
// would get from elsewhere, so it counts as none.
func (c *Config) Has(keys ...string) bool { return isSet(c.Get(keys...)) }

func isSet(n *yaml.Node) bool { return n != nil && n.ShortTag() != "!!null" }

// Stages returns the stages, without the built-in .pre and .post.
func (c *Config) Stages() []string {
	if c.Get("stages") == nil {
		return defaultStages
	}

	isBuiltIn := func(stage string) bool { return stage == ".pre" || stage == ".post" }

	return slices.DeleteFunc(Texts(c.Get("stages")), isBuiltIn)
}

// Inherited returns the default that a job gets for a keyword, or nil if it gets
// none, as when it has its own.
func (c *Config) Inherited(job, keyword string) *yaml.Node {
	if c.Get(job, keyword) != nil || !c.inherits(job, "default", keyword) {
		return nil
	}

	value := c.Get("default", keyword)
	if value == nil && slices.Contains(topLevelDefaults, keyword) {
		value = c.Get(keyword)
	}
	if len(items(value)) == 0 {
		return nil
	}

	return value
}

// InheritedVariables returns the top-level variables that a job gets, without those
// that it sets itself.
func (c *Config) InheritedVariables(job string) map[string]string {
	variables := map[string]string{}

	for key, value := range yamlfile.Pairs(c.Get("variables")) {
		name := key.Value
		if c.Get(job, "variables", name) != nil || !c.inherits(job, "variables", name) {
			continue
		}

		if value.Kind == yaml.MappingNode {
			value = yamlfile.Get(value, "value")
		}
		variables[name] = strings.Join(Texts(value), "")
	}

	return variables
}

// inherits reads inherit:default or inherit:variables, each a boolean or a list of names.
func (c *Config) inherits(job, section, name string) bool {
	setting := c.Get(job, "inherit", section)

	switch {
	case setting == nil:
		return true
	case setting.Kind == yaml.SequenceNode:
		return slices.Contains(Texts(setting), name)
	default:
		return yamlfile.Plain(setting) != false
	}
}

// SetsInRules reports whether one of a job's rules sets a variable.
func (c *Config) SetsInRules(job, variable string) bool {
	return slices.ContainsFunc(items(c.Get(job, "rules")), func(rule *yaml.Node) bool {
		return yamlfile.Get(rule, "variables", variable) != nil
	})
}
