package doctor

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"scoper/internal/cli/setup"
	"scoper/internal/cli/setup/ciconfig"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/output/checklist"
	"scoper/internal/pipeline"
	"scoper/internal/run/artifact"
)

const includeCheck = "include"

// ciFile is what the project's own pipeline says about scoper's jobs.
type ciFile struct {
	project setup.Project
	// templatePath is the repository's file that defines the jobs, or "".
	templatePath string
	// inputs is the mapping that their include passes, or nil.
	inputs *yaml.Node
}

// readCIFile reads as much as it can. What is wrong with the file is for ciFileChecks to say.
func (d *doctor) readCIFile() ciFile {
	settings := d.access.settings
	ci := ciFile{project: setup.Project{
		Files:         d.files,
		PipelineFile:  cmp.Or(settings.PipelineFile, d.Getenv("CI_CONFIG_PATH"), setup.PipelineFile),
		DefaultBranch: cmp.Or(settings.DefaultBranch, d.job.DefaultBranch),
	}}

	merged, err := ciconfig.Read(d.files, path.Clean(ci.project.PipelineFile))
	if err != nil {
		return ci
	}

	for _, file := range merged.Files {
		if ci.templatePath == "" && yamlfile.Get(file.Body, artifact.PlanJob, "script") != nil {
			ci.templatePath = file.Path
		}
	}
	for _, file := range merged.Files {
		ci.inputs = cmp.Or(ci.inputs, ci.inputsIn(yamlfile.Get(file.Body, "include")))
	}

	return ci
}

// inputsIn returns the inputs that an `include` passes to scoper's template, or nil.
// A template outside the repository is known only by its name.
func (ci ciFile) inputsIn(include *yaml.Node) *yaml.Node {
	if include == nil {
		return nil
	}

	entries := []*yaml.Node{include}
	if include.Kind == yaml.SequenceNode {
		entries = include.Content
	}

	for _, entry := range entries {
		for _, key := range []string{"local", "component", "project", "file", "remote"} {
			location := strings.Join(ciconfig.Texts(yamlfile.Get(entry, key)), " ")
			if strings.Contains(location, cmp.Or(ci.templatePath, "scoper")) {
				return yamlfile.Get(entry, "inputs")
			}
		}
	}

	return nil
}

// input returns the text of one of the include's inputs, or "".
func (ci ciFile) input(name string) string {
	return strings.Join(ciconfig.Texts(yamlfile.Get(ci.inputs, name)), " ")
}

// addonsDir returns the --addons-dir that the include passes to the plan job, or "".
func (ci ciFile) addonsDir() string {
	flags := new(cobra.Command).Flags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	given := flags.String("addons-dir", "", "")

	// The plan job reports any mistake in its arguments.
	_ = flags.Parse(strings.Fields(ci.input("args")))
	if *given == "" {
		return ""
	}

	dir, _ := config.InsideRepository(strings.Trim(*given, `"'`))

	return dir
}

// pipelineOptions returns those that the plan job will have.
func (ci ciFile) pipelineOptions() pipeline.Options {
	tags, _ := ci.project.InheritedTags() // the include's line reports the error

	return pipeline.Options{
		Image:        cmp.Or(ci.input("image"), setup.DefaultImage),
		Tags:         tags,
		AfterScripts: true,
	}
}

// ciFileChecks has a check for each way in which the project's pipeline and scoper's
// jobs can get in each other's way.
func (d *doctor) ciFileChecks() []check {
	project := d.ci.project
	if d.tree != nil {
		project.Settings = d.tree.Config.Pipeline
	}

	// GitLab writes a file of another project as FILE@PROJECT.
	if strings.Contains(project.PipelineFile, "@") || strings.Contains(project.PipelineFile, "://") {
		return []check{settled(includeCheck,
			checklist.Skip("the project's CI/CD configuration is outside this repository").WithFix(seeFullConfiguration))}
	}

	concerns, err := setup.Review(project)
	if errors.Is(err, fs.ErrNotExist) {
		return []check{settled(includeCheck, missingPipeline(project.PipelineFile))}
	}
	if err != nil {
		return []check{settled(includeCheck, checklist.Fail("%v", err).WithFix("correct %s", project.PipelineFile))}
	}

	var checks []check
	for _, concern := range concerns {
		checks = append(checks, settled(concern.Name, concernLine(concern)))
	}

	if d.ci.templatePath != "" {
		checks = append(checks, settled("template", d.checkTemplate()))
	}

	return checks
}

func missingPipeline(file string) checklist.Line {
	line := checklist.Fail("there is no %s", file)
	if file == setup.PipelineFile {
		return line.WithFix("run `scoper init`")
	}

	return line.WithFix("create it, or correct the CI/CD configuration file under Settings > CI/CD > General pipelines")
}

const seeFullConfiguration = `look at "Full configuration" in GitLab's pipeline editor`

// concernLine leaves out the advice on a concern that is fine, which `scoper init` gives.
func concernLine(concern setup.Concern) checklist.Line {
	message := asPhrase(concern.Message)

	fix := asPhrase(concern.Fix)
	for line := range strings.Lines(concern.Lines) {
		fix += "\n  " + strings.TrimSuffix(line, "\n")
	}

	switch concern.Verdict {
	case setup.Fine:
		return checklist.Pass("%s", message)
	case setup.Broken:
		return checklist.Fail("%s", message).WithFix("%s", fix)
	default:
		return checklist.Skip("%s", message).WithFix("%s", cmp.Or(fix, seeFullConfiguration))
	}
}

// asPhrase writes a sentence as the other lines are written: without the full stop, and
// in lower case unless it begins with a name such as GitLab.
func asPhrase(sentence string) string {
	plainFirstWord := regexp.MustCompile(`^[A-Z][a-z]*\b`)

	return plainFirstWord.ReplaceAllStringFunc(strings.TrimSuffix(sentence, "."), strings.ToLower)
}
