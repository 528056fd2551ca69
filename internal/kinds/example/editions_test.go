package example

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// These two kinds share a View and a column. An addon with an edition.txt has one cover
// and eleven editions, which mostly say the same.
func init() {
	view := &graph.View{Title: "editions", Texts: editionTexts, JoinsEqual: true}

	for i, name := range []string{"cover", "edition"} {
		kinds.Register(load.Finder{
			Kind: &graph.Kind{
				Name:         name,
				Position:     41 + i,
				RunsOffline:  true,
				Column:       graph.Column{Title: "Index"},
				ShowsSummary: true,
				View:         view,
			},
			OfFolder: editionTargets(name),
		})
	}
}

type editionInputs struct {
	textInputs
	Edition int
}

func editionTargets(kind string) func(*load.Tree, string) []graph.Target {
	return func(t *load.Tree, folder string) []graph.Target {
		in, found := loadText(t, folder, "edition")
		if !found {
			return nil
		}
		if kind == "cover" {
			return []graph.Target{{ID: graph.NewID(kind, folder), Addon: folder, Inputs: editionInputs{textInputs: in}}}
		}

		var targets []graph.Target
		for edition := 10; edition <= 20; edition++ {
			id := graph.NewID(kind, folder, fmt.Sprint("v", edition))
			targets = append(targets, graph.Target{ID: id, Addon: folder, Inputs: editionInputs{textInputs: in, Edition: edition}})
		}

		return targets
	}
}

// Perform fails the editions from 16 on, if the file says so.
func (in editionInputs) Perform(context.Context, *graph.Work) (graph.Outcome, error) {
	findings := finding.List{finding.Warnf("style", in.path, 1, "it is terse")}
	if in.FirstLine == "fail" && in.Edition >= 16 {
		return graph.Outcome{Findings: append(findings, finding.Errorf("sense", in.path, 1, "it says so"))}, nil
	}

	return graph.Outcome{Summary: "printed", Findings: findings}, nil
}

// editionTexts puts the file's line further down in each edition. The last has one more
// line, and the text "many" gives many pictures.
func editionTexts(ctx context.Context, change graph.Change) (before, after graph.Text) {
	before, after = graph.EachSide(func(t graph.Target) (string, error) {
		in := t.Inputs.(editionInputs)

		text := strings.Repeat("preface\n", 5+in.Edition) + in.FirstLine + "\n"
		if in.Edition == 20 {
			text += "appendix\n"
		}

		return text, nil
	})(ctx, change)

	count := 1
	if strings.Contains(after.Lines, "many") {
		count = 20
	}
	for range count {
		mermaid := "flowchart LR\n" + strings.Repeat(" a --> b\n", 100)
		after.Pictures = append(after.Pictures, graph.Picture{Caption: "Page `@all`", Mermaid: mermaid})
	}

	return before, after
}

func editEditions(t *testing.T, text string, addons ...string) project {
	base := demo(t)
	changed := repotest.Files{}

	for _, addon := range addons {
		path := "addons/" + addon + "/edition.txt"
		base = base.With(repotest.Files{path: "old"})
		changed[path] = text
	}

	return newProject(t, base, changed)
}

func TestTargetsOfAnAddonShareTheirDiff(t *testing.T) {
	p := editEditions(t, "new", "atlas", "ember")

	diffs := p.scoper(0, onBranch, "diff")
	assert.Equal(t, 4, strings.Count(diffs, "\n+new\n"), "each addon has one for its last edition, and one for the others")
	assert.Regexp(t, `\ncover/ember\n(edition/ember/v1\d\n){10}--- a/cover/ember\n`, diffs)
	assert.NotContains(t, diffs, "flowchart")

	comment := p.scoper(0, onBranch, "report", "--dry-run")
	assert.Equal(t, 1, strings.Count(comment, "Changes to the editions"))
	assert.Equal(t, 4, strings.Count(comment, "\n+new\n"))
	assert.Contains(t, comment, "`cover/ember`, `edition/ember/{v10,v11,v12,v13,v14,v15,v16,v17,v18,v19}`\n\n"+
		"Page `@all`, as in `cover/ember`:\n\n```mermaid\nflowchart LR\n")
	assert.Contains(t, comment, "`edition/ember/v20`\n\nPage `@all`:\n\n```mermaid\n")
}

func TestASharedViewIsNamedOnce(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{"addons/ember/badge.txt": "x"})

	_, stderr := p.scoperWithLog(0, onBranch, "diff")

	assert.Equal(t, 1, strings.Count(stderr, "editions"))
}

func TestManyTargetsOfAnAddonStayReadable(t *testing.T) {
	p := editEditions(t, "fail", "ember")

	assert.Equal(t, 1, strings.Count(p.scoper(0, onBranch, "plan"), "edition.txt"))

	results, _, _ := strings.Cut(p.scoper(1, onBranch, "run", "--offline"), "\nFailed:")
	assert.Equal(t, 1, strings.Count(results, "it is terse"))
	assert.Equal(t, 1, strings.Count(results, "it says so"))
	assert.Contains(t, results, "failed  edition/ember/v20\n    1 error shown above, under edition/ember/v16\n")

	comment := p.scoper(0, onBranch, "report", "--dry-run", "--final")
	assert.Contains(t, comment, "| ❌ 5 targets<br>✅ 7 targets |")
	assert.Equal(t, 1, strings.Count(comment, "it is terse"))
	assert.Contains(t, comment, "it says so (`sense`), in `edition/ember/{v16,v17,v18,v19,v20}`\n")
	assert.Contains(t, comment, "✅ `edition/ember/{v10,v11,v12,v13,v14,v15}` printed\n")
}

func TestACommentHasAFewWholePictures(t *testing.T) {
	p := editEditions(t, "many", "ember")

	server := gitlabtest.New(t)
	iid := server.SetMergeRequest(gitlabtest.MergeRequest{State: "opened", Commits: []string{p.head}})

	env := server.Env()
	env["GITLAB_TOKEN"] = gitlabtest.Token
	env["CI_COMMIT_SHA"] = p.head
	env["CI_PIPELINE_SOURCE"] = "merge_request_event"
	env["CI_PIPELINE_ID"] = "11"
	env["CI_MERGE_REQUEST_IID"] = fmt.Sprint(iid)

	full := p.scoper(0, env, "report", "--dry-run")
	assert.Equal(t, 40, strings.Count(full, "```mermaid"))

	_, log := p.scoperWithLog(0, env, "report")

	notes := server.Notes(iid)
	require.Len(t, notes, 1, log)

	comment := notes[0].Body
	assert.Equal(t, 8, strings.Count(comment, "```mermaid"))
	assert.Equal(t, 8*100, strings.Count(comment, " a --> b\n"))
	assert.Contains(t, comment, "There is no room for 12 more pictures.")
	assert.Contains(t, comment, "This comment is shortened.")
}
