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

type initOptions struct {
	image string
}

func (a *app) initCommand() *cobra.Command {
	var o initOptions

	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set this repository up for GitLab CI",
		Long: `Find the addons, and write a commented ` + config.FileName +
			`, the include ` + setup.IncludeFile + `, and a
` + setup.PipelineFile + ` that uses it. A file that exists is never changed.`,
		Example: `  scoper init --image registry.example.com/tools/scoper:1.0.0`,
		Args:    exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.setUp(cmd.Context(), o)
		},
	}

	cmd.Flags().StringVar(&o.image, "image", "",
		"the `IMAGE` in which jobs find scoper (default: "+defaultImage+")")

	return cmd
}

func (a *app) setUp(ctx context.Context, o initOptions) error {
	survey, err := a.survey(ctx)
	if err != nil {
		return err
	}

	files, err := survey.Files(cmp.Or(o.image, defaultImage))
	if err != nil {
		return err
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	fmt.Fprintf(a.stdout, "%s.\n\n", finding.Printable(describeSurvey(survey)))

	existing, err := a.createFiles(root, files)
	if err != nil {
		return err
	}

	hadPipeline := slices.Contains(existing, setup.PipelineFile)
	steps := nextSteps(survey, o.image, hadPipeline)

	return a.print("\nNext:\n" + numbered(steps))
}

// survey inspects the working tree. It takes the addons directory from --addons-dir
// or from an existing configuration, and searches for one only without both.
func (a *app) survey(ctx context.Context) (setup.Survey, error) {
	if err := a.openRepository(ctx); err != nil {
		return setup.Survey{}, err
	}

	files, err := a.repository.WorkingTree(ctx)
	if err != nil {
		return setup.Survey{}, err
	}

	settings, err := config.Load(files)
	if err != nil {
		return setup.Survey{}, err
	}

	addonsDir := a.addonsDir
	if _, err := files.Stat(config.FileName); err == nil {
		addonsDir = cmp.Or(addonsDir, settings.AddonsDir)
	}

	return setup.Inspect(files, addonsDir), nil
}

func describeSurvey(survey setup.Survey) string {
	found := fmt.Sprintf("Found %s in %s/", words.Count(survey.Addons, "addon"), survey.AddonsDir)
	if survey.Environments != nil {
		found += ", for " + strings.Join(survey.Environments, ", ")
	}

	return found
}

// createFiles writes the files that do not exist, and prints a line for each file.
// It returns the paths of those that did exist.
func (a *app) createFiles(root *os.Root, files []setup.File) ([]string, error) {
	var existing []string

	for _, file := range files {
		created, err := file.Create(root)
		if err != nil {
			return nil, err
		}

		if created {
			fmt.Fprintf(a.stdout, "  wrote %s\n", file.Path)
		} else {
			fmt.Fprintf(a.stdout, "  kept  %s, which exists\n", file.Path)
			existing = append(existing, file.Path)
		}
	}

	return existing, nil
}

// nextSteps lists what is left for the user to do. image is --image, or "".
func nextSteps(survey setup.Survey, image string, hadPipeline bool) []string {
	var steps []string

	if survey.Addons == 0 {
		steps = append(steps, "Add addons, or set addonsDir in "+config.FileName+" to the folder that holds them.")
	}

	if hadPipeline && !survey.HasInclude {
		const indent = "       "

		include := strings.TrimSpace(survey.Include(cmp.Or(image, defaultImage)))
		indented := indent + strings.ReplaceAll(include, "\n", "\n"+indent)
		steps = append(steps,
			"Add this to "+setup.PipelineFile+", under its include key if it has one:\n\n"+indented+"\n")
	}

	if survey.HasWorkflow {
		steps = append(steps,
			"See that workflow:rules in "+setup.PipelineFile+" lets merge requests and the default branch run.")
	}

	if image == "" && !survey.HasInclude {
		steps = append(steps, "Push an image with scoper, git and a shell to "+defaultImage+
			", or name another in "+setup.PipelineFile+".")
	}

	return append(steps,
		"Store a project access token (Reporter, api scope) in the CI/CD variable "+
			gitlab.TokenVariable+": masked, and not protected.",
		"Run `scoper check --all` to see where the addons stand, then open a merge request.",
	)
}

func numbered(steps []string) string {
	var list strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&list, "  %d. %s\n", i+1, step)
	}

	return list.String()
}
