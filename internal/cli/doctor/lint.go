package doctor

import (
	"context"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/config"
	"scoper/internal/output/checklist"
)

// lintChecks have the project's own GitLab validate what scoper gives it.
func (d *doctor) lintChecks() []check {
	return []check{
		d.inProject("lint of the template", d.lintTemplate),
		d.inProject("lint of the child", d.lintChildren),
	}
}

func (d *doctor) lintTemplate(ctx context.Context) checklist.Line {
	template, err := d.templateWithInputs()
	if err != nil {
		return checklist.Fail("%v", err).WithFix("correct the include")
	}

	complaints, err := d.access.client.Lint(ctx, template)
	if err != nil {
		return d.lintError(err)
	}
	if len(complaints) > 0 {
		return checklist.Fail("GitLab rejects it").
			WithDetails(shortened(complaints)...).
			WithFix("correct the include's inputs, and see that the template and GitLab are current")
	}

	return checklist.Pass("GitLab accepts it with your inputs")
}

func (d *doctor) lintChildren(ctx context.Context) checklist.Line {
	if d.tree == nil {
		return needsConfiguration()
	}
	if len(d.children.list) == 0 {
		return checklist.Skip("none can be generated").WithFix("fix the child pipeline first")
	}

	for _, c := range d.children.list {
		complaints, err := d.access.client.Lint(ctx, c.yaml)

		switch {
		case err != nil:
			return d.lintError(err)
		case slices.ContainsFunc(complaints, d.isAboutUnpushedInclude):
			return checklist.Skip("GitLab looks for pipeline.include on the default branch").
				WithDetails(shortened(complaints)...).
				WithFix("run this again once that file is merged")
		case len(complaints) > 0:
			return checklist.Fail("GitLab rejects the one %s", c.purpose).
				WithDetails(shortened(complaints)...).
				WithFix("correct `pipeline` or `tasks` in %s; GitLab reads included files from the default branch", config.FileName)
		}
	}

	return checklist.Pass("GitLab accepts every kind of job")
}

// isAboutUnpushedInclude reports whether GitLab misses a file that the working tree has.
func (d *doctor) isAboutUnpushedInclude(complaint string) bool {
	quoted, isLocal := strings.CutPrefix(complaint, "Local file `")
	file, isMissing := strings.CutSuffix(quoted, "` does not exist!")
	_, err := d.files.Stat(strings.TrimPrefix(file, "/"))

	return isLocal && isMissing && err == nil
}

func (d *doctor) lintError(err error) checklist.Line {
	if d.access.lacksAPIScope() {
		return checklist.Skip("GitLab allows this only with the %s scope", apiScope).WithFix("fix the token first")
	}

	return d.requestError(err, gitlab.Developer)
}
