package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// BaselineFile lists the errors that a repository had when it adopted scoper.
const BaselineFile = ".scoper-baseline.yaml"

const baselineVersion = 1

// Place is an addon's folder and an environment, which is empty for bundles.
type Place struct{ Addon, Environment string }

// Baseline holds the errors that only warn. Their lines and severities mean nothing.
type Baseline map[Place]finding.List

type baselineFile struct {
	Version  int             `json:"version" yaml:"version" must:"set" min:"1"`
	Findings []baselineEntry `json:"findings" yaml:"findings"`
}

type baselineEntry struct {
	Addon       string `json:"addon" yaml:"addon" must:"fill"`
	Environment string `json:"environment" yaml:"environment,omitempty"`
	Check       string `json:"check" yaml:"check" must:"fill"`
	Path        string `json:"path" yaml:"path" must:"fill"`
	Field       string `json:"field" yaml:"field,omitempty"`
	Message     string `json:"message" yaml:"message" must:"fill"`
}

func (c *Config) readBaseline(files fs.FS) finding.List {
	data, err := fs.ReadFile(files, BaselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return finding.List{finding.Errorf(rule, BaselineFile, 1, "%v", err)}
	}
	root, findings := yamlfile.ParseOne(BaselineFile, data)
	if root == nil {
		return findings
	}
	var file baselineFile
	origin, faults := schema.Decode(BaselineFile, root, &file)
	if file.Version > baselineVersion {
		return finding.List{origin.Errorf(rule, "version", "version %d needs a newer scoper; this one reads version %d", file.Version, baselineVersion)}
	}
	c.Baseline = Baseline{}
	for _, e := range file.Findings {
		place := Place{e.Addon, e.Environment}
		c.Baseline[place] = append(c.Baseline[place], finding.Finding{Check: e.Check, Path: e.Path, Field: e.Field, Message: e.Message})
	}
	return append(findings, faults...)
}

// Len counts the findings.
func (b Baseline) Len() int {
	count := 0
	for _, findings := range b {
		count += len(findings)
	}
	return count
}

// File returns the text of BaselineFile. Equal baselines give equal bytes.
func (b Baseline) File() ([]byte, error) {
	file := baselineFile{Version: baselineVersion}
	text := func(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
	for place, findings := range b {
		for _, f := range findings {
			file.Findings = append(file.Findings, baselineEntry{place.Addon, place.Environment, f.Check, text(f.Path), text(f.Field), text(f.Message)})
		}
	}
	slices.SortFunc(file.Findings, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Addon, b.Addon), cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Check, b.Check), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	out := bytes.NewBufferString("# Written by `scoper baseline`. These errors only warn; fix them, then run `scoper baseline --prune`.\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(file), encoder.Close())
	return out.Bytes(), err
}
