package target

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/bundles"
	"scoper/internal/render"
)

// renderHazards compares whole environments, because an object may move from
// one render to another, as all do when a folder is renamed.
func renderHazards(changes []Change) []Hazard {
	objects := map[string][]unstructured.Unstructured{} // at head, by environment
	successors := map[address]*Target{}
	for _, c := range changes {
		if c.After != nil {
			in := c.After.Inputs.(RenderInputs)
			rendered, _ := in.Objects()
			objects[c.After.Environment] = append(objects[c.After.Environment], rendered...)
			successors[address{c.After.Environment, in.AddonID()}] = c.After
		}
	}
	var hazards []Hazard
	for _, c := range changes {
		if c.Before == nil {
			continue
		}
		if moved := successors[address{c.Before.Environment, c.Before.Inputs.(RenderInputs).AddonID()}]; c.After == nil && moved != nil {
			c.After = moved
		}
		hazards = append(hazards, hazardsOf(c, objects[c.Before.Environment])...)
	}
	return hazards
}

func hazardsOf(c Change, environment []unstructured.Unstructured) []Hazard {
	before, id := c.Before.Inputs.(RenderInputs), c.Before.ID
	var after *RenderInputs
	var next []unstructured.Unstructured
	if c.After != nil {
		id, after = c.After.ID, new(c.After.Inputs.(RenderInputs))
		var err error
		if next, err = after.Objects(); err != nil {
			return nil // nothing is deployed
		}
	}
	var hazards []Hazard
	if len(before.Blockers) > 0 && (before.Unparsed != "" || before.Spec.ID == "") {
		return []Hazard{{id, Deletion, fmt.Sprintf("%s does not render on the base, so what this deletes in %s is not known. Compare the render with the shards.", c.Before.Addon, c.Before.Environment)}}
	}
	var pruned []string
	cause := deletionCause(before, after)
	for _, loss := range render.Losses(before.Spec.Objects(), next, environment) {
		if len(loss.Resources) == 0 {
			pruned = append(pruned, loss.Owner.String())
			continue
		}
		hazards = append(hazards, Hazard{id, Deletion, cause + describeLoss(loss, c.Before.Environment)})
		cause = ""
	}
	if len(pruned) > 0 {
		hazards = append(hazards, Hazard{id, Deletion, fmt.Sprintf("%sThis deletes from the %s shards: %s.", cause, c.Before.Environment, strings.Join(pruned, ", "))})
	}
	if from, to := releaseOf(before), releaseOf(deref(after)); from != "" && to != "" && bundles.CompareVersions(to, from) < 0 {
		hazards = append(hazards, Hazard{id, Downgrade, fmt.Sprintf(
			"This is a downgrade in %s, from %s to %s. OLM does not downgrade: clusters that have %[2]s keep it, and new ones get %[3]s.", c.Before.Environment, from, to)})
	}
	return hazards
}

func deref(in *RenderInputs) RenderInputs {
	if in == nil {
		return RenderInputs{}
	}
	return *in
}

func deletionCause(before RenderInputs, after *RenderInputs) string {
	if after == nil {
		return fmt.Sprintf("%s is removed from %s. ", before.Spec.ID, before.addon.Environment)
	}
	var causes string
	for _, field := range [][3]string{
		{"id", before.Spec.ID, after.Spec.ID},
		{"label", before.Spec.Label, after.Spec.Label},
		{"target namespace", before.Spec.TargetNamespace, after.Spec.TargetNamespace},
	} {
		if field[1] != field[2] {
			causes += fmt.Sprintf("The %s changes from %s to %s. ", field[0], field[1], field[2])
		}
	}
	return causes
}

func describeLoss(loss render.Loss, environment string) string {
	names := make([]string, len(loss.Resources))
	for i, resource := range loss.Resources {
		if names[i] = resource.String(); resource.Kind == "Namespace" {
			names[i] += " (with all that is in it)"
		}
	}
	list := strings.Join(names, ", ")
	switch loss.Cause {
	case render.Removed:
		return fmt.Sprintf("Once %s is removed, Hive deletes from every %s cluster that has it: %s.", loss.Owner, environment, list)
	case render.Deselected:
		return fmt.Sprintf("%s gets another selector, so Hive deletes from every %s cluster that matches only the old one: %s.", loss.Owner, environment, list)
	}
	return fmt.Sprintf("Hive deletes from every %s cluster that has %s: %s.", environment, loss.Owner, list)
}

// releaseOf returns the version that a render installs, or "" if it does not say.
func releaseOf(in RenderInputs) string {
	switch a := in.addon; {
	case a == nil:
		return ""
	case a.Release != nil:
		version, _ := a.Release.Version()
		return version.String()
	case a.Legacy:
		channels := in.legacy.Channels
		if i := slices.IndexFunc(channels, func(c bundles.Channel) bool { return c.Name == in.Spec.DefaultChannel }); i >= 0 {
			return bundles.VersionInName(channels[i].CurrentCSV)
		}
	}
	if _, tag, _ := strings.Cut(in.Spec.IndexImage[strings.LastIndex(in.Spec.IndexImage, "/")+1:], ":"); strings.Count(tag, ".") >= 2 {
		tag, _, _ = strings.Cut(tag, "@")
		return bundles.VersionInName(".v" + strings.TrimPrefix(tag, "v"))
	}
	return ""
}
