package checks

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
)

// audit is one Run, as the rule being judged sees it.
type audit struct {
	Subject
	ctx     context.Context
	network Network
	meta    *addon.Metadata

	rule     Rule
	findings finding.List
	skips    []finding.Skip
	// index is set once the index image has been asked for.
	index *pulledIndex
}

// fault reports a finding of the rule's severity about a field of a file.
func (a *audit) fault(at yamlfile.Origin, field, format string, args ...any) {
	f := at.Errorf(a.rule.Name, field, format, args...)
	f.Severity = a.rule.Severity
	a.findings = append(a.findings, f)
}

func (a *audit) warn(at yamlfile.Origin, field, format string, args ...any) {
	a.findings = append(a.findings, at.Warnf(a.rule.Name, field, format, args...))
}

// skip records that the rule could not be judged in full. The first reason stands.
func (a *audit) skip(reason string) {
	if !slices.ContainsFunc(a.skips, func(s finding.Skip) bool { return s.Check == a.rule.Name }) {
		a.skips = append(a.skips, finding.Skip{Check: a.rule.Name, Reason: reason})
	}
}

// sound reports whether the rule can rely on the fields of a file, and records a skip if not.
func (a *audit) sound(file addon.File, fields ...string) bool {
	if file.Unparsed != "" {
		a.skip(file.Path + " cannot be read")
		return false
	}
	for _, field := range fields {
		if slices.ContainsFunc(file.Errors(field), a.spoils) {
			a.skip(fmt.Sprintf("%s in %s is not valid", field, file.Path))
			return false
		}
	}
	return true
}

// spoils is false for the faults that a site has said it does not mind.
func (a *audit) spoils(f finding.Finding) bool {
	harmless := f.Check == yamlfile.RuleFormat || f.Check == yamlfile.RuleUnknown
	return !harmless || a.RuleSettings.Apply(finding.List{f}).Failed()
}

// has is sound for addon.yaml.
func (a *audit) has(fields ...string) bool { return a.sound(a.Addon.File, fields...) }

// layer is addon.yaml or an imageset, as far as they have the same keys.
type layer struct {
	addon.File
	*addon.Overrides
	// imageset is nil for addon.yaml.
	imageset *addon.Imageset
}

func (a *audit) metadataLayer() layer { return layer{a.Addon.File, &a.meta.Overrides, nil} }

func imagesetLayer(set *addon.Imageset) layer { return layer{set.File, &set.Overrides, set} }

// layers returns addon.yaml and every imageset that can be read.
func (a *audit) layers() []layer {
	layers := append(make([]layer, 0, 1+len(a.Addon.Imagesets)), a.metadataLayer())
	for _, set := range a.Addon.Imagesets {
		if a.sound(set.File) {
			layers = append(layers, imagesetLayer(set))
		}
	}
	return layers
}

// item names a key of one element of a list.
func item(list string, index int, key string) string { return yamlfile.Item(list, index) + "." + key }

var patterns memo.Map[string, *regexp.Regexp]

// compile is regexp.Compile, once for each pattern.
func compile(pattern string) (*regexp.Regexp, error) {
	return patterns.Get(pattern, func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
}

// matches is for the patterns of the policy, which loading has validated.
func matches(pattern, text string) bool {
	compiled, err := compile(pattern)
	return err == nil && compiled.MatchString(text)
}

// few lists names in a message, without letting it grow long.
func few(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
