package checks

import (
	"context"
	"fmt"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// checker is the state of one Run. Each rule reads the Subject from it, and
// reports to it.
type checker struct {
	Subject
	ctx     context.Context
	network Network
	// metadata is the content of addon.yaml.
	metadata *addon.Metadata

	// rule is the one that is running. Findings and skips are recorded under its name.
	rule     Rule
	findings finding.List
	skips    []finding.Skip

	// index is nil until a rule calls indexImage.
	index *indexImage
}

// report records a finding about a field of a file, with the rule's severity.
func (c *checker) report(file yamlfile.Origin, field, format string, args ...any) {
	f := file.Errorf(c.rule.Name, field, format, args...)
	f.Severity = c.rule.Severity
	c.findings = append(c.findings, f)
}

// reportLine records an error about a line of a file, and about no field.
func (c *checker) reportLine(path string, line int, format string, args ...any) {
	c.findings = append(c.findings, finding.Errorf(c.rule.Name, path, line, format, args...))
}

// warn records a warning about a field of a file, whatever the rule's severity.
func (c *checker) warn(file yamlfile.Origin, field, format string, args ...any) {
	c.findings = append(c.findings, file.Warnf(c.rule.Name, field, format, args...))
}

// skip records that the rule could not be checked in full.
func (c *checker) skip(reason string) {
	c.addSkip(finding.Skip{Check: c.rule.Name, Reason: reason})
}

// skipAfterError is skip for a rule that cannot run because of an error in a file.
func (c *checker) skipAfterError(reason string) {
	c.addSkip(finding.Skip{Check: c.rule.Name, Reason: reason, AfterError: true})
}

// addSkip keeps only a rule's first reason.
func (c *checker) addSkip(skip finding.Skip) {
	for _, skipped := range c.skips {
		if skipped.Check == c.rule.Name {
			return
		}
	}
	c.skips = append(c.skips, skip)
}

// skipIfInvalid records a skip, and returns true, if a file cannot be read or one
// of the fields has a value that the rule cannot rely on.
func (c *checker) skipIfInvalid(file addon.File, fields ...string) bool {
	if file.Unparsed != "" {
		c.skipAfterError(file.Path + " cannot be read")
		return true
	}

	for _, field := range fields {
		if c.hasInvalidValue(file, field) {
			c.skipAfterError(fmt.Sprintf("%s in %s is not valid", field, file.Path))
			return true
		}
	}
	return false
}

// hasInvalidValue reports whether loading found an error at, above or below a
// field, other than one that the settings excuse.
func (c *checker) hasInvalidValue(file addon.File, field string) bool {
	for _, loadError := range file.Errors(field) {
		if !c.isExcused(loadError) {
			return true
		}
	}
	return false
}

// isExcused reports whether an error from loading leaves the value readable, and
// a severity, a waiver or the baseline keeps it from failing. The site does not
// mind such an error, so it must not keep the rules from running.
func (c *checker) isExcused(loadError finding.Finding) bool {
	valueIsReadable := loadError.Check == yamlfile.RuleFormat || loadError.Check == yamlfile.RuleUnknown
	return valueIsReadable && !c.RuleSettings.Apply(finding.List{loadError}).Failed()
}

// itemField names a key of one item of a list, as in "channels[0].name".
func itemField(list string, index int, key string) string {
	return yamlfile.Item(list, index) + "." + key
}

// shortList joins names for a message, and leaves out all but the first few.
func shortList(names []string) string {
	const limit = 5
	if len(names) > limit {
		return strings.Join(names[:limit], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}

// didYouMeanOr returns the end of a message: a suggestion if word looks like a
// misspelling of a known one, or else the advice.
func didYouMeanOr(word string, known []string, advice string) string {
	if suggestion := finding.DidYouMean(word, known); suggestion != "" {
		return suggestion
	}
	return "; " + advice
}
