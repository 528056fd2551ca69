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
	scoper := scoperBinary(b)
	repo := newBenchRepo(b, repoSize{addons: 1000})
	plan := repo.plan(b)

	listFiles := repo.command("git", "ls-tree", "-r", "HEAD").expecting("OWNERS")
	compare(b, "plan/ls-tree", 21, plan, listFiles)

	startUp := repo.command(scoper, "--version").expecting("version")
	compare(b, "start-up/plan", 21, startUp, plan)

	// 100 is Go's default, so all that this changes is that gcpace keeps no ballast.
	compare(b, "plan-without-ballast/plan", 41, plan.withEnv("GOGC=100"), plan)

	planWorkingTree := repo.command(scoper, "plan", "--base", "main", "-o", "json").expecting(plan.wantOutput)
	compare(b, "working-tree/plan", 11, planWorkingTree, plan)

	if hasLibyaml() {
		parseAll := repo.command("python3", "-c", parseAllFiles).expecting("10000")
		compare(b, "run-all/libyaml", 5, repo.runAll(b), parseAll)
	} else {
		b.Log("run-all/libyaml needs python3 with PyYAML and libyaml")
	}

	repo.Git("", "checkout", "-q", "-b", "label", "main")
	repo.editAddon(b, "com/addon-", "com/addon-new-")
	repo.commitAll()
	planNewLabel := repo.command(scoper, "plan", "--base", "main", "--head", "label").expecting("unique/stage")
	compare(b, "new-label/plan", 11, planNewLabel, plan)

	repo.Git("", "checkout", "-q", "-b", "deleted", "main")
	repo.Git("", "rm", "-q", "-r", "addons/"+repotest.FleetName(changedAddon))
	repo.commitAll()
	planDeletion := repo.command(scoper, "plan", "--base", "main", "--head", "deleted").expecting("6 removed")
	compare(b, "deleted-addon/plan", 11, planDeletion, plan)
}

func BenchmarkGrowth(b *testing.B) {
	scoperBinary(b) // skip before the repositories are built

	small := newBenchRepo(b, repoSize{addons: 1000})
	longHistory := newBenchRepo(b, repoSize{addons: 1000, extraCommits: 50_000})
	large := newBenchRepo(b, repoSize{addons: 10_000})

	compare(b, "plan-50000-commits/plan", 21, longHistory.plan(b), small.plan(b))
	compare(b, "plan-10000-addons/plan", 11, large.plan(b), small.plan(b))
	compare(b, "run-all-10000-addons/run-all", 1, large.runAll(b), small.runAll(b))
}

func hasLibyaml() bool {
	return exec.Command("python3", "-c", "from yaml import CSafeLoader").Run() == nil
}
