// Package bench times the scoper binary beside baselines on the same machine.
// `make bench` runs it, and docs/performance.md explains the figures.
//
// A benchmark builds a benchRepo, makes commands to run in it, and hands them to compare
// in pairs. Each result is named "subject/baseline".
package bench

import (
	"os/exec"
	"testing"

	"scoper/internal/testutil/repotest"
)

// parseAllFiles is a Python program that parses each file once with libyaml, and prints
// how many there are.
const parseAllFiles = `
import pathlib, yaml
files = [f for f in pathlib.Path("addons").rglob("*") if f.is_file()]
for f in files: yaml.load(f.read_bytes(), yaml.CSafeLoader)
print(len(files))`

func BenchmarkThousandAddons(b *testing.B) {
	repo := newBenchRepo(b, plainFleet(b, 1000))
	plan := repo.plan()

	listFiles := repo.command("git", "ls-tree", "-r", "HEAD").expecting("OWNERS")
	compare(b, "plan/ls-tree", 31, plan, listFiles)
	compare(b, "start-up/ls-tree", 31, repo.scoper("--version").expecting("scoper"), listFiles)

	// 100 is Go's default, so all that this changes is that gcpace does nothing.
	compare(b, "plan-with-default-gc/plan", 41, plan.withEnv("GOGC=100"), plan)

	status := repo.command("git", "status", "--porcelain", "--untracked-files=all")
	compare(b, "working-tree/git-status", 31, repo.scoper("plan").expecting(plan.wantOutput), status)

	planAll := repo.scoper("plan", "--head", "main", "--base", "main", "--all").expecting("to run")

	upgraded := repo.onto(repo.files.With(repotest.Files{".gitlab-ci.yml": "variables: {VERSION: '2'}\n"}))
	compare(b, "global-change/plan-all", 5, upgraded.scoper("plan").expecting(".gitlab-ci.yml"), planAll)

	fewer := repo.onto(removeAddons(repo.files))
	compare(b, "remove-200/plan-all", 5, fewer.scoper("plan").expecting("1,200 removed"), planAll)

	oneFewer := repo.onto(repo.files.Without("addons/" + repotest.FleetName(changedAddon)))
	compare(b, "remove-one/plan", 11, oneFewer.scoper("plan").expecting("6 removed"), plan)

	if !hasLibyaml() {
		b.Log("run-all/libyaml needs python3 with PyYAML and libyaml")
		return
	}

	// Each environment has a check and a render for each addon, and one unique target.
	runAll := repo.scoper("run", "--all", "--out", newFolder).expecting("6,003 passed")
	parseAll := repo.command("python3", "-c", parseAllFiles).expecting("10000")
	compare(b, "run-all/libyaml", 5, runAll, parseAll)
}

func BenchmarkLongHistory(b *testing.B) {
	files := plainFleet(b, 1000)

	short := newBenchRepo(b, files)
	long := newBenchRepoWithHistory(b, files, 50_000)

	compare(b, "plan-50000-commits/plan", 21, long.plan(), short.plan())
}

// BenchmarkMemory is for its peak-MB: the commands that hold every addon, on 10,000.
func BenchmarkMemory(b *testing.B) {
	small := newBenchRepo(b, plainFleet(b, 1000))
	large := newBenchRepo(b, plainFleet(b, 10_000))

	for _, args := range [][]string{
		{"run", "--all", "--out", newFolder},
		{"check", "--all"},
		{"pipeline", "--all", "--out", newFolder},
		{"report", "--all", "--out", newFolder},
	} {
		compareGrowth(b, args[0]+"-all", large.scoper(args...), small.scoper(args...))
	}
}

func hasLibyaml() bool {
	return exec.Command("python3", "-c", "from yaml import CSafeLoader").Run() == nil
}
