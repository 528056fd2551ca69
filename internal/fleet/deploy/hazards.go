package deploy

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render/admission"
)

// changeHazards lists what a person has to confirm before the changes are applied.
func changeHazards(changes []change) []string {
	var hazards []string
	for _, c := range changes {
		if c.live == nil {
			continue
		}

		if !c.recorded && contentDigest(*c.live) != contentDigest(c.next) {
			hazards = append(hazards, fmt.Sprintf(
				"%s was not deployed by scoper, and differs from the render", c.ref()))
		}

		// Every object is read as a set, since other kinds have a cluster selector too.
		live := hive.SyncSet{Unstructured: *c.live}
		next := hive.SyncSet{Unstructured: c.next}
		if !live.SameSelector(next) {
			hazards = append(hazards, fmt.Sprintf(
				"the selector of %s changes, and clusters that no longer match lose what it delivers",
				c.ref()))
		}
		hazards = append(hazards, dataLossHazards(live, next)...)

		for _, replacement := range replacedResources(live, next) {
			if holdsData(replacement.ref) {
				hazards = append(hazards, replacement.String())
			}
		}
	}
	return hazards
}

// deletionHazards lists the data that is lost if the objects are deleted.
func deletionHazards(objects []hive.Object) []string {
	var hazards []string
	for _, object := range objects {
		if ref := hive.RefOf(object); holdsData(ref) {
			hazards = append(hazards, fmt.Sprintf("%s would be deleted from the shard", ref))
		}

		// To delete a set is to drop all its resources.
		set := hive.SyncSet{Unstructured: object}
		hazards = append(hazards, dataLossHazards(set, hive.SyncSet{})...)
	}
	return hazards
}

// addonFormHazards lists what a person has to confirm when the record and the
// shard disagree on whether there is an Addon form.
func addonFormHazards(p plan, status rollout.Status) []string {
	if !p.appliesAddonForm() {
		return nil
	}
	form := p.mainSet()

	if !status.Phase.Reached(rollout.Adopted) {
		return []string{fmt.Sprintf(
			"the record has lost the migration that created %s, and would resume in phase %s",
			form.ref(), p.phase)}
	}

	if form.live == nil && !status.SyncSet.SameContent(hive.SyncSet{Unstructured: form.next}) {
		return []string{fmt.Sprintf(
			"%s is missing, so nothing shows which namespaces this release takes "+
				"from the Addons that it left behind", form.ref())}
	}
	return nil
}

// dataLossHazards names the resources with customers' data that leave a set. The
// live set's mode does not count: a cluster that sleeps may still have it in Sync.
func dataLossHazards(live, next hive.SyncSet) []string {
	var hazards []string
	for _, ref := range droppedResources(live, next) {
		if holdsData(ref) {
			hazards = append(hazards, fmt.Sprintf(
				"%s leaves %s, and so may be deleted from every cluster", ref, live.Ref()))
		}
	}
	return hazards
}

// holdsData reports whether deleting an object deletes what customers keep in it.
func holdsData(ref hive.Ref) bool {
	switch ref.Kind {
	case "Namespace", "Addon", "CustomResourceDefinition", "PersistentVolumeClaim":
		return true
	}
	return false
}

// droppedResources lists what live delivers and next does not. Here the API
// version counts, as it does when Hive decides what has left a set.
func droppedResources(live, next hive.SyncSet) []hive.Ref {
	kept := addonform.Delivered(next)

	var dropped []hive.Ref
	for _, ref := range addonform.Delivered(live) {
		if !slices.Contains(kept, ref) {
			dropped = append(dropped, ref)
		}
	}
	return dropped
}

// replacement is a resource that Hive deletes and creates again, because clusters reject
// its update.
type replacement struct {
	ref    hive.Ref
	fields []string
}

func (r replacement) String() string {
	return fmt.Sprintf("%s cannot change its %s, so Hive would delete it from every cluster and create it again",
		r.ref, strings.Join(r.fields, ", "))
}

func replacedResources(live, next hive.SyncSet) []replacement {
	before := live.Resources()
	refs := hive.RefsOf(before)

	var replacements []replacement
	for _, after := range next.Resources() {
		i := slices.IndexFunc(refs, hive.RefOf(after).Same)
		if i < 0 {
			continue
		}
		if fields := admission.Immutable(before[i], after); len(fields) > 0 {
			replacements = append(replacements, replacement{ref: refs[i], fields: fields})
		}
	}
	return replacements
}

// contentDigest identifies an object apart from its metadata, where each deploy
// tool keeps marks of its own.
func contentDigest(object hive.Object) string {
	fields := hive.WithoutServerFields(object).Object
	delete(fields, "metadata")
	return hive.Digest(fields)
}
