package setup_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/ci/templates"
	"scoper/internal/cli/setup"
	"scoper/internal/config"
)

const (
	entry    = "{local: ci/scoper.yml, inputs: {image: scoper}}"
	included = "include: [" + entry + "]\n"
	unitJob  = "unit: {script: [make]}\n"

	// bareTemplate defines scoper's jobs without guarding them against the project.
	bareTemplate = `spec: {inputs: {image: {}}}
---
scoper-plan: {stage: test, script: [scoper], rules: [{when: on_success}]}
scoper-run: {stage: test, trigger: {}, rules: [{when: on_success}]}`
)

// project returns a project with this pipeline and the template. more holds paths and contents in turn.
func project(pipeline string, more ...string) setup.Project {
	files := fstest.MapFS{
		setup.PipelineFile: {Data: []byte(pipeline)},
		setup.IncludeFile:  {Data: []byte(templates.Scoper)},
	}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}

	return setup.Project{Files: files}
}

// troubles returns the concerns that are not fine, by name.
func troubles(t *testing.T, p setup.Project) map[string]setup.Concern {
	concerns, err := setup.Review(p)
	require.NoError(t, err)

	found := map[string]setup.Concern{}
	for _, concern := range concerns {
		if concern.Verdict != setup.Fine {
			found[concern.Name] = concern
		}
	}

	return found
}

func TestProjectsThatNeedNoChange(t *testing.T) {
	pipelines := map[string]string{
		"nothing else":   "",
		"no workflow":    unitJob,
		"defaults":       "default: {before_script: [npm ci], services: [db], tags: [a]}\ncache: {paths: [x]}\n" + unitJob,
		"no checkout":    "variables: {GIT_STRATEGY: none, GIT_DEPTH: 1, SCOPER_ADDONS: {description: Which}}",
		"not forwarded":  "variables: {SCOPER_APPLY: 'true'}\nscoper-run: {inherit: {variables: false}}",
		"a release job":  "ship: {script: [x], only: [main, tags]}",
		"an optional":    "try: {script: [x], only: [branches], allow_failure: true}",
		"rules for both": "unit: {script: [x], rules: [{if: $CI_COMMIT_BRANCH || $CI_MERGE_REQUEST_IID}]}",
		"the usual workflow": unitJob + `workflow:
  rules:
    - {if: '$CI_COMMIT_TITLE =~ /^draft/i', when: never}
    - if: ($CI_PIPELINE_SOURCE == 'merge_request_event' && $SKIP == null)
    - if: $CI_COMMIT_BRANCH == "master"`,
	}

	for name, pipeline := range pipelines {
		assert.Empty(t, troubles(t, project(included+pipeline)), name)
	}
}

func TestEachTroubleIsFoundWithItsFix(t *testing.T) {
	withSettings := project(included + "variables: {LEVEL: lax, SAME: a}")
	withSettings.Settings.Jobs.Task = config.JobExtras{Variables: map[string]string{"LEVEL": "strict", "SAME": "a"}}

	tests := []struct {
		project setup.Project
		name    string
		verdict setup.Verdict
		says    string
	}{
		{
			project("stages: [.pre, verify]\ndefault: {tags: [docker, 'no']}"),
			"include", setup.Broken, "      stage: verify\n      tags:\n        - docker\n        - \"no\"\n",
		},
		{project("# ci/scoper.yml\ninclude: a.yml", "a.yml", ""), "include", setup.Broken, "as the first"},
		{project(included + "stages: [verify]"), "stage", setup.Broken, "stage: verify"},
		{
			project(included + "workflow: {rules: [{if: $CI_COMMIT_BRANCH}]}"),
			"workflow", setup.Broken, `top:- if: $CI_PIPELINE_SOURCE == "merge_request_event"`,
		},
		{
			project(included + "workflow: {rules: [{if: $CI_MERGE_REQUEST_IID}]}"),
			"workflow", setup.Broken, "top:- if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH",
		},
		{project(included + `workflow: {rules: [{if: $CI_PROJECT_PATH == "a/b"}]}`), "workflow", setup.Unsure, "only GitLab"},
		{
			project("include: [a.yml, "+entry+"]", "a.yml", "workflow: {rules: [{when: always}]}"),
			"workflow", setup.Broken, "replaces the workflow:rules of a.yml",
		},
		{project(included + "unit: {script: [x], only: [branches]}"), "merge request jobs", setup.Broken, "not in it: unit."},
		{project(included + "unit: {script: [x], except: [merge_requests]}"), "merge request jobs", setup.Broken, "unit"},
		{
			project(included + ".r: {rules: [{if: $CI_COMMIT_BRANCH}]}\n.b: {rules: [!reference [.r, rules]]}\nunit: {extends: .b}"),
			"merge request jobs", setup.Broken, "not in it: unit.",
		},
		{
			project(included + "unit: {only: [branches]}\nreview: {only: [merge_requests]}"),
			"merge request jobs", setup.Unsure, "not in it: unit.",
		},
		{project(included+unitJob, setup.IncludeFile, bareTemplate), "merge request jobs", setup.Broken, "workflow:\n  rules:"},
		{
			project(included+"before_script: [x]\ndefault: {cache: {key: a}}", setup.IncludeFile, bareTemplate),
			"inherited defaults", setup.Broken, "scoper-plan:\n  before_script: []\n  cache: []\n",
		},
		{
			project(included+"variables: {GIT_STRATEGY: none}", setup.IncludeFile, bareTemplate),
			"top-level variables", setup.Broken, "GIT_STRATEGY",
		},
		{
			project(included + "variables: {SCOPER_APPLY: '', SCOPER_CONFIRM: {value: ember}, OTHER: x}"),
			"top-level variables", setup.Broken, ": SCOPER_APPLY, SCOPER_CONFIRM.",
		},
		{withSettings, "top-level variables", setup.Broken, ": LEVEL."},
	}

	for _, test := range tests {
		found := troubles(t, test.project)
		concern := found[test.name]

		assert.Len(t, found, 1, test.says)
		assert.Equal(t, test.verdict, concern.Verdict, test.says)
		assert.Contains(t, concern.Message+concern.Fix+concern.Lines, test.says)
	}
}

func TestInputsThatGitLabRefuses(t *testing.T) {
	withInputs := func(inputs string) string { return "include: {local: ci/scoper.yml, inputs: " + inputs + "}" }

	faults := map[string]string{
		"include: ci/scoper.yml":                "`image` is required",
		withInputs("{image: null}"):             "`image` is required",
		withInputs("{image: [a]}"):              "`image` must be a single value",
		withInputs("{image: a, tags: docker}"):  "`tags` must be a list",
		withInputs("{image: a, tag: [docker]}"): "`tag` is unknown",
		withInputs("{imag: a}"):                 "`image` is required, `imag` is unknown",
	}
	for pipeline, says := range faults {
		assertTrouble(t, pipeline, "include", setup.Broken, says)
	}

	assert.Empty(t, troubles(t, project(withInputs("{image: a, tags: [docker], stage: build, args: --all}"))))
}

func TestAnIncludeFromElsewhereLeavesDoubtAndShowsNoToken(t *testing.T) {
	found := troubles(t, project("include: ['https://me:secret@example.com/a.yml?token=secret', "+entry+"]"))

	assert.Len(t, found, 5)
	for _, name := range []string{"stage", "workflow", "merge request jobs", "runner tags", "top-level variables"} {
		assert.Equal(t, setup.Unsure, found[name].Verdict, name)
		assert.Contains(t, found[name].Message, " https://example.com/a.yml")
		assert.NotContains(t, found[name].Message, "secret")
	}

	assert.NotContains(t, troubles(t, project("include: [{component: example.com/tools/scoper@1}]")), "include")
}

func TestWhatAnUnreadIncludeLeavesUnknown(t *testing.T) {
	const (
		other     = "{project: group/ci, file: jobs.yml}"
		component = "{component: example.com/tools/scoper@1}"
		unread    = "include: [" + entry + ", " + other + "]\n"
		inherits  = "scoper-run: {inherit: {variables: [A]}}\n"
	)

	tests := []struct {
		pipeline                        string
		workflow, mergeCheck, variables setup.Verdict
	}{
		{unread + unitJob, setup.Unsure, setup.Unsure, setup.Unsure},
		{"include: [" + other + "]", setup.Unsure, setup.Unsure, setup.Unsure},
		{"include: [" + component + ", " + other + "]", setup.Unsure, setup.Unsure, setup.Unsure},
		{"include: [" + component + "]", setup.Fine, setup.Fine, setup.Fine},
		{unread + ownWorkflow, setup.Fine, setup.Unsure, setup.Unsure},
		{unread + "workflow: {rules: [!reference [.a, rules], {when: always}]}", setup.Unsure, setup.Unsure, setup.Unsure},
		{unread + "scoper-run: {inherit: {variables: false}}", setup.Unsure, setup.Unsure, setup.Fine},
		{unread + inherits, setup.Unsure, setup.Unsure, setup.Unsure},
		{unread + inherits + "variables: {A: b}", setup.Unsure, setup.Unsure, setup.Fine},
		{unread + "workflow: {rules: [{if: $CI_COMMIT_TAG}]}", setup.Broken, setup.Unsure, setup.Unsure},
		{unread + "unit: {only: [branches]}\nvariables: {SCOPER_APPLY: x}", setup.Unsure, setup.Broken, setup.Broken},
	}

	for _, test := range tests {
		found := troubles(t, project(test.pipeline))

		assert.Equal(t, test.workflow, found["workflow"].Verdict, test.pipeline)
		assert.Equal(t, test.mergeCheck, found["merge request jobs"].Verdict, test.pipeline)
		assert.Equal(t, test.variables, found["top-level variables"].Verdict, test.pipeline)
	}
}

func TestTagsAreFoundHoweverTheyAreWritten(t *testing.T) {
	const withHeader = "spec: {inputs: {first: {default: docker}, more: {}}}\n---\ndefault: {tags: ['$[[ inputs.first ]]', 'b$[[inputs.more]]']}"
	const plain = "default:\n  tags:\n    - docker\n    - big\n"

	projects := map[string]setup.Project{
		"plain":        project(plain),
		"BOM and CRLF": project("\ufeff" + strings.ReplaceAll(included+plain, "\n", "\r\n")),
		"anchor":       project(".d: &d {tags: [docker, big]}\ndefault: {<<: *d}"),
		"reference":    project("include: /a.yml\ndefault: {tags: [!reference [.d, tags], big]}", "a.yml", ".d: {tags: [docker]}"),
		"main wins":    project("include: a.yml\n"+plain, "a.yml", "default: {tags: [other]}"),
		"merged":       project("include: a.yml\ndefault: {retry: 1}", "a.yml", "include: [{local: b.yml}]", "b.yml", plain),
		"wildcard":     project("include: 'ci/parts/**.yml'", "ci/parts/deep/a.yml", plain),
		"inputs":       project("include: {local: a.yml, inputs: {more: ig}}", "a.yml", withHeader),
		"the job's":    project(included + "default: {tags: [other]}\nscoper-plan: {tags: [docker, big]}"),
		"the input":    project("include: [{local: ci/scoper.yml, inputs: {tags: [docker, big]}}]\ndefault: {tags: [other]}"),
		"optional":     project("include: {local: a.yml, rules: [{exists: [a.yml]}]}\n" + plain),
		"cycles":       project(plain + "a: {extends: b, x: !reference [a, x]}\nb: {extends: a}"),
	}

	for name, p := range projects {
		tags, err := p.InheritedTags()

		require.NoError(t, err, name)
		assert.Equal(t, []string{"docker", "big"}, tags, name)
	}
}

func TestAPipelineThatCannotBeReadIsAnError(t *testing.T) {
	projects := map[string]setup.Project{
		".gitlab-ci.yml:":                 project("a: ["),
		"must be a mapping":               project("- a"),
		"a.yml is not in the repository":  project("include: a.yml"),
		"includes, or a.yml includes its": project("include: a.yml", "a.yml", "include: a.yml"),
	}

	for says, p := range projects {
		_, err := setup.Review(p)

		require.ErrorContains(t, err, says)
		assert.NotErrorIs(t, err, fs.ErrNotExist, says)
	}

	_, err := setup.Review(setup.Project{Files: fstest.MapFS{}})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
