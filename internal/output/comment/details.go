package comment

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/affected"
	"scoper/internal/output/markdown"
	"scoper/internal/output/report"
	"scoper/internal/render"
	"scoper/internal/target"
)

// maxGraph is the longest diagram that GitLab draws without a click.
const maxGraph = 2000

// outputs shows what the work that changes things, or has failed, has to say.
func (w *writer) outputs() string {
	var telling []item
	for _, it := range worstFirst(w.items) {
		if it.result.Output != "" || it.result.Summary != "" && (it.Shard != "" || it.Kind == target.Index || it.Kind == target.Promote) {
			telling = append(telling, it)
		}
	}
	telling, more := first(w, telling, 1)
	var blocks []string
	for _, it := range telling {
		blocks = append(blocks, strings.TrimSpace(fmt.Sprintf("%s %s %s", it.state.icon(), w.name(it), w.text(it.result.Summary))))
		if it.result.Output != "" {
			blocks = append(blocks, w.fence("diff", it.result.Output))
		}
	}
	return folded("What the jobs did", paragraphs(append(blocks, andMore(more))...))
}

// reasons lists each change once, with the chains by which it reaches targets.
func (w *writer) reasons() string {
	type route struct {
		cause string
		to    target.ID
	}
	chainsOf := map[route][]string{}
	var lines []string
	for _, change := range groupBy(w.items, func(it item) (causes []string) {
		for _, reason := range it.Reasons {
			chain := "<br>→ "
			for _, id := range reason.Via {
				chain += w.code(string(id)) + " → "
			}
			reason.Via = nil
			cause := report.Reason(reason)
			causes, chainsOf[route{cause, it.ID}] = append(causes, cause), append(chainsOf[route{cause, it.ID}], chain)
		}
		return causes
	}) {
		chains, more := first(w, groupBy(change.items, func(it item) []string { return chainsOf[route{change.key, it.ID}] }), 1)
		line := w.code(change.key)
		for _, chain := range chains {
			line += chain.key + w.names(chain.items)
		}
		lines = append(lines, strings.TrimSpace(line+" "+andMore(more)))
	}
	return folded("Why each target is selected", w.bullets(lines, 1))
}

func (w *writer) diffs() string {
	var renders []item
	for _, it := range w.items {
		// A target that no change has selected has no earlier form to compare with.
		if it.Kind == target.Render && (it.Before != nil || it.Change == affected.Added) {
			renders = append(renders, it)
		}
	}
	var changed []string
	for i, it := range renders {
		if w.most > 0 && len(changed) == w.most {
			w.shortened, changed = true, append(changed, andMore(len(renders)-i))
			break
		}
		if diff := w.diff(it); diff != "" {
			changed = append(changed, paragraphs(w.name(it), diff))
		}
	}
	return folded("Changes to the SelectorSyncSets", paragraphs(changed...))
}

func (w *writer) diff(it item) string {
	before, beforeErr := objectsOf(it.Before)
	after, afterErr := objectsOf(it.After)
	switch diff := render.Diff(before, after); {
	case afterErr != nil:
		return "It does not render with this change."
	case beforeErr != nil:
		return paragraphs("It did not render before, so all of it is shown.", w.fence("diff", diff))
	case diff != "":
		return w.fence("diff", diff)
	}
	return ""
}

func objectsOf(t *target.Target) ([]unstructured.Unstructured, error) {
	if t == nil {
		return nil, nil
	}
	return t.Inputs.(target.RenderInputs).Objects()
}

// graph draws as many of the targets as make a small diagram.
func (w *writer) graph() string {
	const mostNodes = 32
	part, all := *w.Plan, len(w.Plan.Targets)
	for count := min(all, mostNodes); count > 0; count /= 2 {
		part.Targets = part.Targets[:count]
		diagram := report.PlanDiagram(&part)
		if text := diagram.Mermaid(); len(text) <= maxGraph && len(diagram.Edges) > 0 {
			note := ""
			if count < all {
				note = fmt.Sprintf("These are the first %d of %d targets. `scoper plan -o mermaid` draws them all.", count, all)
			}
			return folded("Graph", paragraphs(markdown.Fence("mermaid", text), note))
		}
	}
	return ""
}

func (w *writer) skipped() string {
	p := w.Plan
	summary := fmt.Sprintf("Skipped: %d of %s", p.Skipped, report.Count(p.Skipped+len(p.Work()), "target"))
	var reused, ignored []string
	for _, r := range p.Reused {
		reused = append(reused, fmt.Sprintf("%s, in %s", w.code(string(r.ID)),
			markdown.Link(fmt.Sprint("pipeline ", r.Pipeline), fmt.Sprintf("%s/-/pipelines/%d", w.Job.Project.URL, r.Pipeline))))
	}
	for _, path := range p.Ignored {
		ignored = append(ignored, w.code(path))
	}
	blocks := []string{"A target is skipped when its inputs have not changed. `scoper why TARGET` names them."}
	if reused != nil {
		blocks = append(blocks, "These have already passed with the same inputs:", w.bullets(reused, 1))
	}
	if ignored != nil {
		blocks = append(blocks, "These changed files affect nothing:", w.bullets(ignored, 1))
	}
	return folded(summary, paragraphs(blocks...))
}
