package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
)

type listOptions struct {
	head      string
	narrowing affected.Narrowing
	format    string
}

func (a *app) listCommand() *cobra.Command {
	var o listOptions

	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show each addon's release in each environment",
		Long: `Show the release that git gives each addon in each environment: the version of its
imageset or current CSV, or else its image's tag or digest.

No server is contacted. To see what has reached the clusters, use ` + "`scoper status`" + `.`,
		Example: `  scoper list
  scoper list --head origin/main --environment production -o json`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.list(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)
	addNarrowingFlags(cmd, &o.narrowing)
	addIgnoredFlags(cmd, "all", "base")
	addFormatFlag(cmd, &o.format, formatText, formatJSON)

	return cmd
}

func (a *app) list(ctx context.Context, o listOptions) error {
	tree, err := a.loadHead(ctx, o.head)
	if err != nil {
		return err
	}
	if err := affected.CheckNarrowing(tree, o.narrowing); err != nil {
		return err
	}

	folders := slices.DeleteFunc(slices.Clone(tree.Folders()), func(folder string) bool {
		return !isKept(folder, o.narrowing.Addons)
	})
	keepsEnvironment := func(environment string) bool { return isKept(environment, o.narrowing.Environments) }

	// An interruption, or a file that git could not read, would look like a broken addon.
	list := kinds.Releases(tree, folders, keepsEnvironment)
	if err := tree.Err(); err != nil {
		return err
	}

	isEmpty := len(list.Addons) == 0 && len(list.Indexes) == 0
	if isEmpty && !o.narrowing.Narrows() {
		return load.NoAddonsError(tree.Config.AddonsDir, errors.New("none of its folders has metadata or bundles"))
	}

	if o.format == formatJSON {
		return a.printJSON(list)
	}

	return a.print(a.style().Releases(list))
}
