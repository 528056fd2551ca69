package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/cli/setup"
	"scoper/internal/client/gitlab"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/words"
)

// defaultImage is in the project's own registry, which its jobs can always pull from.
const defaultImage = "$CI_REGISTRY_IMAGE/scoper:1"

func init() { commands = append(commands, (*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set this repository up for GitLab CI",
		Long: `Find the addons, and write a commented ` + config.FileName + `, the include ` + setup.IncludeFile + `, and a
` + setup.PipelineFile + ` that uses it. A file that exists is never changed.`,
		Example: `  scoper init --image registry.example.com/tools/scoper:1.0.0`,
		Args:    takes(0),
	}
	image := cmd.Flags().String("image", "", "the `IMAGE` in which jobs find scoper (default: "+defaultImage+")")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.setUp(cmd.Context(), *image) }
	return cmd
}

func (a *app) setUp(ctx context.Context, image string) error {
	survey, err := a.survey(ctx)
	if err != nil {
		return err
	}
	files, err := survey.Files(cmp.Or(image, defaultImage))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	found := fmt.Sprintf("Found %s in %s/", words.Count(survey.Addons, "addon"), survey.AddonsDir)
	if survey.Environments != nil {
		found += ", for " + strings.Join(survey.Environments, ", ")
	}
	fmt.Fprintf(a.stdout, "%s.\n\n", finding.Printable(found))
	var kept []string
	for _, file := range files {
		created, err := file.Create(root)
		switch {
		case err != nil:
			return err
		case created:
			fmt.Fprintf(a.stdout, "  wrote %s\n", file.Path)
		default:
			kept = append(kept, file.Path)
			fmt.Fprintf(a.stdout, "  kept  %s, which exists\n", file.Path)
		}
	}
	return a.print(nextSteps(survey, image, slices.Contains(kept, setup.PipelineFile)))
}

// survey goes by the addons directory that the user has named, if any.
func (a *app) survey(ctx context.Context) (setup.Survey, error) {
	repository, err := a.open(ctx)
	if err != nil {
		return setup.Survey{}, err
	}
	files, err := repository.WorkingTree(ctx)
	if err != nil {
		return setup.Survey{}, err
	}
	settings, err := config.Load(files)
	if err != nil {
		return setup.Survey{}, err
	}
	dir := a.addonsDir
	if _, err := files.Stat(config.FileName); err == nil {
		dir = cmp.Or(dir, settings.AddonsDir)
	}
	return setup.Inspect(files, dir), nil
}

func nextSteps(survey setup.Survey, image string, keptPipeline bool) string {
	var steps []string
	if survey.Addons == 0 {
		steps = append(steps, "Add addons, or set addonsDir in "+config.FileName+" to the folder that holds them.")
	}
	if keptPipeline && !survey.HasInclude {
		lines := strings.TrimSpace(survey.Include(cmp.Or(image, defaultImage)))
		steps = append(steps, "Add this to "+setup.PipelineFile+", under its include key if it has one:\n\n       "+strings.ReplaceAll(lines, "\n", "\n       ")+"\n")
	}
	if survey.HasWorkflow {
		steps = append(steps, "See that workflow:rules in "+setup.PipelineFile+" lets merge requests and the default branch run.")
	}
	if image == "" && !survey.HasInclude {
		steps = append(steps, "Push an image with scoper, git and a shell to "+defaultImage+", or name another in "+setup.PipelineFile+".")
	}
	text := "\nNext:\n"
	for i, step := range append(steps,
		"Store a project access token (Reporter, api scope) in the CI/CD variable "+gitlab.TokenVariable+": masked, and not protected.",
		"Run `scoper check --all` to see where the addons stand, then open a merge request.") {
		text += fmt.Sprintf("  %d. %s\n", i+1, step)
	}
	return text
}
