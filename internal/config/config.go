package config

import (
	"errors"
	"fmt"
	"io/fs"

	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

// FileName is where the configuration lives, at the repository's root.
const FileName = ".scoper.yaml"

// misnamedFile is a likely mistake for FileName, which must not pass for "no configuration".
const misnamedFile = ".scoper.yml"

// Version is the newest format that this release reads.
const Version = 1

// ruleConfig is the rule that findings about the configuration are reported under.
const ruleConfig = "config"

// Config is the content of .scoper.yaml, with defaults filled in.
type Config struct {
	Version   int      `json:"version" min:"1" doc:"The format of this file. Always 1."`
	AddonsDir string   `json:"addonsDir" doc:"The folder that holds one folder per addon. Default: addons."`
	Global    []string `json:"global" doc:"Patterns of files whose change affects every target but migrations. Default: .gitlab-ci.yml."`
	Images
	OpenShiftVersions []string `json:"openshiftVersions" format:"openshift" doc:"The versions of OpenShift for which each operator without templates gets a catalog. Default: the folders in catalogs/."`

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

// OpenShift returns OpenShiftVersions, or nil if the key is absent.
func (c *Config) OpenShift() []versions.OpenShift {
	if c.OpenShiftVersions == nil {
		return nil
	}

	all := make([]versions.OpenShift, len(c.OpenShiftVersions))
	for i, text := range c.OpenShiftVersions {
		all[i], _ = versions.ParseOpenShift(text) // the schema has checked it
	}

	return all
}

// Error is a configuration that cannot be used.
type Error struct {
	Findings finding.List
}

func (e *Error) Error() string {
	return fmt.Sprintf("the configuration is not valid:\n%s", e.Findings.Sorted())
}

// schema defines the names that the format tags of this package's types use.
var schema = &yamlfile.Schema{
	Formats: map[string]yamlfile.Format{
		"name": {
			Pattern: `^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$`,
			Want:    "up to 63 letters, digits and inner . _ -",
		},
		"variable": {
			Pattern: `^[A-Za-z_][A-Za-z0-9_]*$`,
			Want:    "letters, digits and _",
		},
		"registry": {
			Pattern: registryPattern,
			Want: "a registry's host and a path in lower case, such as quay.io/my-org, " +
				"with no https:// or final slash",
		},
		"openshift": {
			Pattern: versions.OpenShiftPattern,
			Want:    "a version of OpenShift such as v4.18",
		},
		"pinned-image": {
			Pattern: pinnedImagePattern,
			Want:    "an image pinned by digest, such as quay.io/operator-framework/opm@sha256:…",
		},
	},
}

// JSONSchema describes the file for editors.
func JSONSchema() ([]byte, error) {
	return schema.JSONSchema(FileName, Config{})
}

// Files lists the files that Load reads.
func Files() []string {
	return []string{FileName, BaselineFile}
}

// Load reads the configuration and the baseline of a revision. If they are not
// valid, the error is an *Error that lists every problem.
func Load(files fs.FS) (*Config, error) {
	c := &Config{
		Version:   Version,
		AddonsDir: "addons",
		Global:    []string{".gitlab-ci.yml"},
		Origin:    yamlfile.Origin{Path: FileName},
	}
	if findings := c.decode(files); findings.Failed() {
		return nil, &Error{Findings: findings.Errors()}
	}

	findings := c.completeAndValidate()
	baseline, baselineFindings := readBaseline(files)
	findings = append(findings, baselineFindings...)
	if findings.Failed() {
		return nil, &Error{Findings: findings.Errors()}
	}

	c.Baseline = baseline
	return c, nil
}

// decode reads FileName into c, over the defaults. It returns the problems of
// syntax, and those that the struct tags describe.
func (c *Config) decode(files fs.FS) finding.List {
	data, err := fs.ReadFile(files, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := fs.Stat(files, misnamedFile); err == nil {
			return fileError(misnamedFile, "scoper reads %s; rename this file", FileName)
		}
		return nil
	}
	if err != nil {
		return fileError(FileName, "%v", err)
	}

	root, syntaxFindings := yamlfile.ParseOne(FileName, data)
	if root == nil {
		return syntaxFindings
	}

	origin, schemaFindings := schema.Decode(FileName, root, c)
	c.Origin = origin
	if c.Version > Version {
		// Its other problems may only be keys that this release does not know.
		return versionTooNew(origin, c.Version, Version)
	}
	return append(syntaxFindings, schemaFindings...)
}

// fileError returns one error about an entire file.
func fileError(path, format string, args ...any) finding.List {
	return finding.List{finding.Errorf(ruleConfig, path, 1, format, args...)}
}

// versionTooNew returns the error for a file whose format this release does not read.
func versionTooNew(file yamlfile.Origin, version, supported int) finding.List {
	const message = "version %d needs a newer scoper; this one reads version %d"
	return finding.List{file.Errorf(ruleConfig, "version", message, version, supported)}
}

// CheckName fails unless a name can be that of an environment. The error continues a
// sentence about the name.
func CheckName(name string) error {
	if !schema.Fits("name", name) {
		return fmt.Errorf("must be %s, and %q is not", schema.Formats["name"].Want, name)
	}

	return nil
}
