package checks_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/checks"
	"scoper/internal/finding"
	"scoper/internal/testutil/bundlestest"
)

func TestEveryRulePasses(t *testing.T) {
	v := newSite(t).check(t)
	assert.Empty(t, v.findings)
	assert.Empty(t, v.skips)
}

func TestOneFaultGivesOneFinding(t *testing.T) {
	base := newSite(t)
	for _, c := range faults() {
		t.Run(c.rule+"/"+c.says, func(t *testing.T) {
			s := base.edit(t, c.file, c.old, c.new)
			f := s.check(t).only(t)
			says, warns := strings.CutPrefix(c.says, "warning: ")
			assert.Equal(t, c.rule, f.Check)
			assert.Equal(t, warns, f.Severity == finding.Warning)
			assert.Contains(t, f.Message, says)
			require.Equal(t, cmp.Or(c.in, c.file), f.Path)
			s.assertLine(t, f, cmp.Or(c.line, c.new))
		})
	}
}

func TestAMisnamedFileIsNoRemovedAddon(t *testing.T) {
	s := newSite(t)
	s.files = s.files.With(bundlestest.Files{strings.TrimSuffix(fir, "yaml") + "yml": s.files[fir]}).Without(fir)
	assert.Equal(t, "addons/fir/metadata/stage/addon.yml:1: rename this file to addon.yaml [unreadable]", s.check(t).findings.String())
}

func TestBundlesWithoutTheirConfigFailTheCheck(t *testing.T) {
	const feed = "addons/oak/main/config.yaml"
	s := newSite(t)
	s.files = s.files.Without(feed)
	assert.Contains(t, s.check(t).only(t).String(), feed+":1: this file is missing")
}

func TestALegacyFolderIsNamedAsAVersion(t *testing.T) {
	s := newSite(t)
	next := strings.ReplaceAll(s.files[elmCSV], "0.2.0", "0.3.0")
	s.files["addons/elm/bundles/v0.3.0/csv.yaml"] = next
	assert.Empty(t, s.check(t).findings)
	s.files["addons/elm/bundles/next/csv.yaml"] = next
	assert.Contains(t, s.check(t).only(t).String(), "bundles/next/csv.yaml:1: the folder next is not named as a version")
}

func TestABlankExtraResourceWarnsUnlessItIsATemplate(t *testing.T) {
	s := newSite(t)
	s.files[extra] = "# nothing\n"
	assert.Contains(t, s.check(t).only(t).String(), extra+":1: warning: the file holds no object")
	s.files[extra] = "{% if false %}kind: A{% endif %}"
	assert.Empty(t, s.check(t).findings)
}

func TestEveryRuleHasAFailingCase(t *testing.T) {
	all := faults()
	for _, rule := range checks.Rules() {
		if rule.Group != checks.Bundles && rule.Name != checks.RuleUnique && rule.Name != "unreadable" {
			assert.True(t, slices.ContainsFunc(all, func(f fault) bool { return f.rule == rule.Name }), rule.Name)
		}
	}
}

func TestAllFaultsComeAtOnce(t *testing.T) {
	s := newSite(t).edit(t, oak, "installMode:", "instalMode:").edit(t, oak, "iVBOR", "AAAAA").edit(t, oak, `"3"`, "x").edit(t, oak, "value: small}]", "value: big}]")
	v := s.check(t)
	var rules []string
	for _, f := range v.findings {
		rules = append(rules, f.Check)
	}
	assert.Equal(t, []string{"icon", "schema", "parameters", "parameters"}, rules)
	assert.Equal(t, map[string]string{"check/oak/stage install-mode": "installMode in " + oak + " is not valid"}, v.skips)
}

func TestWhatCannotBeReadIsSkipped(t *testing.T) {
	base := newSite(t)
	v := base.edit(t, elm, "", "oops: [").check(t)
	assert.Equal(t, "syntax", v.only(t).Check)
	for _, skipped := range []string{"check/elm/stage icon", "check/elm/stage sku", "check/oak/stage required-addon", "unique/stage unique"} {
		assert.Contains(t, v.skips, skipped)
	}

	v = base.edit(t, newCSV, "", "oops: [").check(t)
	assert.Empty(t, v.findings, "the bundle's own target reports it")
	assert.Contains(t, v.skips["check/oak/stage csv-permissions"], "addons/oak/main/1.10.0 cannot be read")

	v = base.edit(t, fir, ":good", ":summary").check(t)
	assert.Empty(t, v.findings)
	assert.Contains(t, v.skips["check/fir/stage csv-deployments"], "does not hold the whole CSV")
	assert.NotContains(t, v.skips, "check/fir/stage install-mode")
}

func TestAllowedForms(t *testing.T) {
	base := newSite(t)
	for name, s := range map[string]site{
		"no catalog":           base.edit(t, fir, "indexImage:", "addonImageSetVersion: null #"),
		"logging namespace":    base.edit(t, fir, "targetNamespace: site-fir", "targetNamespace: openshift-logging"),
		"disabled requirement": base.edit(t, oak, "enabled: true, data: {id: elm}", "enabled: false, data: {id: ash}"),
		"imageset's own secret": base.edit(t, newSet, "",
			"pullSecretName: other\nconfig: {secrets: [{name: other, vaultPath: a, version: 1, fields: [], type: Opaque}]}"),
		"digits in names":   base.edit(t, fir, "addon-fir", "addon-3fir").edit(t, fir, "id: fir", "id: 3fir"),
		"folded icon":       base.edit(t, oak, "icon: iVBORw0K", "icon: >\n  iVBORw0K\n  "),
		"plain icon":        base.edit(t, oak, "icon: iVBORw0K", "icon: iVBORw0K\n  "),
		"windows":           base.edit(t, oak, "id: oak\n", "\ufeff---\nid: oak\n").edit(t, oak, "", "...").edit(t, oak, "\n", "\r\n"),
		"anchors":           base.edit(t, fir, "ocmQuotaCost: 1", "x-cost: &cost {ocmQuotaCost: 1}\n<<: *cost"),
		"several documents": base.edit(t, extra, "", "---\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"),
	} {
		v := s.check(t)
		assert.Empty(t, v.findings, name)
		assert.Empty(t, v.skips, name)
	}
}

func TestUniqueNamesEachAddonInvolved(t *testing.T) {
	s := newSite(t).edit(t, elm, "The elm addon", "The oak addon")
	assert.Equal(t, elm+`:2: name "The oak addon" is also in `+oak+"; give each addon its own [unique]\n"+
		oak+`:2: name "The oak addon" is also in `+elm+"; give each addon its own [unique]", s.check(t).findings.String())

	waived := s.edit(t, settings, "", "  waivers: [{rule: unique, addon: elm, reason: It replaces oak.}]")
	assert.Equal(t, oak, waived.check(t).only(t).Path)

	byQuota := s.edit(t, settings, "", "  uniqueFields: [ocmQuotaName]").check(t)
	require.Len(t, byQuota.findings, 3)
	assert.Equal(t, "ocmQuotaName", byQuota.findings[0].Field)
}

// Each of these has one defect, on which managed-tenants-cli fails.
func TestRepositoriesThatTheOldToolRefuses(t *testing.T) {
	reasons, err := filepath.Glob("testdata/invalid/*/why.txt")
	require.NoError(t, err)
	require.NotEmpty(t, reasons)
	for _, why := range reasons {
		t.Run(filepath.Base(filepath.Dir(why)), func(t *testing.T) {
			text, err := os.ReadFile(why)
			require.NoError(t, err)
			root := t.TempDir()
			require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Dir(why))))
			f := site{offline: true}.checkFiles(t, bundlestest.Open(t, root)).only(t)
			want := strings.Split(string(text), " | ")
			assert.Equal(t, finding.Error, f.Severity)
			assert.Equal(t, want[0], f.Path)
			if f.Field != "" {
				assert.Equal(t, want[1], f.Field)
			}
		})
	}
}
