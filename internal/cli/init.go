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

type initOptions struct {
	image string
}

func (a *app) initCommand() *cobra.Command {
	var o initOptions

	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set this repository up for GitLab CI",
		Long: `Find the addons, and write the settings in ` + config.FileName + `, scoper's CI template in
` + setup.IncludeFile + `, and a ` + setup.PipelineFile + ` that includes it.
For editors, also write JSON Schemas to schemas/, and name them in ` + setup.EditorFile + `.

A file that exists is never changed. Instead, init prints the lines to add to it.`,
		Example: `  scoper init --image registry.example.com/tools/scoper:1.0.0`,
		Args:    exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.setUp(cmd.Context(), o)
		},
	}

	cmd.Flags().StringVar(&o.image, "image", "",
		"run the jobs in `IMAGE`, which must have scoper (default: "+setup.DefaultImage+")")

	return cmd
}

func (a *app) setUp(ctx context.Context, o initOptions) error {
	survey, settings, err := a.survey(ctx)
	if err != nil {
		return err
	}

	files, err := survey.Files(cmp.Or(o.image, setup.DefaultImage))
	if err != nil {
		return err
	}

	editorFiles, err := survey.EditorFiles()
	if err != nil {
		return err
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	a.printLine("%s.", describeSurvey(survey))
	a.printLine("")

	if err := a.createFiles(root, slices.Concat(files, editorFiles)); err != nil {
		return err
	}

	project := setup.Project{Files: root.FS(), Image: o.image, Settings: settings.Pipeline}

	steps := slices.Concat(nextSteps(survey, settings, project), setup.EditorSteps(root.FS(), editorFiles))

	return a.print("\nNext:\n" + a.numbered(steps))
}

// survey inspects the working tree. It takes the addons directory from --addons-dir
// or from an existing configuration, and searches for one only without both.
func (a *app) survey(ctx context.Context) (setup.Survey, *config.Config, error) {
	if err := a.openRepository(ctx); err != nil {
		return setup.Survey{}, nil, err
	}

	files, err := a.repository.WorkingTree(ctx)
	if err != nil {
		return setup.Survey{}, nil, err
	}

	settings, err := config.Load(files)
	if err != nil {
		return setup.Survey{}, nil, err
	}

	addonsDir := a.addonsDir
	if _, err := files.Stat(config.FileName); err == nil {
		addonsDir = cmp.Or(addonsDir, settings.AddonsDir)
	}

	return setup.Inspect(files, addonsDir), settings, nil
}

func describeSurvey(survey setup.Survey) string {
	found := fmt.Sprintf("Found %s in %s/", words.Count(survey.Addons, "addon"), survey.AddonsDir)
	if survey.Environments != nil {
		found += ", for " + strings.Join(survey.Environments, ", ")
	}

	return found
}

// createFiles writes the files that do not exist, and prints a line for each file.
func (a *app) createFiles(root *os.Root, files []setup.File) error {
	for _, file := range files {
		created, err := file.Create(root)
		if err != nil {
			return err
		}

		if created {
			fmt.Fprintf(a.stdout, "  wrote %s\n", file.Path)
		} else {
			fmt.Fprintf(a.stdout, "  kept  %s, which exists\n", file.Path)
		}
	}

	return nil
}

// nextSteps lists what is left for the user to do.
func nextSteps(survey setup.Survey, settings *config.Config, project setup.Project) []string {
	var steps []string

	if survey.Addons == 0 {
		steps = append(steps, "Add an addon with `scoper new`, or set addonsDir in "+config.FileName+" to the folder that holds them.")
	}

	steps = append(steps, survey.SettingSteps(settings)...)
	steps = append(steps, setup.TemplateSteps(project.Files)...)
	steps = append(steps, pipelineSteps(project)...)

	if project.UsesDefaultImage() {
		steps = append(steps, "Push an image with scoper, git and a shell to "+setup.DefaultImage+
			", or name another in "+setup.PipelineFile+".")
	}

	return append(steps,
		"Store a project access token (Reporter, api scope) in the CI/CD variable "+
			gitlab.TokenVariable+": masked, and not protected.",
		"Run `scoper doctor` to see whether the pipeline will work. It needs GitLab "+setup.OldestGitLab+" or later.",
		"Run `scoper run --all` to see where the addons stand, then open a merge request.",
	)
}

// pipelineSteps lists what to change in the project's own pipeline.
func pipelineSteps(project setup.Project) []string {
	concerns, err := setup.Review(project)
	if err != nil {
		problem := finding.Printable(err.Error())

		return []string{"The pipeline cannot be read: " + problem + ". Fix that, and run `scoper init` again for the lines to add."}
	}

	var steps []string
	for _, concern := range concerns {
		if concern.Fix == "" {
			continue
		}

		step := concern.Message + " " + concern.Fix
		if concern.Lines != "" {
			const indent = "\n       "
			step += "\n" + indent + strings.ReplaceAll(strings.TrimSpace(concern.Lines), "\n", indent) + "\n"
		}
		steps = append(steps, step)
	}

	return steps
}

// numbered lists steps, and wraps the first line of each. Any others are text to copy.
func (a *app) numbered(steps []string) string {
	var list strings.Builder

	for i, step := range steps {
		number := fmt.Sprintf("  %d. ", i+1)
		sentence, toCopy, hasMore := strings.Cut(step, "\n")

		list.WriteString(a.style().Wrap(len(number), number+sentence))
		if hasMore {
			list.WriteString(toCopy + "\n")
		}
	}

	return list.String()
}
