package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/finding"
	"scoper/internal/kinds"
	"scoper/internal/render"
)

func init() { commands = append(commands, (*app).renderCommand) }

func (a *app) renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "render ADDON --environment ENV",
		Short:   "Print the SelectorSyncSets of one addon",
		Example: "  scoper render ember --environment stage -o json",
		Args:    takes(1),
	}
	var s selection
	s.headFlag(cmd)
	ignoreFlags(cmd, "all", "base")
	environment := cmd.Flags().String("environment", "", "the environment `ENV`; needed unless the addon is in only one")
	format := outputFlag(cmd, "yaml", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		tree, err := a.tree(cmd.Context(), s.head)
		if err != nil {
			return err
		}
		folder := strings.TrimSuffix(args[0], "/")
		if !slices.Contains(tree.Folders(), folder) {
			return fmt.Errorf("%s has no addon folder named %q%s", tree.Config.AddonsDir, folder, finding.DidYouMean(folder, tree.Folders()))
		}
		environments := tree.Addons.Environments(folder)
		switch obstacle := tree.Addons.Obstacle(folder); {
		case obstacle != nil:
			fmt.Fprintln(a.stderr, obstacle.Findings())
			return errFailed
		case len(environments) == 0:
			return fmt.Errorf("%s has no metadata/<environment>/addon.yaml, so there is nothing to render", tree.Addons.Path(folder))
		case *environment == "" && len(environments) == 1:
			*environment = environments[0]
		case !slices.Contains(environments, *environment):
			return fmt.Errorf("--environment must be one that %s is in: %s", folder, strings.Join(environments, ", "))
		}
		objects, faults := kinds.LoadRender(tree, tree.Addons.Load(folder, *environment)).Objects()
		if err := tree.Files.Err(); err != nil {
			return err
		}
		if faults != nil {
			fmt.Fprintln(a.stderr, faults)
			return errFailed
		}
		if *format == "yaml" {
			return a.print(string(render.YAML(objects)))
		}
		text, err := render.JSON(objects)
		if err != nil {
			return err
		}
		return a.print(string(text))
	}
	return cmd
}
