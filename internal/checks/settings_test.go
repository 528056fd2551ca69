package checks_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/testutil/ocmtest"
)

func TestSeveritiesAndWaivers(t *testing.T) {
	s := newSite(t).edit(t, oak, "iVBOR", "AAAAA").edit(t, elm, "iVBOR", "AAAAA")
	for setting, want := range map[string][2]int{
		"severity: {AM0004: warning}":                                             {0, 2},
		"severity: {icon: off}":                                                   {0, 0},
		"waivers: [{rule: AM0004, addon: oak, reason: x}]":                        {1, 1},
		"waivers: [{rule: icon, addon: oak, environments: [stage], reason: x}]":   {1, 1},
		"waivers: [{rule: icon, addon: oak, environments: [staging], reason: x}]": {2, 2},
	} {
		findings := s.edit(t, settings, "", "  "+setting).check(t).findings
		assert.Equal(t, want, [2]int{len(findings.Errors()), len(findings)}, setting)
	}
}

func TestARuleThatIsOffAsksNothing(t *testing.T) {
	s := newSite(t).edit(t, settings, "", "  severity: {sku: off, test-harness: off, index-image: off}")
	assert.Contains(t, s.check(t).skips["check/fir/stage install-mode"], "index-image is off")
	assert.Empty(t, s.registry.Requests())
	assert.Zero(t, s.ocm.Requests(ocmtest.TokenPath))
}

func TestAnExcusedFormatHidesNoOtherRule(t *testing.T) {
	s := newSite(t).edit(t, oak, "  - shared", "  - site-o_k").edit(t, settings, "", "  severity: {field-format: off}")
	assert.Equal(t, "kubernetes-names", s.check(t).only(t).Check)
}

func TestEveryOldCodeIsAnAlias(t *testing.T) {
	s := newSite(t).edit(t, settings, "", "  severity:")
	for code := 1; code <= 17; code++ {
		s = s.edit(t, settings, "", fmt.Sprintf("    AM%04d: warning", code))
	}
	c, err := load.Config(s.files.Snapshot(t), "")
	require.NoError(t, err)
	assert.Len(t, c.Checks.Severity, 17)
	assert.Equal(t, "warning", c.Checks.Severity["pull-secret"])
}

func TestFaultySettings(t *testing.T) {
	base := newSite(t)
	for want, s := range map[string]site{
		`no rule "icons"; did you mean icon?`: base.edit(t, settings, "", "  severity: {icons: off}"),
		"check --list shows the rules":        base.edit(t, settings, "", "  waivers: [{rule: everything, addon: oak, reason: x}]"),
		"AM0004 and icon are the same rule":   base.edit(t, settings, "", "  severity: {icon: off, AM0004: error}"),
		"waivers[0].reason is missing":        base.edit(t, settings, "", "  waivers: [{rule: icon, addon: oak}]"),
		"waivers[0].environments is empty":    base.edit(t, settings, "", "  waivers: [{rule: icon, addon: oak, reason: x, environments: []}]"),
		"is not a regular expression":         base.edit(t, settings, "Pattern: /harness", "Pattern: ("),
		"must be an https:// address":         base.edit(t, settings, "    url: ", "    url: http://ocm.example #"),
		"needs a newer scoper":                base.edit(t, config.BaselineFile, "", "version: 2\nnovelty: 1"),
	} {
		_, err := load.Config(s.files.Snapshot(t), "")
		assert.ErrorContains(t, err, want)
	}
}

func (s site) withBaseline(t *testing.T, addon string, findings finding.List) site {
	text, err := config.Baseline{{Addon: addon, Environment: "stage"}: findings}.File()
	require.NoError(t, err)
	return s.edit(t, config.BaselineFile, "", string(text))
}

func TestABaselineExcusesEachErrorOnce(t *testing.T) {
	s := newSite(t).edit(t, oak, "  - shared", "  - private")
	s = s.withBaseline(t, "oak", s.check(t).findings)

	moved := s.edit(t, oak, "namespaces:\n", "# a note\nnamespaces:\n  - site-first\n").check(t).only(t)
	assert.True(t, moved.Baselined)
	assert.Equal(t, finding.Warning, moved.Severity)

	assert.Equal(t, finding.Error, s.edit(t, oak, "private", "other").check(t).only(t).Severity)
	assert.Len(t, s.edit(t, oak, "  - private", "  - private\n  - private").check(t).findings.Errors(), 1)
}

func TestSettingsAreInputsOfJustTheTargetsThatReadThem(t *testing.T) {
	base := newSite(t)
	before := targetsOf(t, base.files.Snapshot(t))
	for want, s := range map[string]site{
		"[check/oak/stage]": base.edit(t, settings, "", "  waivers: [{rule: icon, addon: oak, reason: x}]"),
		"[check/elm/stage]": base.withBaseline(t, "elm", finding.List{finding.Errorf("icon", elm, 1, "x")}),
		"[unique/stage]":    base.edit(t, settings, "", "  severity: {unique: warning, upgrade-graph: off}"),
		"[]":                base.edit(t, settings, "", "    environments: {production: 'https://ocm.example'}"),
		"[check/elm/stage check/fir/stage check/oak/stage]": base.edit(t, settings, "[shared]", "[]"),
	} {
		var changed []graph.ID
		for i, after := range targetsOf(t, s.files.Snapshot(t)) {
			if after.Digest() != before[i].Digest() {
				changed = append(changed, after.ID)
			}
		}
		assert.Equal(t, want, fmt.Sprint(changed))
	}
}
