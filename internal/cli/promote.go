package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/addon"
	"scoper/internal/checks"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
	"scoper/internal/release/promote"
)

type promoteOptions struct {
	from string
	to   string
}

func (a *app) promoteCommand() *cobra.Command {
	var o promoteOptions

	cmd := &cobra.Command{
		Use:   "promote ADDON --from ENV --to ENV",
		Short: "Give one environment the release that another has",
		Long: `Give one environment the release that another has, by editing the working tree.
This copies the imageset, or sets indexImage, or sets each channel's currentCSV.

It never overwrites an imageset. It refuses to go back to an older release, or to
leave out an environment that policy.promoteFrom requires.`,
		Example: `  scoper promote atlas --from stage --to production`,
		Args:    exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.promote(cmd.Context(), o, args[0])
		},
	}

	cmd.Flags().StringVar(&o.from, "from", "", "take the release from the environment `ENV` (required)")
	cmd.Flags().StringVar(&o.to, "to", "", "give it to the environment `ENV` (required)")

	return cmd
}

func (a *app) promote(ctx context.Context, o promoteOptions, name string) error {
	if o.from == "" || o.to == "" || o.from == o.to {
		return errors.New("promote needs two different environments, as in --from stage --to production")
	}

	tree, err := a.loadHead(ctx, "")
	if err != nil {
		return err
	}

	folder, err := addonFolder(tree, name)
	if err != nil {
		return err
	}
	if err := a.requireEnvironments(tree, folder, o); err != nil {
		return err
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	move := promote.Move{
		Disk:   root.FS(),
		Addons: tree.Addons,
		From:   tree.Addons.Load(folder, o.from),
		To:     tree.Addons.Load(folder, o.to),
	}
	moved, err := move.Plan()
	if err := errors.Join(tree.Err(), err); err != nil {
		return err
	}

	headline := fmt.Sprintf("Promoted %s from %s to %s: %s → %s.",
		folder, o.from, o.to, describeRelease(move.To), describeRelease(move.From))
	if moved.Change.IsEmpty() {
		headline = fmt.Sprintf("%s has %s in %s already.", folder, describeRelease(move.From), o.to)
	}

	// The policy may add to the change, also where the release is in place.
	if err := a.followPromotionPolicy(tree, move, &moved); err != nil {
		return err
	}

	if moved.Change.IsEmpty() {
		a.printLine("%s Nothing was written.", headline)
		a.printNotes(moved.Notes)

		return nil
	}

	if err := a.applyChange(root, moved.Change, headline); err != nil {
		return err
	}
	a.printNotes(moved.Notes)

	return a.printNext(
		"Run "+a.suggest("diff")+" to see what changes in "+o.to+", and "+a.suggest("check")+" to validate it.",
		"Commit, and open a merge request.",
	)
}

// requireEnvironments fails unless the addon is in both environments.
func (a *app) requireEnvironments(tree *load.Tree, folder string, o promoteOptions) error {
	environments := tree.Addons.Environments(folder)

	switch {
	case len(environments) == 0:
		return fmt.Errorf("%s has no metadata/<environment>/addon.yaml; run promote where the addon's metadata is kept",
			tree.Addons.Path(folder))
	case !slices.Contains(environments, o.from):
		return fmt.Errorf("--from must be an environment that %s is in: %s", folder, strings.Join(environments, ", "))
	case slices.Contains(environments, o.to):
		return nil
	}

	return fmt.Errorf("%s is not in %s, only in %s; to add it there, run %s, and then promote again",
		folder, o.to, strings.Join(environments, ", "), a.suggest("new", folder, "--environment", o.to, "--from", o.from))
}

// followPromotionPolicy refuses a move that the rule of policy.promoteFrom would fail. To
// one that it allows, it adds what the rule will need once the earlier environment moves on.
func (a *app) followPromotionPolicy(tree *load.Tree, move promote.Move, moved *promote.Moved) error {
	folder := move.To.Folder
	required := tree.Config.Policy.PromoteFrom[move.To.Environment]
	settings := tree.Config.RuleSettings(folder, move.To.Environment, []string{checks.RulePromotion})
	if required == "" || settings.Off(checks.RulePromotion) {
		return nil
	}

	promotion := checks.TracePromotion(tree.Addons, move.From, required)
	for _, untried := range promotion.Untried {
		problem := untried.Origin.Errorf(checks.RulePromotion, untried.Field, "%s", promotion.Explain(untried))
		if settings.Apply(finding.List{problem}).Failed() {
			a.warnf("%s cannot go to %s: %s", folder, move.To.Environment, problem.Message)

			return errFailed
		}
		moved.Notes = append(moved.Notes, problem.Message+".")
	}

	if len(promotion.Untried) > 0 || !slices.Contains(tree.Addons.Environments(folder), required) {
		return nil
	}

	earlier := tree.Addons.Load(folder, required)
	if earlier.IndexImage() != move.From.IndexImage() {
		return nil
	}

	return promote.Remember(&moved.Change, move.Disk, tree.Addons, earlier)
}

// describeRelease names what an addon has in its environment.
func describeRelease(a *addon.Addon) string {
	if a.Release != nil {
		if version, ok := a.Release.Version(); ok {
			return version.String()
		}
	}

	var names []string
	if a.HasFlatBundles {
		for _, channel := range a.Metadata.Channels {
			names = append(names, channel.CurrentCSV)
		}
	}

	return cmp.Or(strings.Join(slices.Compact(names), ", "), a.IndexImage(), "no release")
}
