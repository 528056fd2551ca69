package checks

import (
	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Network is how the rules reach servers. The clients and the caches are shared by
// all addons of a run, so that each request is made, and each render validated, once.
type Network struct {
	Offline     bool
	Registries  *oci.Client
	IndexImages *indeximage.Cache
	OCM         *ocm.Client
	Credentials ocm.Credentials
	Renders     *RenderCache
}

const offlineReason = "the network is needed, and --offline is given"

// skipNotAsked skips a network rule that did not ask its server about a field.
// If checks.failOnSkip forbids that, it also reports a finding.
func (c *checker) skipNotAsked(file yamlfile.Origin, field, reason string) {
	if c.FailOnSkip.Fails(c.network.Offline) {
		c.reportAnswer(finding.NotAsked, file, field,
			"%s was not checked, which checks.failOnSkip forbids: %s", field, reason)
	}
	c.skip(reason)
}

// reportAnswer records a finding that depends on a request to a server. If the
// server refused the request or could not be reached, the rule is also skipped:
// it is still not known whether the field is right.
func (c *checker) reportAnswer(answer finding.Answer, file yamlfile.Origin, field, format string, args ...any) {
	f := file.Errorf(c.rule.Name, field, format, args...)
	f.Severity = c.rule.Severity
	f.Answer = answer
	c.findings = append(c.findings, f)

	switch answer {
	case finding.NotAllowed:
		c.skip("the server did not allow the question")
	case finding.CouldNotAsk:
		c.skip("the server could not be asked")
	}
}

// reportRegistryError reports an error of package oci about the image in a field.
func (c *checker) reportRegistryError(file yamlfile.Origin, field string, err error) {
	switch oci.StatusOf(err) {
	case oci.NotFound:
		c.reportAnswer(finding.NotFound, file, field, "%s: %v; push it, or correct the name", field, err)
	case oci.NotAllowed:
		c.reportAnswer(finding.NotAllowed, file, field, "%s: %v", field, err)
	case oci.CouldNotAsk:
		c.reportAnswer(finding.CouldNotAsk, file, field, "%s: %v; try again, or pass --offline", field, err)
	}
}
