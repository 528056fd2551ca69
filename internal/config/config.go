// Package config reads .scoper.yaml. Each section has its own file, and a
// repository without the file gets the defaults.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// FileName is where the configuration lives, at the repository's root.
const FileName = ".scoper.yaml"

// Version is the newest format that this release reads.
const Version = 1

const rule = "config"

// Config is the content of .scoper.yaml, with defaults filled in.
type Config struct {
	Version   int      `json:"version" min:"1" doc:"The format of this file. Always 1."`
	AddonsDir string   `json:"addonsDir" doc:"The folder that holds one folder per addon. Default: addons."`
	Global    []string `json:"global" doc:"Patterns of files whose change affects every target but migrations. Default: .gitlab-ci.yml."`
	Images
	Policy  Policy   `json:"policy" doc:"Site rules, all off by default."`
	Checks  Checks   `json:"checks" doc:"Severities and waivers of rules."`
	Promote *Promote `json:"promote" doc:"Where published indexes are proposed. Without it, they are not."`
	Fleet
	Tasks    []Task   `json:"tasks" doc:"Your own scripts, run for affected addons only."`
	Pipeline Pipeline `json:"pipeline" doc:"Additions to the generated jobs."`

	// Origin locates the keys, for findings and reasons.
	Origin yamlfile.Origin `json:"-"`
	// Baseline is the content of BaselineFile.
	Baseline Baseline `json:"-"`
}

// Policy holds the rules that belong to one site.
type Policy struct {
	AddonPolicy
	BundlePolicy
}

// Error is a configuration that cannot be used.
type Error struct{ Findings finding.List }

func (e *Error) Error() string {
	return fmt.Sprintf("the configuration is not valid:\n%s", e.Findings.Sorted())
}

var schema = &yamlfile.Schema{Formats: map[string]yamlfile.Format{
	"name":         {Pattern: `^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$`, Want: "up to 63 letters, digits and inner . _ -"},
	"variable":     {Pattern: `^[A-Za-z_][A-Za-z0-9_]*$`, Want: "letters, digits and _"},
	"registry":     {Pattern: registryPattern, Want: "a registry's host and a path in lower case, such as quay.io/my-org, with no https:// or final slash"},
	"pinned-image": {Pattern: pinnedImagePattern, Want: "an image pinned by digest, such as quay.io/operator-framework/opm@sha256:…"},
}}

// JSONSchema describes the file for editors.
func JSONSchema() ([]byte, error) { return schema.JSONSchema(FileName, Config{}) }

// Files lists the files that Load reads.
func Files() []string { return []string{FileName, BaselineFile} }

// Load reads the configuration of a revision. A faulty one gives an *Error with
// every fault.
func Load(files fs.FS) (*Config, error) {
	c := &Config{Version: Version, AddonsDir: "addons", Global: []string{".gitlab-ci.yml"}, Origin: yamlfile.Origin{Path: FileName}}
	findings := c.read(files)
	if !findings.Failed() {
		findings = slices.Concat(c.validate(), c.validateChecks(), c.readBaseline(files), c.validateTasks(), c.validateFleet(), c.validatePromote())
	}
	if findings.Failed() {
		return nil, &Error{findings.Errors()}
	}
	return c, nil
}

func (c *Config) read(files fs.FS) finding.List {
	data, err := fs.ReadFile(files, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := fs.Stat(files, ".scoper.yml"); err == nil {
			return finding.List{finding.Errorf(rule, ".scoper.yml", 1, "scoper reads %s; rename this file", FileName)}
		}
		return nil
	} else if err != nil {
		return finding.List{finding.Errorf(rule, FileName, 1, "%v", err)}
	}
	root, findings := yamlfile.ParseOne(FileName, data)
	if root == nil {
		return findings
	}
	origin, faults := schema.Decode(FileName, root, c)
	c.Origin = origin
	if c.Version > Version {
		// Its other faults may only be keys that this release does not know.
		return finding.List{origin.Errorf(rule, "version", "version %d needs a newer scoper; this one reads version %d", c.Version, Version)}
	}
	return append(findings, faults...)
}

func (c *Config) validate() finding.List {
	findings := c.cleanPatterns("global", c.Global)
	dir, ok := InsideRepository(c.AddonsDir)
	if !ok {
		findings = append(findings, c.Origin.Errorf(rule, "addonsDir", "addonsDir must be a folder inside the repository, such as addons"))
	}
	c.AddonsDir = dir
	return findings
}

// InsideRepository cleans a relative path, and reports whether it stays below the root.
func InsideRepository(name string) (string, bool) {
	clean := path.Clean(name)
	return clean, name != "" && fs.ValidPath(clean)
}

// cleanPatterns accepts ./x, /x and x/ as people write them in ignore files.
func (c *Config) cleanPatterns(field string, patterns []string) finding.List {
	var findings finding.List
	for i, pattern := range patterns {
		clean, inside := InsideRepository(strings.TrimPrefix(pattern, "/"))
		if !inside || !doublestar.ValidatePattern(clean) || strings.HasPrefix(clean, "!") {
			findings = append(findings, c.Origin.Errorf(rule, yamlfile.Item(field, i),
				"%s is not a pattern of files inside the repository, such as tools/**", yamlfile.Quote(pattern)))
		}
		if patterns[i] = clean; clean == "." {
			patterns[i] = "**"
		}
	}
	return findings
}
