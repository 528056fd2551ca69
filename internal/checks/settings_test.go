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
	twoBadIcons := newSite(t).
		edit(t, oakMetadata, "iVBOR", "AAAAA").
		edit(t, elmMetadata, "iVBOR", "AAAAA")
	tests := []struct {
		setting      string
		wantErrors   int
		wantFindings int
	}{
		{
			setting:      "severity: {AM0004: warning}",
			wantErrors:   0,
			wantFindings: 2,
		},
		{
			setting:      "severity: {icon: off}",
			wantErrors:   0,
			wantFindings: 0,
		},
		{
			setting:      "waivers: [{rule: AM0004, addon: oak, reason: x}]",
			wantErrors:   1,
			wantFindings: 1,
		},
		{
			setting:      "waivers: [{rule: icon, addon: oak, environments: [stage], reason: x}]",
			wantErrors:   1,
			wantFindings: 1,
		},
		{
			setting:      "waivers: [{rule: icon, addon: oak, environments: [staging], reason: x}]",
			wantErrors:   2,
			wantFindings: 2,
		},
	}

	for _, test := range tests {
		findings := twoBadIcons.withCheckSetting(test.setting).check(t).findings

		assert.Len(t, findings.Errors(), test.wantErrors, test.setting)
		assert.Len(t, findings, test.wantFindings, test.setting)
	}
}

func TestARuleThatIsOffAsksNothing(t *testing.T) {
	s := newSite(t).withCheckSetting("severity: {sku: off, test-harness: off, index-image: off}")

	got := s.check(t)

	assert.Contains(t, got.skips["check/fir/stage install-mode"], "index-image is off")
	assert.Empty(t, s.registry.Requests())
	assert.Zero(t, s.ocm.Requests(ocmtest.TokenPath))
}

func TestAnExcusedFormatHidesNoOtherRule(t *testing.T) {
	s := newSite(t).
		edit(t, oakMetadata, "  - shared", "  - site-o_k").
		withCheckSetting("severity: {field-format: off}")

	f := s.check(t).onlyFinding(t)

	assert.Equal(t, "kubernetes-names", f.Check)
}

func TestEveryOldCodeIsAnAlias(t *testing.T) {
	const codes = 17
	s := newSite(t).withCheckSetting("severity:")
	for code := 1; code <= codes; code++ {
		s = s.appendLine(settingsFile, fmt.Sprintf("    AM%04d: warning", code))
	}

	settings, err := load.Config(s.files.Snapshot(t), "")

	require.NoError(t, err)
	assert.Len(t, settings.Checks.Severity, codes)
	assert.Equal(t, "warning", settings.Checks.Severity["pull-secret"])
}

func TestInvalidSettings(t *testing.T) {
	base := newSite(t)
	tests := []struct {
		site site
		want string
	}{
		{
			site: base.withCheckSetting("severity: {icons: off}"),
			want: `no rule "icons"; did you mean icon?`,
		},
		{
			site: base.withCheckSetting("waivers: [{rule: everything, addon: oak, reason: x}]"),
			want: "check --list shows the rules",
		},
		{
			site: base.withCheckSetting("severity: {icon: off, AM0004: error}"),
			want: "AM0004 and icon are the same rule",
		},
		{
			site: base.withCheckSetting("waivers: [{rule: icon, addon: oak}]"),
			want: "waivers[0].reason is missing",
		},
		{
			site: base.withCheckSetting("waivers: [{rule: icon, addon: oak, reason: x, environments: []}]"),
			want: "waivers[0].environments is empty",
		},
		{
			site: base.edit(t, settingsFile, "Pattern: /harness", "Pattern: ("),
			want: "is not a regular expression",
		},
		{
			site: base.edit(t, settingsFile, "    url: ", "    url: http://ocm.example #"),
			want: "must be an https:// address",
		},
		{
			site: base.appendLine(config.BaselineFile, "version: 2\nnovelty: 1"),
			want: "needs a newer scoper",
		},
	}

	for _, test := range tests {
		_, err := load.Config(test.site.files.Snapshot(t), "")

		assert.ErrorContains(t, err, test.want)
	}
}

// withBaseline adds a baseline that lists the findings for an addon in stage.
func (s site) withBaseline(t *testing.T, addon string, findings finding.List) site {
	place := config.Place{Addon: addon, Environment: "stage"}
	text, err := config.Baseline{place: findings}.File()
	require.NoError(t, err)

	return s.appendLine(config.BaselineFile, string(text))
}

func TestABaselineExcusesEachErrorOnce(t *testing.T) {
	failing := newSite(t).edit(t, oakMetadata, "  - shared", "  - private")
	s := failing.withBaseline(t, "oak", failing.check(t).findings)

	moved := s.edit(t, oakMetadata, "namespaces:\n", "# a note\nnamespaces:\n  - site-first\n").check(t)
	assert.True(t, moved.onlyFinding(t).Baselined)
	assert.Equal(t, finding.Warning, moved.onlyFinding(t).Severity)

	changed := s.edit(t, oakMetadata, "private", "other").check(t)
	assert.Equal(t, finding.Error, changed.onlyFinding(t).Severity)

	repeated := s.edit(t, oakMetadata, "  - private", "  - private\n  - private").check(t)
	assert.Len(t, repeated.findings.Errors(), 1)
}

func TestSettingsAreInputsOfJustTheTargetsThatReadThem(t *testing.T) {
	base := newSite(t)
	before := targetsOf(t, base.files.Snapshot(t))
	tests := []struct {
		site        site
		wantChanged []graph.ID
	}{
		{
			site:        base.withCheckSetting("waivers: [{rule: icon, addon: oak, reason: x}]"),
			wantChanged: []graph.ID{"check/oak/stage"},
		},
		{
			site:        base.withBaseline(t, "elm", finding.List{finding.Errorf("icon", elmMetadata, 1, "x")}),
			wantChanged: []graph.ID{"check/elm/stage"},
		},
		{
			site:        base.withCheckSetting("severity: {unique: warning, upgrade-graph: off}"),
			wantChanged: []graph.ID{"unique/stage"},
		},
		{
			// The line goes under checks.ocm, and no addon is in production.
			site:        base.appendLine(settingsFile, "    environments: {production: 'https://ocm.example'}"),
			wantChanged: nil,
		},
		{
			site:        base.edit(t, settingsFile, "[shared]", "[]"),
			wantChanged: []graph.ID{"check/elm/stage", "check/fir/stage", "check/oak/stage"},
		},
	}

	for _, test := range tests {
		var changed []graph.ID
		for i, after := range targetsOf(t, test.site.files.Snapshot(t)) {
			if after.Digest() != before[i].Digest() {
				changed = append(changed, after.ID)
			}
		}

		assert.Equal(t, test.wantChanged, changed)
	}
}
