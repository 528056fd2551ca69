package checks

import (
	"scoper/internal/client/oci"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

const offlineReason = "it needs the network, and --offline is given"

// notAsked skips a network rule, and fails it too if the configuration says so.
func (a *audit) notAsked(at yamlfile.Origin, field, reason string) {
	if a.FailOnSkip.Fails(a.network.Offline) {
		a.answer(finding.NotAsked, at, field, "%s was not checked, which checks.failOnSkip forbids: %s", field, reason)
	}
	a.skip(reason)
}

// answer reports what came of a question. Any answer but NotFound leaves the rule unjudged.
func (a *audit) answer(answer finding.Answer, at yamlfile.Origin, field, format string, args ...any) {
	a.fault(at, field, format, args...)
	a.findings[len(a.findings)-1].Answer = answer
	switch answer {
	case finding.NotAllowed:
		a.skip("the server did not allow the question")
	case finding.CouldNotAsk:
		a.skip("the server could not be asked")
	}
}

// registryAnswer reports an error of package oci about the image in a field.
func (a *audit) registryAnswer(at yamlfile.Origin, field string, err error) {
	switch oci.StatusOf(err) {
	case oci.Found:
	case oci.NotFound:
		a.answer(finding.NotFound, at, field, "%s: %v; push it, or correct the name", field, err)
	case oci.NotAllowed:
		a.answer(finding.NotAllowed, at, field, "%s: %v", field, err)
	case oci.CouldNotAsk:
		a.answer(finding.CouldNotAsk, at, field, "%s: %v; try again, or pass --offline", field, err)
	}
}
