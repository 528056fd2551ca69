package released_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/gitlabtest"
)

// freeKeys must stay, but a later release may give them other values: they hold
// sentences for people, or count targets.
var freeKeys = []string{"baseReason", "everything", "fallback", "message", "note", "skipped", "warnings", "why"}

// blankFreeKeys gives all freeKeys within a JSON value the same value.
func blankFreeKeys(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			blankFreeKeys(item)
		}
	case map[string]any:
		for key := range value {
			if slices.Contains(freeKeys, key) {
				value[key] = "anything"
			}
			blankFreeKeys(value[key])
		}
	}
}

// Each plan is made from the released artifacts of the pipelines before it.
func TestPlansAreMadeAgainWithEveryKey(t *testing.T) {
	t.Parallel()
	for _, released := range pipelines {
		t.Run(released.name, func(t *testing.T) {
			_, out := planAgain(t, released)

			for _, name := range []string{"plan.json", "origin.json"} {
				then := parse[any](t, released.file(t, name))
				today := parse[any](t, read(t, filepath.Join(out, name)))
				blankFreeKeys(then)
				blankFreeKeys(today)

				assertKeeps(t, then, today)
			}
		})
	}
}

func (p *project) plan(flags ...string) plan {
	p.t.Helper()
	args := append([]string{"plan", "-o", "json"}, flags...)
	return parse[plan](p.t, p.scoper(args...).succeeded(p.t))
}

func TestReleasedPipelineIsTheBaseOfALaterOne(t *testing.T) {
	t.Parallel()

	later := projectAfter(t, everything).plan()

	assert.Equal(t, everything.plan(t).Head, later.Base)
	assert.Empty(t, later.Targets)
}

func TestNarrowedPipelineIsTheBaseOnlyOfOneThatDoesNoMore(t *testing.T) {
	t.Parallel()
	p := projectAfter(t, narrowed)
	const (
		offline     = "--offline"
		addon       = "--addon-name=birch"
		environment = "--environment=stage"
	)

	assert.Equal(t, narrowed.plan(t).Head, p.plan(offline, addon, environment).Base)

	lastWhole := everything.plan(t).Head
	assert.Equal(t, lastWhole, p.plan(addon, environment).Base, "online")
	assert.Equal(t, lastWhole, p.plan(offline, environment).Base, "every addon")
	assert.Equal(t, lastWhole, p.plan(offline, addon).Base, "every environment")
}

func TestLaterPipelineReusesWhatPassedAndNothingElse(t *testing.T) {
	t.Parallel()
	released := parse[record](t, reusing.file(t, "record.json"))

	later := projectAfter(t, reusing).plan()

	assert.ElementsMatch(t, released.Passed, later.reused())
	assert.Subset(t, later.work(), released.Pending)
}

// report runs the last job of a pipeline, with its released origin and the results
// in out. It returns the record that the job leaves.
func (p *project) report(released pipeline, out string) string {
	p.t.Helper()
	p.env["CI_PIPELINE_SOURCE"] = "parent_pipeline"

	p.scoper("report", "--final", "--origin", released.file(p.t, "origin.json"), "--out", out).succeeded(p.t)
	return read(p.t, filepath.Join(out, "record.json"))
}

// Without results, a record shows the plan: what it reused has passed, and the rest is pending.
func TestOriginGivesTheSamePlan(t *testing.T) {
	t.Parallel()
	for _, released := range pipelines {
		t.Run(released.name, func(t *testing.T) {
			planned := released.plan(t)
			unplanned := slices.DeleteFunc(everything.plan(t).work(), func(id string) bool {
				return slices.Contains(planned.work(), id)
			})

			today := parse[record](t, projectAt(t, released).report(released, t.TempDir()))

			assert.ElementsMatch(t, planned.reused(), today.Passed)
			assert.Subset(t, today.Pending, planned.work())
			for _, id := range unplanned {
				assert.NotContains(t, today.Pending, id)
			}
		})
	}
}

// artifactsOf returns a copy of what the jobs of a pipeline left.
func artifactsOf(t *testing.T, released pipeline) string {
	t.Helper()
	out := t.TempDir()
	require.NoError(t, os.CopyFS(out, os.DirFS(filepath.Join(releaseDir, "pipelines", released.name))))
	require.NoError(t, os.Remove(filepath.Join(out, "record.json")))
	return out
}

func TestResultsGiveTheSameRecord(t *testing.T) {
	t.Parallel()
	released := failed.file(t, "record.json")

	today := projectAt(t, failed).report(failed, artifactsOf(t, failed))

	assertKeeps(t, parse[any](t, released), parse[any](t, today))
	assert.Equal(t, parse[record](t, released).Passed, parse[record](t, today).Passed)
}

// result is the part of result.json that a comment shows.
type result struct {
	ID, Kind, Status       string
	Error, NotDone, Output string
	JobURL                 string
	Findings               []struct{ Message string }
	SkippedRules           []struct{ Check, Reason string }
	Details                struct {
		MergeRequests map[string]string
		Refusal       struct{ Reason string }
	}
}

// mark returns the sign that a comment puts beside the result's target.
func (r result) mark() string {
	if r.Details.Refusal.Reason == "NeedsConfirmation" {
		return "✋"
	}
	return map[string]string{"passed": "✅", "failed": "❌", "blocked": "⛔", "skipped": "➖"}[r.Status]
}

// texts returns what a comment has to repeat of the result.
func (r result) texts() []string {
	texts := []string{r.Error, r.NotDone, r.Output}
	for _, finding := range r.Findings {
		texts = append(texts, finding.Message)
	}
	for _, rule := range r.SkippedRules {
		texts = append(texts, rule.Check, rule.Reason)
	}
	for _, address := range r.Details.MergeRequests {
		texts = append(texts, "]("+address+")")
	}
	return texts
}

func TestResultsAreAllInTheComment(t *testing.T) {
	t.Parallel()
	p := projectAt(t, failed)
	merged := p.gitlab.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{p.head}})

	p.report(failed, artifactsOf(t, failed))

	require.Len(t, p.gitlab.Notes(merged), 1)
	comment := strings.ReplaceAll(p.gitlab.Notes(merged)[0].Body, "`", "")
	assert.Contains(t, comment, "Start the job confirm: cedar stage")

	kinds := map[string]bool{}
	for name, text := range pinnedFolder(t, "pipelines/"+failed.name) {
		if path.Base(name) != "result.json" {
			continue
		}
		released := parse[result](t, text)
		kinds[released.Kind] = true

		markedLink := released.mark() + ` \[[^\]]+\]\(` + regexp.QuoteMeta(released.JobURL) + `\)`
		assert.Regexp(t, markedLink, comment, released.ID)
		for _, text := range released.texts() {
			assert.Contains(t, comment, text, released.ID)
		}
	}
	assert.Len(t, kinds, 9, "the release had nine kinds of target")
}

func TestStatusesStillHoldBackWhatNeedsAFailedTarget(t *testing.T) {
	t.Parallel()
	p := projectAt(t, failed)

	// Offline, a deploy that nothing holds back is skipped.
	for _, c := range []struct {
		name, after, target, want string
	}{
		{"its check passed", "2", "deploy/birch/stage/hive-a", "skipped"},
		{"its check failed", "4", "deploy/dogwood/stage/hive-a", "blocked"},
		{"the check of another addon failed", "2,4", "deploy/birch/stage/hive-a", "skipped"},
		{"its earlier wave was refused", "12", "deploy/cedar/stage/hive-b", "blocked"},
		{"its earlier wave was blocked", "13", "deploy/dogwood/stage/hive-b", "blocked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := artifactsOf(t, failed)
			resultFile := filepath.Join(out, c.target, "result.json")
			require.NoError(t, os.Remove(resultFile))

			ran := p.scoper("run", "--offline", "--out", out, "--after", c.after, c.target)

			require.FileExists(t, resultFile, ran.stderr)
			assert.Equal(t, c.want, parse[result](t, read(t, resultFile)).Status)
		})
	}
}
