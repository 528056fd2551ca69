package checks_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/checks"
	"scoper/internal/finding"
	"scoper/internal/testutil/bundlestest"
)

func TestEveryRulePasses(t *testing.T) {
	got := newSite(t).check(t)

	assert.Empty(t, got.findings)
	assert.Empty(t, got.skips)
}

func TestOneMistakeGivesOneFinding(t *testing.T) {
	base := newSite(t)
	for _, test := range allMistakes() {
		t.Run(test.rule+"/"+test.message, func(t *testing.T) {
			var s site
			if test.old == "" {
				s = base.appendLine(test.file, test.new)
			} else {
				s = base.edit(t, test.file, test.old, test.new)
			}

			f := s.check(t).onlyFinding(t)

			assert.Equal(t, test.rule, f.Check)
			assert.Equal(t, test.warning, f.Severity == finding.Warning)
			assert.Contains(t, f.Message, test.message)
			require.Equal(t, cmp.Or(test.reportedIn, test.file), f.Path)
			s.assertOnLineWith(t, f, cmp.Or(test.onLineWith, test.new))
		})
	}
}

func TestAMisnamedFileIsNoRemovedAddon(t *testing.T) {
	const misnamed = "addons/fir/metadata/stage/addon.yml"
	s := newSite(t)
	s.files = s.files.With(bundlestest.Files{misnamed: s.files[firMetadata]}).Without(firMetadata)

	got := s.check(t)

	assert.Equal(t, misnamed+":1: rename this file to addon.yaml [unreadable]", got.findings.String())
}

func TestBundlesWithoutTheirConfigFailTheCheck(t *testing.T) {
	s := newSite(t)
	s.files = s.files.Without(oakBundlesConfig)

	f := s.check(t).onlyFinding(t)

	assert.Contains(t, f.String(), oakBundlesConfig+":1: this file is missing")
}

func TestAFlatFolderIsNamedAsAVersion(t *testing.T) {
	s := newSite(t)
	nextCSV := strings.ReplaceAll(s.files[elmCSV], "0.2.0", "0.3.0")

	s.files["addons/elm/bundles/v0.3.0/csv.yaml"] = nextCSV
	assert.Empty(t, s.check(t).findings)

	s.files["addons/elm/bundles/next/csv.yaml"] = nextCSV
	f := s.check(t).onlyFinding(t)
	assert.Contains(t, f.String(), "bundles/next/csv.yaml:1: the folder next is not named as a version")
}

func TestABlankExtraResourceWarnsUnlessItIsATemplate(t *testing.T) {
	s := newSite(t)

	s.files[oakExtra] = "# nothing\n"
	f := s.check(t).onlyFinding(t)
	assert.Contains(t, f.String(), oakExtra+":1: warning: the file holds no object")

	s.files[oakExtra] = "{% if false %}kind: A{% endif %}"
	assert.Empty(t, s.check(t).findings)
}

func TestEveryRuleHasAFailingCase(t *testing.T) {
	hasCase := map[string]bool{}
	for _, test := range allMistakes() {
		hasCase[test.rule] = true
	}

	for _, rule := range checks.Rules() {
		isBetweenAddons := rule.Name == checks.RuleUnique || rule.Name == checks.RuleSharedNamespace
		testedElsewhere := rule.Group == checks.Bundles || isBetweenAddons || rule.Name == "unreadable"
		if !testedElsewhere {
			assert.True(t, hasCase[rule.Name], rule.Name)
		}
	}
}

func TestTheRulesOfOneReleaseExist(t *testing.T) {
	var names []string
	for _, rule := range checks.Rules() {
		names = append(names, rule.Name)
	}

	assert.Subset(t, names, finding.RulesOfOneRelease())
}

func TestAllMistakesAreReportedAtOnce(t *testing.T) {
	s := newSite(t).
		edit(t, oakMetadata, "installMode:", "instalMode:").
		edit(t, oakMetadata, "iVBOR", "AAAAA").
		edit(t, oakMetadata, `"3"`, "x").
		edit(t, oakMetadata, "value: small}]", "value: big}]")

	got := s.check(t)

	var rules []string
	for _, f := range got.findings {
		rules = append(rules, f.Check)
	}
	assert.Equal(t, []string{"icon", "schema", "parameters", "parameters"}, rules)

	wantSkips := map[string]string{
		"check/oak/stage install-mode": "installMode in " + oakMetadata + " is not valid",
	}
	assert.Equal(t, wantSkips, got.skips)
}

func TestWhatCannotBeReadIsSkipped(t *testing.T) {
	base := newSite(t)

	t.Run("addon.yaml", func(t *testing.T) {
		got := base.appendLine(elmMetadata, "oops: [").check(t)

		assert.Equal(t, "syntax", got.onlyFinding(t).Check)
		assert.Contains(t, got.skips, "check/elm/stage icon")
		assert.Contains(t, got.skips, "check/elm/stage sku")
		assert.Contains(t, got.skips, "check/oak/stage required-addon")
		assert.Contains(t, got.skips, "unique/stage unique")
	})

	t.Run("a CSV in the repository", func(t *testing.T) {
		got := base.appendLine(newCSV, "oops: [").check(t)

		assert.Empty(t, got.findings, "the bundle's own target reports it")
		assert.Contains(t, got.skips["check/oak/stage csv-permissions"], "addons/oak/main/1.10.0 cannot be read")
	})

	t.Run("a CSV that the index image only summarizes", func(t *testing.T) {
		got := base.edit(t, firMetadata, ":good", ":summary").check(t)

		assert.Empty(t, got.findings)
		assert.Contains(t, got.skips["check/fir/stage csv-deployments"], "does not hold the whole CSV")
		assert.NotContains(t, got.skips, "check/fir/stage install-mode")
	})
}

func TestAllowedForms(t *testing.T) {
	base := newSite(t)
	sites := map[string]site{
		"no catalog": base.
			edit(t, firMetadata, "indexImage:", "addonImageSetVersion: null #"),
		"logging namespace": base.
			edit(t, firMetadata, "targetNamespace: site-fir", "targetNamespace: openshift-logging"),
		"disabled requirement": base.
			edit(t, oakMetadata, "enabled: true, data: {id: elm}", "enabled: false, data: {id: ash}"),
		"imageset's own secret": base.
			appendLine(newImageset, "pullSecretName: other").
			appendLine(newImageset,
				"config: {secrets: [{name: other, vaultPath: a, version: 1, fields: [], type: Opaque}]}"),
		"digits in names": base.
			edit(t, firMetadata, "addon-fir", "addon-3fir").
			edit(t, firMetadata, "id: fir", "id: 3fir"),
		"folded icon": base.
			edit(t, oakMetadata, "icon: iVBORw0K", "icon: >\n  iVBORw0K\n  "),
		"plain icon": base.
			edit(t, oakMetadata, "icon: iVBORw0K", "icon: iVBORw0K\n  "),
		"windows": base.
			edit(t, oakMetadata, "id: oak\n", "\ufeff---\nid: oak\n").
			appendLine(oakMetadata, "...").
			edit(t, oakMetadata, "\n", "\r\n"),
		"anchors": base.
			edit(t, firMetadata, "ocmQuotaCost: 1", "x-cost: &cost {ocmQuotaCost: 1}\n<<: *cost"),
		"several documents": base.
			appendLine(oakExtra, "---\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"),
	}

	for name, s := range sites {
		got := s.check(t)

		assert.Empty(t, got.findings, name)
		assert.Empty(t, got.skips, name)
	}
}

func TestUniqueNamesEachAddonInvolved(t *testing.T) {
	s := newSite(t).edit(t, elmMetadata, "The elm addon", "The oak addon")

	const (
		inElm = elmMetadata + `:2: name "The oak addon" is also in ` + oakMetadata
		inOak = oakMetadata + `:2: name "The oak addon" is also in ` + elmMetadata
		end   = "; give each addon its own [unique]"
	)
	assert.Equal(t, inElm+end+"\n"+inOak+end, s.check(t).findings.String())

	waived := s.withCheckSetting("waivers: [{rule: unique, addon: elm, reason: It replaces oak.}]").check(t)
	assert.Equal(t, oakMetadata, waived.onlyFinding(t).Path)

	byQuota := s.withCheckSetting("uniqueFields: [ocmQuotaName]").check(t)
	require.Len(t, byQuota.findings, 3)
	assert.Equal(t, "ocmQuotaName", byQuota.findings[0].Field)
}

// Each of these has one defect, on which managed-tenants-cli fails. Its why.txt
// begins with the file and the field of the defect, separated by " | ".
func TestRepositoriesThatTheOldToolRefuses(t *testing.T) {
	whyFiles, err := filepath.Glob("testdata/invalid/*/why.txt")
	require.NoError(t, err)
	require.NotEmpty(t, whyFiles)

	for _, whyFile := range whyFiles {
		repository := filepath.Dir(whyFile)
		t.Run(filepath.Base(repository), func(t *testing.T) {
			why, err := os.ReadFile(whyFile)
			require.NoError(t, err)
			columns := strings.Split(string(why), " | ")
			wantPath := columns[0]
			wantField := columns[1]
			root := t.TempDir()
			require.NoError(t, os.CopyFS(root, os.DirFS(repository)))

			f := site{offline: true}.checkFiles(t, bundlestest.Open(t, root)).onlyFinding(t)

			assert.Equal(t, finding.Error, f.Severity)
			assert.Equal(t, wantPath, f.Path)
			if f.Field != "" {
				assert.Equal(t, wantField, f.Field)
			}
		})
	}
}
