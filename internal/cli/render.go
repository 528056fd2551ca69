package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/render"
)

func init() { commands = append(commands, (*app).renderCommand) }

type renderOptions struct {
	head        string
	environment string
	format      string
}

func (a *app) renderCommand() *cobra.Command {
	var o renderOptions

	cmd := &cobra.Command{
		Use:     "render ADDON --environment ENV",
		Short:   "Print the SelectorSyncSets of one addon",
		Example: "  scoper render ember --environment stage -o json",
		Args:    exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.render(cmd.Context(), o, args[0])
		},
	}

	addHeadFlag(cmd, &o.head)
	addIgnoredFlags(cmd, "all", "base")
	addFormatFlag(cmd, &o.format, formatYAML, formatJSON)
	cmd.Flags().StringVar(&o.environment, "environment", "",
		"the environment `ENV`; needed unless the addon is in only one")

	return cmd
}

func (a *app) render(ctx context.Context, o renderOptions, name string) error {
	tree, err := a.loadHead(ctx, o.head)
	if err != nil {
		return err
	}

	folder := strings.TrimSuffix(name, "/")
	if err := requireFolder(tree, folder); err != nil {
		return err
	}

	if obstacle := tree.Addons.Obstacle(folder); obstacle != nil {
		fmt.Fprintln(a.stderr, obstacle.Findings())

		return errFailed
	}

	environment, err := environmentToRender(tree, folder, o.environment)
	if err != nil {
		return err
	}

	// An interruption, or a file that git could not read, would look like a mistake in the addon.
	objects, renderErr := kinds.LoadRender(tree, tree.Addons.Load(folder, environment)).Objects()
	if err := tree.Err(); err != nil {
		return err
	}
	if renderErr != nil {
		fmt.Fprintln(a.stderr, renderErr)

		return errFailed
	}

	if o.format == formatJSON {
		return a.printEncoded(render.JSON(objects))
	}

	return a.print(string(render.YAML(objects)))
}

// environmentToRender returns the environment that the user has named or, if that
// is "", the only one that the addon is in.
func environmentToRender(tree *load.Tree, folder, named string) (string, error) {
	environments := tree.Addons.Environments(folder)

	switch {
	case len(environments) == 0:
		return "", fmt.Errorf("%s has no metadata/<environment>/addon.yaml, so there is nothing to render",
			tree.Addons.Path(folder))
	case named == "" && len(environments) == 1:
		return environments[0], nil
	case slices.Contains(environments, named):
		return named, nil
	default:
		return "", fmt.Errorf("--environment must be one that %s is in: %s",
			folder, strings.Join(environments, ", "))
	}
}
