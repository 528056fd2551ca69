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

	"scoper/internal/cli/setup"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
	"scoper/internal/release/scaffold"
)

type newOptions struct {
	environment string
	from        string
}

func (a *app) newCommand() *cobra.Command {
	var o newOptions

	cmd := &cobra.Command{
		Use:   "new ADDON --environment ENV",
		Short: "Create an addon, or add one to another environment",
		Long: `Write a commented addon.yaml that passes the checks and your policy. If the addon
is already in another environment, copy its files from there instead. Either way,
it starts disabled.`,
		Example: `  scoper new flint --environment stage
  scoper new flint --environment production --from stage`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.newAddon(cmd.Context(), o, args[0])
		},
	}

	cmd.Flags().StringVar(&o.environment, "environment", "", "add it to the environment `ENV` (required)")
	cmd.Flags().StringVar(&o.from, "from", "",
		"copy the addon from the environment `ENV` (default: the one in policy.promoteFrom, or stage, or the first)")

	return cmd
}

func (a *app) newAddon(ctx context.Context, o newOptions, name string) error {
	if o.environment == "" {
		return errors.New("new needs an environment, as in --environment stage")
	}

	// The first addon of a repository has no addons directory yet, which loadHead refuses.
	if err := a.openRepository(ctx); err != nil {
		return err
	}
	tree, err := a.loadRevision(ctx, workingTree)
	if err != nil {
		return err
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	request := scaffold.Request{
		Files:       tree.Files,
		Config:      tree.Config,
		Addons:      tree.Addons,
		Folder:      folderName(tree, name),
		Environment: o.environment,
	}
	from, err := environmentToCopy(tree, request.Folder, o)
	if err != nil {
		return err
	}

	var result scaffold.Result
	if from == "" {
		result, err = scaffold.New(request, setup.SchemaPath("addon"))
	} else {
		result, err = scaffold.Copy(request, tree.Addons.Load(request.Folder, from), root.FS())
	}
	if err := errors.Join(tree.Err(), err); err != nil {
		return err
	}

	headline := fmt.Sprintf("Added %s to %s, disabled.", request.Folder, o.environment)
	if err := a.applyChange(root, result.Change, headline); err != nil {
		return err
	}

	if known := tree.Environments(); len(known) > 0 && !slices.Contains(known, o.environment) {
		result.Notes = append(result.Notes,
			fmt.Sprintf("No other addon is in %s%s", o.environment, cmp.Or(finding.DidYouMean(o.environment, known), ".")))
	}
	a.printNotes(result.Notes)

	return a.printNext(a.stepsAfterNew(request, from)...)
}

// environmentToCopy returns the environment from which an addon is copied, or "" for a new addon.
func environmentToCopy(tree *load.Tree, folder string, o newOptions) (string, error) {
	var environments []string
	if tree.HasFolder(folder) {
		environments = tree.Addons.Environments(folder)
	}

	if o.from != "" && !slices.Contains(environments, o.from) {
		return "", fmt.Errorf("--from must be an environment that %s is in: %s",
			folder, cmp.Or(strings.Join(environments, ", "), "it is in none"))
	}

	preferred := []string{o.from, tree.Config.Policy.PromoteFrom[o.environment], "stage"}
	for _, environment := range slices.Concat(preferred, environments) {
		if slices.Contains(environments, environment) {
			return environment, nil
		}
	}

	return "", nil
}

func (a *app) stepsAfterNew(request scaffold.Request, from string) []string {
	steps := []string{
		"Replace each value that is marked TODO in " + request.MetadataPath() + ".",
		"To build its index here, put each bundle in " + request.Addons.Path(request.Folder, "main", "VERSION") +
			"/, and name the addon in main/config.yaml.",
		"Give it a release. The end of addon.yaml shows the files to write.",
	}

	if from != "" {
		steps = []string{"Replace what is meant for " + from + " alone in the copy, such as secrets and alerting."}

		if request.Addons.Load(request.Folder, from).IndexImage() != "" {
			promote := a.suggest("promote", request.Folder, "--from", from, "--to", request.Environment)
			steps = append(steps, "Run "+promote+" to give it a release.")
		}
	}

	return append(steps,
		"Set `enabled: true` when customers may install it.",
		"Run "+a.suggest("check")+", commit, and open a merge request.",
	)
}
