package example

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/run"
	"scoper/internal/testutil/repotest"
)

const cedarCSV = "addons/cedar/helper/0.3.0/manifests/helper.clusterserviceversion.yaml"

func TestANewKindIsPlanned(t *testing.T) {
	base := demo(t).With(repotest.Files{
		"addons/atlas/badge.txt": "kept",
		"addons/cedar/badge.txt": "old",
	})
	p := newProject(t, base, repotest.Files{
		"addons/cedar/badge.txt": "new",
		"addons/ember/probe.txt": "ping",
	})

	plan := p.scoper(0, onBranch, "plan")

	assert.Regexp(t, `~ badge/cedar\n +addons/cedar/badge.txt:1  firstLine: old → new`, plan)
	assert.Regexp(t, `\+ probe/ember/stage/a\n +\+ probe/ember/stage/b\n +addons/ember/probe.txt  \(added\)`, plan)
	assert.Contains(t, p.scoper(0, onBranch, "why", "badge/atlas"), "badge/atlas is skipped")

	// Every other target is counted as skipped.
	all := strings.Count(p.scoper(0, onBranch, "plan", "--all", "-o", "json"), `"change":`)
	assert.Contains(t, plan, fmt.Sprintf("3 targets to run, %d skipped.", all-3))
}

func TestAKindThatDeclaresNothingNeverApplies(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{
		"addons/ember/badge.txt":    "x",
		"addons/ember/probe.txt":    "x",
		"addons/ember/spelling.txt": "x",
		"addons/ember/upload.txt":   "x",
	})

	release := p.pipeline(onMain)
	for _, name := range []string{"badge: ember", "probe: ember stage a", "probe: ember stage b"} {
		require.Contains(t, release.Jobs, name)
		assert.NotContains(t, release.Jobs[name].Script[0], "--apply", name)
	}

	// Nor does it see the flag when a person, or a job that it shares, passes it.
	p.scoper(0, onMain, "run", "--apply")
	assert.Equal(t, "dry run", p.result("badge/ember").Summary)
	assert.Equal(t, "dry run", p.result("probe/ember/stage/a").Summary)
	assert.Equal(t, "dry run", p.result("spelling/ember").Summary)
	assert.Equal(t, "applied", p.result("upload/ember").Summary)
}

func TestAKindThatDeclaresNothingIsSkippedOffline(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{
		"addons/ember/badge.txt":    "x",
		"addons/ember/spelling.txt": "x",
	})

	p.scoper(0, onBranch, "run", "--offline")

	assert.Equal(t, run.Skipped, p.result("badge/ember").Status)
	assert.Equal(t, run.Passed, p.result("spelling/ember").Status)
}

func TestOnlyTheDefaultBranchChangesTheWorldOrReachesShards(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{
		"addons/ember/badge.txt":  "x",
		"addons/ember/probe.txt":  "x",
		"addons/ember/banner.txt": "x",
		"addons/ember/upload.txt": "x",
	})

	assert.Equal(t, []string{"badge: ember", "scoper-report"}, p.pipeline(onBranch).jobNames())

	assert.Equal(t, []string{
		"badge: ember",
		"banner: ember stage a",
		"banner: ember stage b",
		"check: ember",
		"confirm-banner: ember stage",
		"probe: ember stage a",
		"probe: ember stage b",
		"scoper-report",
	}, p.pipeline(onMain).jobNames())
}

func TestANewKindGetsTheJobThatItDeclares(t *testing.T) {
	base := demo(t)
	p := newProject(t, base, base.Edited(t, cedarCSV, "An operator", "The operator").With(repotest.Files{
		"addons/cedar/banner.txt": "x",
	}))

	jobs := p.pipeline(onMain).Jobs

	second := jobs["banner: cedar stage b"]
	assert.Equal(t, "notify-wave-2", second.Stage)
	assert.Equal(t, []any{"index: cedar", "banner: cedar stage a"}, second.Needs)
	assert.Empty(t, second.When, "it must not start after a failure")
	assert.Equal(t, "stage/b/cedar", second.Environment.Name)
	assert.Equal(t, "scoper/banner/stage", second.ResourceGroup, "it checks the tip, and may be packed elsewhere")
	assert.Regexp(t, `--apply banner/cedar/stage/b$`, second.Script[0])

	confirm := jobs["confirm-banner: cedar stage"]
	assert.Equal(t, "manual", confirm.When)
	assert.Regexp(t, `--confirm cedar .* banner/cedar/stage/a banner/cedar/stage/b$`, confirm.Script[0])
}

func TestEachEnvironmentIsChangedByAJobOfItsOwn(t *testing.T) {
	base := repotest.Demo(t).With(repotest.Files{
		".scoper.yaml": "environments: {production: {manual: true}}\n",
	})
	edited := base.Edited(t, "addons/delta/metadata/stage/addon.yaml", "description: ", "description: New. ")
	p := newProject(t, base, edited.With(repotest.Files{"addons/delta/listing.txt": "x"}))

	jobs := p.pipeline(onMain).Jobs

	stage := jobs["listing: delta stage"]
	assert.Equal(t, []any{"check: delta"}, stage.Needs)
	assert.Empty(t, stage.When)
	assert.Equal(t, "stage/all/delta/listing", stage.Environment.Name)
	assert.Regexp(t, `--apply listing/delta/stage$`, stage.Script[0])

	production := jobs["listing: delta production"]
	assert.Equal(t, "manual", production.When)
	assert.Equal(t, "production/all/delta/listing", production.Environment.Name)

	confirm := jobs["confirm-listing: delta production"]
	assert.Equal(t, "scoper/listing/production", confirm.ResourceGroup)
	assert.Equal(t, confirm.ResourceGroup, production.ResourceGroup, "the two could run at once")
}

func TestNothingIsAppliedAfterTheIndexHasFailed(t *testing.T) {
	base := demo(t)
	newIndex := base.Edited(t, cedarCSV, "An operator", "The operator")
	checkJobWith := func(file string) job {
		p := newProject(t, base, newIndex.With(repotest.Files{file: "x"}))

		return p.pipeline(onMain).Jobs["check: cedar"]
	}

	harmless := checkJobWith("addons/cedar/spelling.txt")
	assert.Equal(t, []any{"index: cedar"}, harmless.Needs)
	assert.Equal(t, "always", harmless.When)

	applying := checkJobWith("addons/cedar/upload.txt")
	assert.Equal(t, []any{"index: cedar"}, applying.Needs)
	assert.Empty(t, applying.When)
}

func TestANewKindIsPacked(t *testing.T) {
	const (
		addons  = 30
		maxJobs = 16
	)

	base := repotest.Fleet(t, addons, "stage").With(repotest.Files{
		".scoper.yaml": twoWaves + fmt.Sprintf("pipeline: {maxJobs: %d}\n", maxJobs),
	})
	changed := repotest.Files{}
	for i := range addons {
		for _, file := range []string{"badge.txt", "probe.txt", "banner.txt"} {
			changed["addons/"+repotest.FleetName(i)+"/"+file] = "x"
		}
	}
	failing := repotest.FleetName(7)
	changed["addons/"+failing+"/banner.txt"] = "fail"
	p := newProject(t, base, changed)

	release := p.pipeline(onMain)
	require.LessOrEqual(t, len(release.Jobs), maxJobs)

	for _, args := range release.automaticRuns() {
		status := 0
		if slices.Contains(args, "banner/"+failing+"/stage/a") || slices.Contains(args, "banner/"+failing+"/stage/b") {
			status = 1
		}
		p.scoper(status, onMain, args...)
	}

	// Every target has been performed, and one addon's failure has held back only its own next wave.
	for i := range addons {
		addon := repotest.FleetName(i)
		assert.Equal(t, "dry run", p.result(graph.NewID("badge", addon)).Summary)
		assert.Equal(t, "dry run", p.result(graph.NewID("probe", addon, "stage", "a")).Summary)
		assert.Equal(t, "dry run", p.result(graph.NewID("probe", addon, "stage", "b")).Summary)

		lastWave := p.result(graph.NewID("banner", addon, "stage", "b"))
		if addon == failing {
			assert.Equal(t, run.Blocked, lastWave.Status)
		} else {
			assert.Equal(t, "applied", lastWave.Summary)
		}
	}
}

func TestANewKindIsVerified(t *testing.T) {
	base := demo(t).With(repotest.Files{
		"addons/ember/probe.txt":    "one",
		"addons/ember/spelling.txt": "one\nrest",
	})

	t.Run("by its inputs", func(t *testing.T) {
		p := newProject(t, base, repotest.Files{"addons/ember/probe.txt": "two"})

		assert.Contains(t, p.scoper(0, onBranch, "verify"), "2 selected (0 with the same output)")
	})

	t.Run("by its output", func(t *testing.T) {
		p := newProject(t, base, repotest.Files{"addons/ember/spelling.txt": "two\nrest"})

		assert.Contains(t, p.scoper(0, onBranch, "verify"), "1 selected (1 with the same output)")
	})

	t.Run("with an input that is not compared", func(t *testing.T) {
		p := newProject(t, base, repotest.Files{"addons/ember/spelling.txt": "one\nanother rest"})

		assert.Contains(t, p.scoper(1, onBranch, "verify"), "MISSED spelling/ember")
	})
}

func TestANewKindIsShownInTheComment(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{
		"addons/ember/badge.txt":    "x",
		"addons/ember/banner.txt":   "@all",
		"addons/ember/spelling.txt": "x",
	})

	planned := p.scoper(0, onBranch, "report", "--dry-run")
	assert.Contains(t, planned, "| Addon | badge | Check | Index | Render | Deploy | Banners |")
	assert.Contains(t, planned, "| `ember` | ⏳ badge | ⏳ spelling |  |  |  | ⏭️ `stage/a`<br>⏭️ `stage/b` |")
	assert.Contains(t, planned, "<summary>New banners</summary>\n\n- `a` will show `@all`")

	p.scoper(0, onMain, "run", "--apply")

	final := p.scoper(0, onMain, "report", "--dry-run", "--final")
	assert.Contains(t, final, "| `ember` | ✅ badge | ✅ spelling |  |  |  | ✅ `stage/a`<br>✅ `stage/b` |")
	assert.Contains(t, final, "✅ `banner/ember/stage/b` applied")
}

func TestADeclarationThatCannotWorkIsRefused(t *testing.T) {
	assert.PanicsWithValue(t, `kinds: "check" is registered twice`, func() {
		kinds.Register(load.Finder{Kind: &graph.Kind{Name: kinds.Check}})
	})

	assert.PanicsWithValue(t, `kinds: "online" is verified by its output, so it must run offline`, func() {
		kinds.Register(load.Finder{Kind: &graph.Kind{Name: "online", Verify: graph.ByOutput}})
	})
}
