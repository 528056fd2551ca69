package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/migrate"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/markdown"
	"scoper/internal/render"
)

// plannedMigration is one addon in one environment, on all its shards.
type plannedMigration struct {
	addon       string
	environment string
	shards      []string
	upTo        config.UpTo
	// hasOwnEntry makes the preflight fail where it would otherwise be skipped.
	hasOwnEntry bool
	render      func() RenderInputs
}

// previewMigrations shows the steps to come, and both forms of each SelectorSyncSet.
func previewMigrations(page *markdown.Page, planned []graph.Planned) string {
	migrations := plannedMigrations(planned)
	if len(migrations) == 0 {
		return ""
	}

	blocks := []string{
		"After the merge, each shard goes through these steps. No shard has been contacted yet.",
		stepTable(),
	}

	shown, more := markdown.First(page, migrations, markdown.Ordinary)
	warning := ""
	for _, m := range shown {
		heading := fmt.Sprintf("##### %s in %s, on %s",
			page.Code(m.addon), page.Code(m.environment), page.Code(strings.Join(m.shards, ", ")))
		forms, possible := bothForms(page, m.render())

		reach := ""
		switch {
		case possible:
			reach = page.Text(describeUpTo("it", m.upTo))
		case m.hasOwnEntry:
			warning = ": ⚠️ the preflight will refuse"
		default:
			warning = cmp.Or(warning, ": ⚠️ the preflight will be skipped")
		}

		blocks = append(blocks, heading, reach, forms)
	}
	blocks = append(blocks, markdown.AndMore(more))

	title := words.Count(len(migrations), "migration") + " to addon-operator" + warning

	return markdown.Folded(title, markdown.Paragraphs(blocks...))
}

// plannedMigrations returns the migrations whose preflight is planned, in the plan's order.
func plannedMigrations(planned []graph.Planned) []*plannedMigration {
	type key struct{ addon, environment string }

	var migrations []*plannedMigration
	byKey := map[key]*plannedMigration{}

	for _, p := range planned {
		target := p.After
		if target == nil || target.Step.Name != string(migrate.Preflight) {
			continue
		}

		k := key{addon: target.Addon, environment: target.Environment}
		if byKey[k] == nil {
			_, isUnderEveryAddon := target.Inputs.(everyAddonInputs)
			in := migrationOf(*target)

			byKey[k] = &plannedMigration{
				addon:       target.Addon,
				environment: target.Environment,
				upTo:        in.upTo,
				hasOwnEntry: !isUnderEveryAddon,
				render:      in.render,
			}
			migrations = append(migrations, byKey[k])
		}
		byKey[k].shards = append(byKey[k].shards, target.Shard)
	}

	return migrations
}

func stepTable() string {
	rows := [][]string{{"Step", "Starts", "What it does"}}

	for _, step := range migrate.Steps() {
		starts := "after the one before"
		switch {
		case step.Manual():
			starts = "**by hand**"
		case step == migrate.Preflight:
			starts = "by itself"
		}

		rows = append(rows, []string{markdown.Code(string(step)), starts, step.Description()})
	}

	return markdown.Table(rows)
}

// bothForms shows an addon's SelectorSyncSet before and after a migration, and
// reports whether there can be one after.
func bothForms(page *markdown.Page, in RenderInputs) (text string, possible bool) {
	objects, err := in.Objects()
	if err != nil {
		return "It does not render, so neither form can be shown.", false
	}

	legacy := objects[0]
	before := markdown.Paragraphs("Now, the SelectorSyncSet owns the OLM resources:", maskedYAML(page, legacy))

	form, err := addonform.Derive(in.AddonID(), legacy)
	if err != nil {
		reasons := []string{err.Error()}
		if unsupported, ok := errors.AsType[*addonform.Unsupported](err); ok {
			reasons = unsupported.Reasons
		}

		return markdown.Paragraphs("⚠️ **No Addon can replace it:**", notes(page, reasons), before), false
	}

	after := markdown.Paragraphs("Afterwards, one owns an Addon:", maskedYAML(page, form.SyncSet))

	return markdown.Paragraphs(before, after, notes(page, form.Notes)), true
}

func notes(page *markdown.Page, messages []string) string {
	var lines []string
	for _, message := range messages {
		lines = append(lines, "Note: "+page.Text(message))
	}

	return page.Bullets(lines, markdown.Ordinary)
}

// maskedYAML shows an object without its secrets.
func maskedYAML(page *markdown.Page, object unstructured.Unstructured) string {
	masked := render.Masked([]unstructured.Unstructured{object})[0]

	text, err := yaml.Marshal(masked.Object)
	if err != nil {
		return "It cannot be shown: " + page.Text(err.Error())
	}

	return page.Fence("yaml", string(text))
}
