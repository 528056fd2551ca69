package setup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/cli/setup"
)

const ownWorkflow = "workflow: {rules: [{when: always}]}\n"

// assertTrouble checks that a project's only trouble is the named one, and what it says.
func assertTrouble(t *testing.T, pipeline, name string, verdict setup.Verdict, says string) {
	t.Helper()

	found := troubles(t, project(pipeline))
	concern := found[name]

	assert.Len(t, found, 1, pipeline)
	assert.Equal(t, verdict, concern.Verdict, pipeline)
	assert.Contains(t, concern.Message+concern.Fix+concern.Lines, says, pipeline)
}

func TestOnlyWithoutRefsIsForBranchesWhateverTheWorkflow(t *testing.T) {
	leftOut := []string{
		`unit: {only: {changes: ["src/**/*"]}}`,
		`unit: {only: {variables: [$SKIP == null]}}`,
		`unit: {only: [branches], except: {changes: ["*.md"]}}`,
		`unit: {except: {refs: [merge_requests], variables: [$SKIP]}}`,
	}
	kept := []string{
		`unit: {only: {refs: [branches, merge_requests], changes: ["src/**/*"]}}`,
		`unit: {except: {variables: [$SKIP]}}`,
		`unit: {only: null, rules: null}`,
	}

	for _, workflow := range []string{"", ownWorkflow} {
		for _, job := range leftOut {
			assertTrouble(t, included+workflow+job, "merge request jobs", setup.Broken, "not in it: unit.")
		}
		for _, job := range kept {
			assert.Empty(t, troubles(t, project(included+workflow+job)), job)
		}
	}
}

func TestTheTemplateMustNotBringAReleaseJobIntoMergeRequests(t *testing.T) {
	const release = "release: {script: [npm publish], except: [branches]}\n"

	drawnIn := []string{
		release,
		"release: {except: [branches], when: manual}",
		"release: {except: [branches], allow_failure: true}",
		"release: {except: [pushes]}",
		"release: {except: {variables: [$CI_COMMIT_BRANCH]}}",
	}
	for _, job := range drawnIn {
		assertTrouble(t, included+job, "merge request jobs", setup.Broken, "branch: release.Give each `only: [tags]`")
	}

	both := included + release + "unit: {only: [branches]}"
	assertTrouble(t, both, "merge request jobs", setup.Broken, "branch: release.")
	assertTrouble(t, both, "merge request jobs", setup.Broken, "not in it: unit.")

	assert.Contains(t, troubles(t, project(release)), "merge request jobs", "before the include is added")

	unchanged := []string{
		ownWorkflow + release,
		"release: {except: [branches], only: [tags]}",
		"release: {except: [branches], only: [branches, tags]}",
		"release: {except: [branches, merge_requests]}",
		"review: {only: [merge_requests]}",
		"unit: {except: [main]}",
	}
	for _, pipeline := range unchanged {
		assert.Empty(t, troubles(t, project(included+pipeline)), pipeline)
	}
}

func TestAJobForSomeBranchesLeavesDoubt(t *testing.T) {
	leftOut := []string{
		"unit: {rules: [{if: $CI_COMMIT_BRANCH =~ /^feature/}]}",
		"unit: {only: ['/^feature-.*$/']}",
	}
	for _, job := range leftOut {
		assertTrouble(t, included+job, "merge request jobs", setup.Unsure, "not for their merge requests: unit.")
	}

	others := []string{
		"unit: {rules: [{if: $CI_COMMIT_REF_NAME =~ /^feature/}]}",
		"ship: {rules: [{if: $CI_COMMIT_BRANCH =~ /^(main|master)$/}]}",
		"ship: {rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}",
		"ship: {rules: [{if: $CI_COMMIT_TAG =~ /^v/}]}",
		"ship: {only: [/^v/], except: [branches]}",
	}
	for _, job := range others {
		assert.Empty(t, troubles(t, project(included+job)), job)
	}
}

func TestOverridesThatDisarmScopersJobs(t *testing.T) {
	faults := map[string]string{
		"{rules: [{when: never}]}":               "does not run for merge requests",
		"{rules: [{if: $CI_COMMIT_BRANCH}]}":     "does not run for merge requests",
		"{rules: [{if: $CI_MERGE_REQUEST_IID}]}": "does not run for the default branch",
		"{rules: null, only: [branches]}":        "does not run for merge requests",
		"{only: [main]}":                         "has `only` or `except`",
		"{when: manual}":                         "is manual",
		"{rules: [{when: manual}]}":              "is manual",
		"{allow_failure: true}":                  "has `allow_failure`",
		"{allow_failure: {exit_codes: 2}}":       "has `allow_failure`",
		"{rules: [{allow_failure: true}]}":       "has `allow_failure`",
	}
	doubtful := []string{
		`{rules: [{if: $CI_PROJECT_PATH == "a/b"}]}`,
		"{rules: [!reference [.elsewhere, rules]]}",
	}
	harmless := []string{
		"{allow_failure: false, interruptible: true}",
		"{rules: [{if: $CI_COMMIT_TAG, when: manual, allow_failure: true}, {when: on_success}]}",
		`{rules: [{if: $CI_MERGE_REQUEST_IID}, {if: $CI_COMMIT_BRANCH == "master"}]}`,
	}

	for _, job := range []string{"scoper-plan", "scoper-run"} {
		start := included + job + ": "

		for override, says := range faults {
			assertTrouble(t, start+override, "overrides", setup.Broken, job+" "+says)
		}
		for _, override := range doubtful {
			assertTrouble(t, start+override, "overrides", setup.Unsure, job)
		}
		for _, override := range harmless {
			assert.Empty(t, troubles(t, project(start+override)), override)
		}
	}
}
