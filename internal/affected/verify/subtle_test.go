package verify_test

// These edits change what a target gets, and hardly change the listing or the JSON by
// which it is compared.

import (
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

// twins are texts that a subtle edit turns into each other, wherever they stand in a
// file's name or content.
var twins = [][2]string{
	{"ratio: 1}", "ratio: 1.0}"},
	{"count: 9007199254740992}", "count: 9007199254740993}"},
	{"caf\xe8", "caf\xe9"},
	{repotest.SubmoduleAt + strings.Repeat("a", 40), repotest.SubmoduleAt + strings.Repeat("b", 40)},
	{"LEVEL: lax", "LEVEL: strict"},
	{"tags: [small]", "tags: [large]"},
	{"extends: [.one]", "extends: [.two]"},
	{"prepare one", "prepare two"},
	{"kind: PackageManifest\n", "version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 22\n"},
}

// withSubtleInputs returns a copy of the demo that holds the first of each pair of twins.
func withSubtleInputs(t *rapid.T, demo repotest.Files) repotest.Files {
	submodule := repotest.SubmoduleAt + strings.Repeat("a", 40)
	patterns := []string{"vendor/tools/lint/**", "vendor/*/lint/run", "**/run", "lint/*", "{vendor/tools,x}/lint", "menus"}

	pipeline := proptest.Pick(t,
		"{variables: {LEVEL: lax}, tags: [small], extends: [.one], include: [ci/jobs.yml]}",
		"{jobs: {task: {variables: {LEVEL: lax}, tags: [small], extends: [.one]}}, include: ['ci/*.yml']}",
	)
	task := "{name: t, scope: " + proptest.Pick(t, "addon", "repository") +
		", inputs: ['" + proptest.Pick(t, patterns...) + "'], script: [x]}"
	global := proptest.Pick(t, ".gitlab-ci.yml", ".gitlab-ci.yml", proptest.Pick(t, patterns...))

	files := demo.With(repotest.Files{
		".scoper.yaml": "pipeline: " + pipeline + "\ntasks: [" + task + "]\nglobal: ['" + global + "']\n",
		"ci/jobs.yml":  "include: [{local: ci/deep/one.yml}]\n.two: {}\n",

		"ci/deep/one.yml": ".one: {before_script: [prepare one]}\n",
		"vendor/tools":    submodule,
		"lint":            repotest.LinkTo + "vendor/tools/lint",
		"menus/caf\xe8":   "",

		"addons/cedar/package/manifest.yaml": "kind: PackageManifest\n",
		"addons/cedar/package/caf\xe8.yaml":  "a: 1\n",
		"addons/ember/metadata/stage/extra.yaml": "apiVersion: example.com/v1\nkind: Limit\nmetadata: {name: extra}\n" +
			"spec: {ratio: 1}\nstatus: {count: 9007199254740992}\n",
	})
	files[ember] += "extraResources: [extra.yaml]\n"

	return files
}

// editedSubtly returns a copy of the files after one subtle edit.
func editedSubtly(t *rapid.T, files repotest.Files) repotest.Files {
	e := editor{T: t, files: maps.Clone(files)}
	e.editSubtly()

	return e.files
}

// editSubtly swaps one pair of twins throughout the repository.
func (e editor) editSubtly() {
	pair := proptest.Pick(e.T, twins...)
	swap := strings.NewReplacer(pair[0], pair[1], pair[1], pair[0])

	before := maps.Clone(e.files)
	clear(e.files)

	for _, name := range slices.Sorted(maps.Keys(before)) {
		e.files[swap.Replace(name)] = swap.Replace(before[name])
	}
}
