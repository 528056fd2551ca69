package config

import (
	"scoper/internal/finding"
)

// AddonPolicy holds a site's rules about addon metadata.
type AddonPolicy struct {
	NamespacePrefix string `json:"namespacePrefix,omitempty" doc:"Every namespace begins with this."`
}

// Checks tunes the rules.
type Checks struct {
	Severity map[string]string `json:"severity" enum:"error|warning|off" doc:"Gives a rule another severity, or turns it off."`
}

// Judge decides what the findings of some rules count for. It is an input of
// the target that it was made for, and holds only what concerns that target.
type Judge struct {
	Severity map[string]string `json:"severity,omitempty"`
}

// Judge returns the judge of the named rules for an addon's folder in an
// environment. An empty addon or environment stands for all of them.
func (c *Config) Judge(_, _ string, rules []string) Judge {
	var j Judge
	for _, name := range rules {
		if level, set := c.Checks.Severity[name]; set {
			if j.Severity == nil {
				j.Severity = map[string]string{}
			}
			j.Severity[name] = level
		}
	}
	return j
}

// Off reports whether a rule need not run at all.
func (j Judge) Off(rule string) bool { return j.Severity[rule] == "off" }

// Apply returns the findings that count, each with the severity it counts for.
func (j Judge) Apply(findings finding.List) finding.List {
	kept := findings.Where(func(f finding.Finding) bool { return !j.Off(f.Check) })
	for i, f := range kept {
		if level, set := j.Severity[f.Check]; set {
			kept[i].Severity = finding.Severity(level)
		}
	}
	return kept
}
