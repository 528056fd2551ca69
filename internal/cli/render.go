package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/render"
)

type renderOptions struct {
	head        string
	environment string
	format      string
	ocm         bool
}

func (a *app) renderCommand() *cobra.Command {
	var o renderOptions

	cmd := &cobra.Command{
		Use:   "render ADDON --environment ENV",
		Short: "Print an addon's SelectorSyncSets, or what OCM gets",
		Long: `Print the SelectorSyncSets that a deploy would apply for one addon in one
environment. With --ocm, print what would be published to OCM instead.`,
		Example: `  scoper render ember --environment stage
  scoper render ember --environment stage --ocm -o json`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.render(cmd.Context(), o, args[0])
		},
	}

	addHeadFlag(cmd, &o.head)
	addIgnoredFlags(cmd, "all", "base")
	addFormatFlag(cmd, &o.format, formatYAML, formatJSON)
	cmd.Flags().StringVar(&o.environment, "environment", "",
		"render for the environment `ENV` (required if the addon is in several)")
	cmd.Flags().BoolVar(&o.ocm, "ocm", false, "print the addon and its version as OCM's clusters service gets them")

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
		fmt.Fprint(a.stderr, a.errorStyle().Message(obstacle.Findings().String()))

		return errFailed
	}

	environment, err := environmentToRender(tree, folder, o.environment)
	if err != nil {
		return err
	}

	loaded := tree.Addons.Load(folder, environment)
	if o.ocm {
		return a.renderBodies(tree, loaded, o.format)
	}

	objects, blocked := kinds.LoadRender(tree, loaded).Objects()
	if err := a.checkRendered(tree, blocked); err != nil {
		return err
	}

	if o.format == formatJSON {
		return a.printEncoded(render.JSON(objects))
	}

	return a.print(string(render.YAML(objects)))
}

func (a *app) renderBodies(tree *load.Tree, loaded *addon.Addon, format string) error {
	bodies, blocked := kinds.LoadPublish(tree, loaded).Bodies(config.ClustersService)
	if err := a.checkRendered(tree, blocked); err != nil {
		return err
	}

	if format == formatJSON {
		return a.printJSON(bodies)
	}

	return a.print(bodies.YAML())
}

// checkRendered prints the findings that have blocked a render, if any.
func (a *app) checkRendered(tree *load.Tree, blocked error) error {
	// An interruption, or a file that git could not read, would look like a mistake in the addon.
	if err := tree.Err(); err != nil {
		return err
	}

	if blocked != nil {
		fmt.Fprint(a.stderr, a.errorStyle().Message(blocked.Error()))

		return errFailed
	}

	return nil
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
