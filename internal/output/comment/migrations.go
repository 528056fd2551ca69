package comment

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/migrate"
	"scoper/internal/output/markdown"
	"scoper/internal/output/report"
	"scoper/internal/render"
	"scoper/internal/target"
)

// migration is one addon in one environment, on all its shards.
type migration struct{ addon, environment string }

func (w *writer) plannedMigrations() []group[migration] {
	return groupBy(w.items, func(it item) []migration {
		if it.After == nil {
			return nil
		}
		if in, ok := it.After.Inputs.(target.MigrateInputs); ok && in.Step == migrate.Preflight {
			return []migration{{it.Addon, it.Environment}}
		}
		return nil
	})
}

// migrations shows both forms of each SelectorSyncSet, and the phases to come.
func (w *writer) migrations() string {
	all := w.plannedMigrations()
	if len(all) == 0 {
		return ""
	}
	phases := [][]string{{"Phase", "Starts", "What it does"}}
	for _, step := range migrate.Steps() {
		starts := "after the one before"
		if step.Manual() {
			starts = "**by hand**"
		} else if step == migrate.Preflight {
			starts = "by itself"
		}
		phases = append(phases, []string{markdown.Code(string(step)), starts, step.Description()})
	}
	blocks := []string{"After the merge, each shard goes through these phases. No shard has been contacted yet.", markdown.Table(phases)}
	shown, more := first(w, all, 1)
	refused := ""
	for _, m := range shown {
		var shards []string
		for _, it := range m.items {
			shards = append(shards, it.Shard)
		}
		forms, possible := w.forms(m.key)
		if !possible {
			refused = ": ⚠️ the preflight will refuse"
		}
		blocks = append(blocks, fmt.Sprintf("##### %s in %s, on %s", w.code(m.key.addon), w.code(m.key.environment), w.code(strings.Join(shards, ", "))), forms)
	}
	return folded(report.Count(len(all), "migration")+" to addon-operator"+refused, paragraphs(append(blocks, andMore(more))...))
}

// forms also reports whether the addon has an Addon form.
func (w *writer) forms(m migration) (string, bool) {
	tree := w.Plan.Tree
	in := tree.Render(tree.Addons.Load(m.addon, m.environment))
	objects, err := in.Objects()
	if err != nil {
		return "It does not render, so neither form can be shown.", false
	}
	legacy := paragraphs("Now, the SelectorSyncSet owns the OLM resources:", w.yaml(objects[0]))
	form, err := addonform.Derive(in.AddonID(), objects[0])
	if err != nil {
		reasons := []string{err.Error()}
		if unsupported, ok := errors.AsType[*addonform.Unsupported](err); ok {
			reasons = unsupported.Reasons
		}
		return paragraphs("⚠️ **No Addon can stand in for it:**", w.sentences(reasons), legacy), false
	}
	return paragraphs(legacy, "Afterwards, one owns an Addon:", w.yaml(form.SyncSet), w.sentences(form.Notes)), true
}

func (w *writer) sentences(messages []string) string {
	var lines []string
	for _, message := range messages {
		lines = append(lines, "Note: "+w.text(message))
	}
	return w.bullets(lines, 1)
}

func (w *writer) yaml(object unstructured.Unstructured) string {
	text, err := yaml.Marshal(render.Masked([]unstructured.Unstructured{object})[0].Object)
	if err != nil {
		return "It cannot be shown: " + w.text(err.Error())
	}
	return w.fence("yaml", string(text))
}
