package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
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
	base, head string
	all        bool
	migrate    []string
	affected.Narrowing
	// origin is a pipeline.Handover as JSON, which stands in for all but head.
	origin string
}

func (s *selection) headFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.head, "head", "", "read the commit `REF` (default: the working tree, with uncommitted and untracked files)")
}

func (s *selection) narrowingFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&s.Addons, "addon-name", nil, "keep only the addon in the folder `NAME`; may be repeated")
	cmd.Flags().StringSliceVar(&s.Environments, "environment", nil, "keep only the environment `NAME`; may be repeated")
}

// flags adds all the selection flags.
func (s *selection) flags(cmd *cobra.Command) {
	s.headFlag(cmd)
	s.narrowingFlags(cmd)
	cmd.Flags().StringVar(&s.base, "base", "", "compare with the merge base of `REF` and head (default: what the pipeline calls for, else the default branch)")
	cmd.Flags().BoolVar(&s.all, "all", false, "select every target")
	cmd.Flags().StringSliceVar(&s.migrate, "migrate", nil, "select the migration of the addon `NAME` again")
}

// originFlag lets a child pipeline's job make its parent's plan again.
func (s *selection) originFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.origin, "origin", "", "plan from the `JSON` that scoper pipeline wrote into the child, in place of choosing a base")
}

// handover returns what --origin holds.
func (s *selection) handover() (pipeline.Handover, error) {
	var handover pipeline.Handover
	if err := json.Unmarshal([]byte(s.origin), &handover); err != nil {
		return pipeline.Handover{}, fmt.Errorf("--origin is not what scoper pipeline writes: %w", err)
	}

	return handover, nil
}

// plan makes the plan that the flags and the pipeline call for.
func (a *app) plan(ctx context.Context, s *selection) (*affected.Plan, error) {
	var origin affected.Origin
	if s.origin != "" {
		handover, err := s.handover()
		if err != nil {
			return nil, err
		}
		origin = handover.Origin
		a.addonsDir = origin.AddonsDir
	}
	commit, err := a.commitOf(ctx, s.head)
	if err != nil {
		return nil, err
	}
	chooser := base.Chooser{Repository: a.repository, Job: a.job, Getenv: a.getenv, Coverage: affected.Coverage{Narrowing: s.Narrowing, Offline: a.offline}}
	var commits affected.Commits
	var group errgroup.Group
	group.Go(func() (err error) {
		if s.origin == "" {
			origin, err = a.origin(ctx, s, chooser, commit)
		}
		commits = a.commits(ctx, origin, s.origin != "")
		return err
	})
	listed := commit
	if s.head == "" {
		listed = ""
	}
	tree, err := a.load(ctx, listed)
	if err := cmp.Or(err, group.Wait()); err != nil {
		return nil, err
	}
	return affected.Make(ctx, tree, origin, commits, chooser.Results())
}

// commits starts on the oldest base at once, while head is being listed. With
// fetch it also gets those that a child job's clone lacks.
func (a *app) commits(ctx context.Context, origin affected.Origin, fetch bool) affected.Commits {
	list := func(ctx context.Context, id string) (*snapshot.Snapshot, error) {
		if fetch {
			if _, err := a.repository.Resolve(ctx, id); err != nil {
				return nil, err
			}
		}
		return a.repository.Commit(ctx, id)
	}
	if len(origin.Bases) == 0 || fetch {
		return list
	}
	oldest := origin.Bases[len(origin.Bases)-1].Commit
	files, err := list(ctx, oldest)
	return func(ctx context.Context, id string) (*snapshot.Snapshot, error) {
		if id == oldest {
			return files, err
		}
		return list(ctx, id)
	}
}

func (a *app) origin(ctx context.Context, s *selection, chooser base.Chooser, head string) (origin affected.Origin, err error) {
	if s.all && s.base == "" {
		origin.Why = "as --all is given"
	} else if origin, err = chooser.Choose(ctx, head, s.base); err != nil {
		return origin, err
	}
	origin.Purpose, origin.AddonsDir, origin.Coverage = chooser.Purpose(), a.addonsDir, chooser.Coverage
	origin.Migrate = slices.Concat(s.migrate, names(a.getenv(migrateVariable)))
	named := names(a.getenv(addonsVariable))
	switch all := strings.ToLower(a.getenv(allVariable)); {
	case !slices.Contains([]string{"", "0", "false", "no", "1", "true", "yes"}, all):
		return origin, fmt.Errorf("%s is %q, and must be true or false", allVariable, all)
	case len(named) > 0 && len(s.Addons) == 0:
		origin.Everything, origin.Addons = addonsVariable+" names the addon", named
	case s.all:
		origin.Everything = "--all is given"
	case all == "1" || all == "true" || all == "yes":
		origin.Everything = allVariable + " is set"
	}
	return origin, nil
}

// names splits a variable at commas and spaces.
func names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// ignoreFlags accepts selection flags that mean nothing to a command, so that one
// set of arguments serves them all.
func ignoreFlags(cmd *cobra.Command, names ...string) {
	all := new(cobra.Command)
	new(selection).flags(all)
	for _, name := range names {
		flag := all.Flags().Lookup(name)
		flag.Hidden = true
		cmd.Flags().AddFlag(flag)
	}
}
