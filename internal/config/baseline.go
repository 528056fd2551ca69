package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// BaselineFile lists the errors that a repository had when it adopted scoper.
const BaselineFile = ".scoper-baseline.yaml"

const baselineVersion = 1

// baselineHeader is the first line of BaselineFile.
const baselineHeader = "# Written by `scoper baseline`. These errors only warn; " +
	"fix them, then run `scoper baseline --prune`.\n"

// Place is what a finding is about: an addon's folder, and an environment.
type Place struct {
	Addon string
	// Environment is empty for bundles, which serve all environments.
	Environment string
}

// Baseline holds the errors that only warn. Their lines and severities mean nothing.
type Baseline map[Place]finding.List

// baselineFile is the format of BaselineFile. It is read by its json tags, and
// written by its yaml tags.
type baselineFile struct {
	Version  int             `json:"version" yaml:"version" must:"set" min:"1" example:"1"`
	Findings []baselineEntry `json:"findings" yaml:"findings"`
}

type baselineEntry struct {
	Addon       string `json:"addon" yaml:"addon" must:"fill" example:"ember"`
	Environment string `json:"environment" yaml:"environment,omitempty"`
	Check       string `json:"check" yaml:"check" must:"fill" example:"icon"`
	Path        string `json:"path" yaml:"path" must:"fill" example:"addons/ember/metadata/stage/addon.yaml"`
	Field       string `json:"field" yaml:"field,omitempty"`
	Message     string `json:"message" yaml:"message" must:"fill" example:"icon is empty"`
}

// readBaseline returns the baseline and the problems of its file. The baseline is
// nil if there is no file, or the file is empty.
func readBaseline(files fs.FS) (Baseline, finding.List) {
	data, err := fs.ReadFile(files, BaselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fileError(BaselineFile, "%v", err)
	}

	root, syntaxFindings := yamlfile.ParseOne(BaselineFile, data)
	if root == nil {
		return nil, syntaxFindings
	}

	var file baselineFile
	origin, schemaFindings := schema.Decode(BaselineFile, root, &file)
	if file.Version > baselineVersion {
		return nil, versionTooNew(origin, file.Version, baselineVersion)
	}

	baseline := Baseline{}
	for _, entry := range file.Findings {
		place := Place{Addon: entry.Addon, Environment: entry.Environment}
		baseline[place] = append(baseline[place], finding.Finding{
			Check:   entry.Check,
			Path:    entry.Path,
			Field:   entry.Field,
			Message: entry.Message,
		})
	}
	return baseline, append(syntaxFindings, schemaFindings...)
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
	file := baselineFile{Version: baselineVersion, Findings: b.sortedEntries()}

	out := bytes.NewBufferString(baselineHeader)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encodeErr := encoder.Encode(file)
	closeErr := encoder.Close()
	return out.Bytes(), errors.Join(encodeErr, closeErr)
}

// sortedEntries returns an entry for each finding, in the order of the file.
func (b Baseline) sortedEntries() []baselineEntry {
	var entries []baselineEntry
	for _, place := range slices.SortedFunc(maps.Keys(b), comparePlaces) {
		var sorted []finding.Known
		for _, f := range b[place] {
			sorted = append(sorted, f.AsKnown())
		}
		slices.SortFunc(sorted, compareKnown)

		for _, known := range sorted {
			entries = append(entries, baselineEntry{
				Addon:       place.Addon,
				Environment: place.Environment,
				Check:       known.Check,
				Path:        known.Path,
				Field:       known.Field,
				Message:     known.Message,
			})
		}
	}
	return entries
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Addon, b.Addon), cmp.Compare(a.Environment, b.Environment))
}

func compareKnown(a, b finding.Known) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Check, b.Check),
		cmp.Compare(a.Field, b.Field),
		cmp.Compare(a.Message, b.Message),
	)
}
