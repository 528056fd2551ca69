package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"scoper/internal/format/words"
	"scoper/internal/kinds"
)

func (a *app) catalogCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "catalog [OPERATOR...]",
		Short: "Write operators' catalogs from their templates",
		Long: `Build a catalog from each template in an operator's ci.yaml, and write it to its
folder under catalogs/. With no names, do so for every operator that has templates.

A catalog that is up to date is left alone. If any cannot be built, nothing is
written. A bundle's release-config.yaml is not applied.`,
		Example: `  scoper catalog cedar
  scoper catalog --offline`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.catalog(cmd.Context(), args)
		},
	}
}

func (a *app) catalog(ctx context.Context, names []string) error {
	tree, err := a.loadHead(ctx, "")
	if err != nil {
		return err
	}

	var folders []string
	for _, name := range names {
		folder, err := addonFolder(tree, name)
		if err != nil {
			return err
		}
		folders = append(folders, folder)
	}

	result, err := kinds.RenderCatalogs(ctx, tree, folders, a.offline)
	if err := errors.Join(tree.Err(), err); err != nil {
		return err
	}

	if result.Change.IsEmpty() {
		a.printLine("Nothing to write: %s up to date.", words.Count(result.Catalogs, "catalog"))

		return nil
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	written := len(result.Change.Created) + len(result.Change.Edited)
	headline := fmt.Sprintf("Wrote %d of %s.", written, words.Count(result.Catalogs, "catalog"))
	if err := a.applyChange(root, result.Change, headline); err != nil {
		return err
	}

	return a.printNext("Check the result with "+a.suggest("run")+".", "Commit the catalogs along with their templates.")
}
