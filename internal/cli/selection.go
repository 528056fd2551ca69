package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/pipeline"
	"scoper/internal/snapshot"
)

// The pipeline variables with which a person changes the selection.
const (
	allVariable     = "SCOPER_ALL"
	addonsVariable  = pipeline.AddonsVariable
	migrateVariable = "SCOPER_MIGRATE"
)

// selection is the flags that choose revisions and targets.
type selection struct {
	base    string
	head    string
	all     bool
	migrate []string
	affected.Narrowing
}

// makePlan makes the plan that the flags and the pipeline call for.
func (a *app) makePlan(ctx context.Context, s selection) (*affected.Plan, error) {
	head, err := a.resolveHead(ctx, s.head)
	if err != nil {
		return nil, err
	}

	chooser := a.baseChooser(affected.Coverage{
		Narrowing: s.Narrowing,
		Offline:   a.offline,
		AddonsDir: a.addonsDir,
		BaseGiven: s.base != "",
	})

	// Both the base and head keep git busy, so the base is chosen and listed while head loads.
	var (
		origin     affected.Origin
		commits    affected.Commits
		background errgroup.Group
	)
	background.Go(func() error {
		chosen, err := a.chooseOrigin(ctx, s, chooser, head.commit)
		if err != nil {
			return err
		}

		origin = chosen
		commits = a.preloadOldestBase(ctx, chosen.Bases)

		return nil
	})

	// The goroutine uses the repository, so it must end even if head has failed.
	tree, headErr := a.loadRevision(ctx, head.revision)
	baseErr := background.Wait()

	if headErr != nil {
		return nil, headErr
	}
	if baseErr != nil {
		return nil, baseErr
	}

	return affected.Make(ctx, tree, origin, commits, chooser.Results())
}

// remakePlan makes a parent pipeline's plan again, in a job of its child. The
// origin takes the place of every selection flag but --head, which is ref.
func (a *app) remakePlan(ctx context.Context, ref string, origin affected.Origin) (*affected.Plan, error) {
	a.addonsDir = origin.AddonsDir

	head, err := a.resolveHead(ctx, ref)
	if err != nil {
		return nil, err
	}

	tree, err := a.loadRevision(ctx, head.revision)
	if err != nil {
		return nil, err
	}

	earlier := a.baseChooser(origin.Coverage).Results()

	return affected.Make(ctx, tree, origin, a.fetchAndList, earlier)
}

// baseChooser returns the chooser for a command that is asked to do as much as coverage says.
func (a *app) baseChooser(coverage affected.Coverage) base.Chooser {
	return base.Chooser{
		Repository: a.repository,
		Job:        a.job,
		Getenv:     a.getenv,
		Coverage:   coverage,
	}
}

// fetchAndList lists a commit, and fetches it first if the job's clone lacks it.
func (a *app) fetchAndList(ctx context.Context, commit string) (*snapshot.Snapshot, error) {
	if _, err := a.repository.Resolve(ctx, commit); err != nil {
		return nil, err
	}

	return a.repository.Commit(ctx, commit)
}

// preloadOldestBase lists the last of the bases at once. The function that it
// returns gives that listing, or its error, and lists other commits when asked.
func (a *app) preloadOldestBase(ctx context.Context, bases []affected.Base) affected.Commits {
	if len(bases) == 0 {
		return a.repository.Commit
	}

	oldest := bases[len(bases)-1].Commit
	files, err := a.repository.Commit(ctx, oldest)

	return func(ctx context.Context, commit string) (*snapshot.Snapshot, error) {
		if commit == oldest {
			return files, err
		}

		return a.repository.Commit(ctx, commit)
	}
}

// chooseOrigin returns the bases of the commit head, with all else that the flags
// and the pipeline's variables ask of the plan.
func (a *app) chooseOrigin(ctx context.Context, s selection, chooser base.Chooser, head string) (affected.Origin, error) {
	origin, err := chooseBases(ctx, s, chooser, head)
	if err != nil {
		return affected.Origin{}, err
	}

	origin = chooser.Complete(ctx, origin, head)
	origin.Migrate = slices.Concat(s.migrate, a.listVariable(migrateVariable))

	allIsSet, err := a.boolVariable(allVariable)
	if err != nil {
		return affected.Origin{}, err
	}
	namedAddons := a.listVariable(addonsVariable)

	switch {
	case len(namedAddons) > 0 && len(s.Addons) == 0:
		origin.Everything = addonsVariable + " names the addon"
		origin.Addons = namedAddons
	case s.all:
		origin.Everything = "--all is given"
	case allIsSet:
		origin.Everything = allVariable + " is set"
	}

	return origin, nil
}

// chooseBases asks the chooser, except that --all has a base only if --base names one.
func chooseBases(ctx context.Context, s selection, chooser base.Chooser, head string) (affected.Origin, error) {
	if s.all && s.base == "" {
		return affected.Origin{Why: "as --all is given"}, nil
	}

	return chooser.Choose(ctx, head, s.base)
}

// listVariable splits an environment variable at commas and spaces. One that has quotes,
// as around a name that holds either, is split like the value of --addon-name.
func (a *app) listVariable(name string) []string {
	value := a.getenv(name)
	if strings.Contains(value, `"`) {
		return splitNames(value)
	}

	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }

	return strings.FieldsFunc(value, isSeparator)
}

// boolVariable reads an environment variable as true or false. One that is not set is false.
func (a *app) boolVariable(name string) (bool, error) {
	value := strings.ToLower(a.getenv(name))

	switch value {
	case "1", "true", "yes":
		return true, nil
	case "", "0", "false", "no":
		return false, nil
	default:
		return false, fmt.Errorf("%s is %q, and must be true or false", name, value)
	}
}
