package bench

// Nothing may cost more than in proportion to the repository. Here each command, and each
// kind of change, is timed on a project and on one that is ten times as large.

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"scoper/internal/testutil/repotest"
)

var growthFrom = flag.Int("addons", 1000, "the addons of the smaller project in BenchmarkGrowth")

// projectSettings give each addon deploys, migration steps, a publish and a task.
const projectSettings = `
checks: {ocm: {tokenURL: "OCM_URL/token"}}
environments:
  integration:
    ocm: {url: "OCM_URL"}
  stage:
    shards: [{name: hive-a, context: hive-a}]
    metrics: {url: "METRICS_URL"}
  production:
    shards:
      - {name: hive-b, context: hive-b}
      - {name: hive-c, context: hive-c, wave: 2}
migrations:
  - {addon: "*", environment: stage}
tasks:
  - {name: announce, when: default-branch, after: [deploy], script: ["true"]}
`

// change is one kind of merge request. All but the first grow with the project.
type change struct {
	name string
	// edit returns the files of head.
	edit func(repotest.Files) repotest.Files
	// wantInPlan is text that the plan must hold.
	wantInPlan string
}

var changes = []change{
	{"one-description", editOneDescription, "description"},
	{"global-file", appending(".gitlab-ci.yml", "variables: {VERSION: '2'}\n"), ".gitlab-ci.yml"},
	{"settings", appending(".scoper.yaml", "policy: {namespacePrefix: redhat-}\n"), "policy"},
	{"ignored-files", addNotes, "Ignored"},
	{"descriptions", replacing("addon.yaml", "Releases", "Ships"), "description"},
	{"namespaces", replacing("addon.yaml", "redhat-", "redhat-new-"), "DELETION"},
	{"disabled-addons", replacing("addon.yaml", "enabled: true\nicon", "enabled: false\nicon"), "enabled"},
	{"broken-files", replacing("addon.yaml", "namespaces:", "namespaces: ["), "check/"},
	{"releases", replacing(".v1.10.0.yaml", "v1.10.0", "v1.11.0"), "1.10.0 → 1.11.0"},
	{"bundles", replacing(".clusterserviceversion.yaml", "displayName:", "displayName: New"), "bundle/"},
	{"added-addons", addAddons, "+ check/"},
	{"removed-addons", removeAddons, "removed"},
	{"renamed-folders", renameFolders, "-renamed"},
}

func BenchmarkGrowth(b *testing.B) {
	online := startServers(b)
	small := newBenchRepo(b, project(b, *growthFrom, online))
	large := newBenchRepo(b, project(b, 10**growthFrom, online))

	addon := repotest.FleetName(changedAddon)

	for _, args := range [][]string{
		{"plan", "--all"},
		{"diff", "--all"},
		{"check", "--all"},
		{"run", "--all", "--out", newFolder},
		{"why", addon},
		{"graph"},
		{"list"},
		{"render", addon, "--environment", "stage"},
		{"verify"},
		{"doctor"},
		{"baseline"},
		{"init", "--image", "registry.example/scoper:1"},
		{"new", "flint", "--environment", "stage"},
		{"bump", repotest.FleetName(0), "2.0.0"},
		{"promote", addon, "--from", "stage", "--to", "production"},
	} {
		compareGrowth(b, "command/"+args[0], large.scoper(args...).undoingEdits(), small.scoper(args...).undoingEdits())
	}

	for _, c := range []struct {
		args       []string
		wantOutput string
	}{
		{[]string{"status"}, "OCM: 0 of "},
		{[]string{"reconcile"}, "Nothing is due"},
		{[]string{"remove", "gone", "--environment", "stage"}, "nothing to remove"},
		{[]string{"disable", "gone", "--environment", "integration"}, "Nothing to do"},
	} {
		onLarge := online.scoper(large, c.args...).expecting(c.wantOutput)
		compareGrowth(b, "command/"+c.args[0], onLarge, online.scoper(small, c.args...))
	}

	compareGrowth(b, "command/catalog", catalogsOf(b, 10**growthFrom), catalogsOf(b, *growthFrom))
	compareGrowth(b, "command/pipeline", large.releasePipeline("--all"), small.releasePipeline("--all"))
	compareGrowth(b, "command/report", large.report("--all", "--final"), small.report("--all", "--final"))

	// Each of the two makes a plan, and between them they make all that follows from one.
	for _, c := range changes {
		b.Run("change/"+c.name, func(b *testing.B) {
			inSmall := small.onto(c.edit(small.files))
			inLarge := large.onto(c.edit(large.files))

			compareGrowth(b, "pipeline", inLarge.releasePipeline().expecting(c.wantInPlan), inSmall.releasePipeline())
			compareGrowth(b, "report", inLarge.report(), inSmall.report())
		})
	}
}

// releasePipeline writes the default branch's pipeline, which has every kind of job. It
// contacts nothing, although it is not offline.
func (r benchRepo) releasePipeline(flags ...string) command {
	args := slices.Concat([]string{scoperBinary(), "pipeline", "--out", newFolder}, flags, r.revisions)

	return r.command(args...).withEnv(
		"GITLAB_CI=true", "CI_PIPELINE_SOURCE=push", "CI_COMMIT_BRANCH=main", "CI_DEFAULT_BRANCH=main")
}

func (r benchRepo) report(flags ...string) command {
	return r.scoper(slices.Concat([]string{"report", "--out", newFolder}, flags)...)
}

// catalogsOf returns the command that builds the catalogs of an OLM monorepo with that many operators.
func catalogsOf(b *testing.B, operators int) command {
	example := repotest.Operators(b)
	files := repotest.Files{".scoper.yaml": example[".scoper.yaml"]}

	for i := range operators {
		rename := strings.NewReplacer("cedar", repotest.FleetName(i))

		for path, content := range example {
			if strings.Contains(path, "/cedar/") {
				files[rename.Replace(path)] = rename.Replace(content)
			}
		}
	}

	repo := benchRepo{Repo: repotest.New(b)}
	repo.Commit(files)
	repo.Checkout()

	return repo.scoper("catalog").expecting("Wrote ")
}

// project returns a fleet with projectSettings, in which one addon in fifty has bundles, and
// one in ten requires the one before.
func project(b *testing.B, addons int, online servers) repotest.Files {
	files := plainFleet(b, addons)
	files[".scoper.yaml"] = online.settings()

	for i := 1; i < addons; i += 10 {
		files[metadataPath(i, "stage")] += "addOnRequirements:\n" +
			"  - {id: needed, enabled: true, resource: addon, data: {id: " + repotest.FleetName(i-1) + "}}\n"
	}

	demo := repotest.Demo(b)
	for i := 0; i < addons; i += 50 {
		rename := strings.NewReplacer("  - name: cedar-edge\n    environments: [stage]\n", "", "cedar", repotest.FleetName(i))

		for path, content := range demo {
			if strings.HasPrefix(path, "addons/cedar/main/") {
				files[rename.Replace(path)] = rename.Replace(content)
			}
		}
	}

	return files
}

// ofEveryFifthAddon reports whether a file is in one of the addons that a change edits.
func ofEveryFifthAddon(path string) bool {
	folder := folderOf(path)

	return strings.HasSuffix(folder, "0") || strings.HasSuffix(folder, "5")
}

// folderOf returns the addon's folder that holds a file, or "".
func folderOf(path string) string {
	below, isOfAddon := strings.CutPrefix(path, "addons/")
	if !isOfAddon {
		return ""
	}

	folder, _, _ := strings.Cut(below, "/")

	return folder
}

func editOneDescription(files repotest.Files) repotest.Files {
	path := metadataPath(changedAddon, "stage")

	return files.With(repotest.Files{path: strings.Replace(files[path], "Releases", "Ships", 1)})
}

// appending adds text to the end of a file, which may be new.
func appending(path, text string) func(repotest.Files) repotest.Files {
	return func(files repotest.Files) repotest.Files {
		return files.With(repotest.Files{path: files[path] + text})
	}
}

// replacing edits, in every fifth addon, the files whose names have a suffix.
func replacing(suffix, oldText, newText string) func(repotest.Files) repotest.Files {
	return func(files repotest.Files) repotest.Files {
		edited := maps.Clone(files)
		for path, content := range files {
			if ofEveryFifthAddon(path) && strings.HasSuffix(path, suffix) {
				edited[path] = strings.ReplaceAll(content, oldText, newText)
			}
		}

		return edited
	}
}

func addNotes(files repotest.Files) repotest.Files {
	more := maps.Clone(files)
	for path := range files {
		if ofEveryFifthAddon(path) {
			more["notes/"+folderOf(path)+".md"] = "Nothing reads this.\n"
		}
	}

	return more
}

func addAddons(files repotest.Files) repotest.Files {
	more := maps.Clone(files)
	for path, content := range files {
		if ofEveryFifthAddon(path) {
			rename := strings.NewReplacer(folderOf(path), folderOf(path)+"-new")
			more[rename.Replace(path)] = rename.Replace(content)
		}
	}

	return more
}

func removeAddons(files repotest.Files) repotest.Files {
	rest := maps.Clone(files)
	maps.DeleteFunc(rest, func(path, _ string) bool { return ofEveryFifthAddon(path) })

	return rest
}

func renameFolders(files repotest.Files) repotest.Files {
	renamed := removeAddons(files)
	for path, content := range files {
		if ofEveryFifthAddon(path) {
			renamed[strings.Replace(path, folderOf(path), folderOf(path)+"-renamed", 1)] = content
		}
	}

	return renamed
}
