package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/blang/semver/v4"

	"scoper/internal/config"
	"scoper/internal/format/words"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/checklist"
	"scoper/internal/snapshot"
)

const gitCheck = "git"

// CheckGit checks the git program alone. Unless that passes, the repository cannot
// be opened, and this list is the whole answer.
func CheckGit(ctx context.Context) checklist.List {
	git := gitVersion(ctx)
	git.Section = repositorySection
	git.Name = gitCheck

	return checklist.List{Version: checklist.Version, Lines: []checklist.Line{git}}
}

func gitVersion(ctx context.Context) checklist.Line {
	const fix = "install git " + snapshot.OldestGit + " or later; nothing else can be checked without it"

	version, err := snapshot.GitVersion(ctx)
	if err != nil {
		return checklist.Fail("%v", err).WithFix(fix)
	}

	return checkVersion(version, snapshot.OldestGit, fix)
}

// checkVersion compares a program's version with the oldest that works. It ignores
// what vendors add, as in "18.6.1-ee" or "2.39.5 (Apple Git-154)".
func checkVersion(version, oldest, fix string) checklist.Line {
	found, err := semver.ParseTolerant(regexp.MustCompile(`^\d+\.\d+`).FindString(version))
	if err != nil {
		return checklist.Skip("%.40q is no version", version).WithFix("see that it is %s or later", oldest)
	}

	needed, _ := semver.ParseTolerant(oldest) // it is a constant
	if found.LT(needed) {
		return checklist.Fail("%s is older than %s", version, oldest).WithFix("%s", fix)
	}

	return checklist.Pass("%s; scoper needs %s", version, oldest)
}

func (d *doctor) repositoryChecks() []check {
	checks := []check{
		{name: gitCheck, run: d.checkCheckout},
		settled("configuration", d.checkConfiguration()),
	}
	checks = append(checks, d.ciFileChecks()...)

	if d.children.err != nil {
		checks = append(checks, settled("child pipeline", d.checkChild()))
	}

	return checks
}

func (d *doctor) checkCheckout(ctx context.Context) checklist.Line {
	if !d.Repository.IsGit {
		return checklist.Fail("%s is not in a git repository", d.Repository.Root).
			WithFix("run this in a clone of the project, or name one with -C")
	}

	return gitVersion(ctx)
}

// loadTree loads the configuration as the plan job will.
func (d *doctor) loadTree(ctx context.Context) (*load.Tree, error) {
	return load.Open(ctx, d.files, cmp.Or(d.AddonsDir, d.ci.addonsDir()), kinds.All())
}

func (d *doctor) checkConfiguration() checklist.Line {
	if invalid, ok := errors.AsType[*config.Error](d.configErr); ok {
		var problems []string
		for _, problem := range invalid.Findings.Sorted() {
			problems = append(problems, problem.String())
		}

		return checklist.Fail("it does not load").WithDetails(problems...).WithFix("correct these lines")
	}
	if d.configErr != nil {
		return checklist.Fail("%v", d.configErr).WithFix("correct %s", config.FileName)
	}

	dir := d.tree.Config.AddonsDir
	addons := len(d.tree.Folders())
	if addons == 0 {
		return checklist.Fail("there are no addons in %s/", dir).
			WithFix("set addonsDir in %s to the folder that holds them", config.FileName)
	}

	found := fmt.Sprintf("%s in %s/", words.Count(addons, "addon"), dir)
	if _, err := d.files.Stat(config.FileName); err != nil {
		return checklist.Pass("the defaults, as there is no %s; %s", config.FileName, found)
	}

	return checklist.Pass("%s is valid; %s", config.FileName, found)
}

// checkChild says why the repository's own child pipeline cannot be generated.
func (d *doctor) checkChild() checklist.Line {
	if err := d.files.Err(); err != nil {
		return checklist.Skip("%v", err).WithFix("run this in a clone that has all its files")
	}

	return checklist.Fail("%v", d.children.err).WithFix("correct that, until `scoper pipeline --all` works")
}

// needsConfiguration is the line of a check that the configuration's errors prevent.
func needsConfiguration() checklist.Line {
	return checklist.Skip("the configuration does not load").WithFix("correct %s", config.FileName)
}
