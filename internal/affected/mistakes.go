package affected

// An empty plan must always mean that nothing has changed. These checks refuse the
// mistakes that would give one for another reason.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
)

// checkAddonsDir refuses an addons directory that cannot be listed, unless the
// change has removed the last addon from it.
func checkAddonsDir(head *load.Tree, changed changedFiles) error {
	dir := head.Config.AddonsDir

	_, err := head.Files.ReadDir(dir)
	if err == nil {
		return nil
	}

	wasRemoved := errors.Is(err, fs.ErrNotExist) && len(changed.below(dir)) > 0
	if wasRemoved {
		return nil
	}

	return load.NoAddonsError(dir, err)
}

// CheckNarrowing refuses an addon or environment that head does not have, for a command
// that makes no plan.
func CheckNarrowing(head *load.Tree, only Narrowing) error {
	return checkNames(head, Origin{Coverage: Coverage{Narrowing: only}}, nil)
}

// checkNames refuses an addon or environment that neither head nor a removed target has.
func checkNames(head *load.Tree, origin Origin, targets []Selected) error {
	if !origin.Narrows() && len(origin.Migrate) == 0 {
		return nil
	}

	addons := slices.Clone(head.Folders())
	environments := head.Environments()
	for _, s := range targets {
		addons = append(addons, s.Addon)
		environments = append(environments, s.Environment)
	}

	migrated := filter(origin.Migrate, func(name string) bool { return name != config.EveryAddon })

	for _, name := range slices.Concat(origin.Addons, migrated) {
		if !slices.Contains(addons, name) {
			return fmt.Errorf("%s has no addon folder named %q%s", head.Config.AddonsDir, name, finding.DidYouMean(name, addons))
		}
	}

	for _, name := range origin.Environments {
		if !slices.Contains(environments, name) {
			hint := cmp.Or(finding.DidYouMean(name, environments), "; there are: "+strings.Join(head.Environments(), ", "))

			return fmt.Errorf("no addon is in an environment named %q%s", name, hint)
		}
	}

	return nil
}

// checkEmptyPlan refuses a plan that is empty because it looks in the wrong place.
func checkEmptyPlan(plan *Plan) error {
	if len(plan.Targets) > 0 {
		return nil
	}

	dir := plan.Tree.Config.AddonsDir
	if plan.Skipped == 0 && len(plan.ChangedBehind(dir)) == 0 {
		return load.NoAddonsError(dir, errors.New("none of its folders has metadata or bundles"))
	}

	if plan.Origin.Everything != "" && plan.Narrows() {
		return fmt.Errorf("no target is of %s", strings.Join(plan.Names(), " and "))
	}

	return nil
}
