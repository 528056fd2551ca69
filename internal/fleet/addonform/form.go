package addonform

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/client/hive"
)

// Form is an addon as addon-operator installs it.
type Form struct {
	// SyncSet selects the same clusters as the legacy SelectorSyncSet, in Upsert
	// mode, and delivers an Addon and any Secrets.
	SyncSet hive.Object
	// Notes say what behaves differently once the operator is in charge.
	Notes []string
}

// Unsupported is the error for a SelectorSyncSet that no Addon can stand in for.
type Unsupported struct{ Reasons []string }

func (u *Unsupported) Error() string {
	return "an Addon cannot stand in for the SelectorSyncSet: " + strings.Join(u.Reasons, "; ")
}

// Derive derives the Addon form from the legacy SelectorSyncSet of the addon
// with that id, which is the first item of its render. Unless it can account
// for every object and field, it returns *Unsupported. It contacts nothing.
func Derive(id string, legacy hive.Object) (Form, error) {
	set := hive.SyncSet{Unstructured: legacy}
	d := derivation{id: id, spec: addonSpec{ResourceAdoptionStrategy: "AdoptAll"}}
	d.syncSet(set)
	var secrets []hive.Object
	for _, resource := range set.Resources() {
		if resource.GetAPIVersion() == "v1" && resource.GetKind() == "Secret" {
			secrets = append(secrets, resource)
		} else {
			d.unclaimed = append(d.unclaimed, resource)
		}
	}
	d.resources()
	if len(d.reasons) > 0 {
		return Form{}, &Unsupported{d.reasons}
	}
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&d.spec)
	if err != nil {
		return Form{}, fmt.Errorf("encoding the Addon: %w", err)
	}
	addon := hive.Object{Object: map[string]any{"apiVersion": addonRef(id).APIVersion, "kind": addonRef(id).Kind, "spec": spec}}
	addon.SetName(id)
	form := set.WithMode(hive.Upsert).WithResources(append([]hive.Object{addon}, secrets...))
	delete(form.Object, "metadata")
	delete(form.Object, "status")
	form.SetName(hive.AddonSetName(id))
	return Form{SyncSet: form.Unstructured, Notes: d.notes}, nil
}

// derivation fills an Addon from the resources of a SelectorSyncSet.
type derivation struct {
	id        string
	spec      addonSpec
	unclaimed []hive.Object
	claimed   []*ledger
	reasons   []string
	notes     []string
}

func (d *derivation) refuse(format string, args ...any) {
	d.reasons = append(d.reasons, fmt.Sprintf(format, args...))
}

func (d *derivation) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// syncSet judges the SelectorSyncSet apart from its resources.
func (d *derivation) syncSet(set hive.SyncSet) {
	if want := hive.SelectorSyncSetRef(hive.LegacySetName(d.id)); !set.Ref().Same(want) {
		d.refuse("it is %s, not %s", set.Ref(), want)
	}
	if _, err := set.Selector(); err != nil {
		d.refuse("%v", err)
	}
	labels, _, _ := unstructured.NestedStringMap(set.Object, "spec", "clusterDeploymentSelector", "matchLabels")
	for _, value := range labels {
		if value == "migrated" {
			d.refuse("it selects clusters labelled \"migrated\": syncsetMigration has handed the addon to OCM")
			break
		}
	}
	l := newLedger(set.Unstructured)
	l.accept("metadata", "status", "spec.clusterDeploymentSelector", "spec.resourceApplyMode", "spec.resources", "spec.secretMappings")
	l.expect("spec.applyBehavior", "")
	l.expect("spec.applyBehavior", "Apply")
	l.expect("spec.enableResourceTemplates", false)
	l.expect("spec.enablePatchTemplates", false)
	d.claimed = append(d.claimed, l)
}

// claim takes the first unclaimed resource that fits, or returns nil.
func (d *derivation) claim(fits func(hive.Ref) bool) *ledger {
	i := slices.IndexFunc(d.unclaimed, func(resource hive.Object) bool { return fits(hive.RefOf(resource)) })
	if i < 0 {
		return nil
	}
	l := newLedger(d.unclaimed[i])
	d.unclaimed = slices.Delete(d.unclaimed, i, i+1)
	d.claimed = append(d.claimed, l)
	return l
}

// require claims a resource that the operator would otherwise add beside the
// one that is there. Without it, the ledger is empty.
func (d *derivation) require(ref hive.Ref) *ledger {
	if l := d.claim(ref.Same); l != nil {
		return l
	}
	d.refuse("it has no %s, which is the one that addon-operator adopts", ref)
	return newLedger(hive.Object{})
}

func (d *derivation) resources() {
	d.federation()
	d.namespaces()
	d.install()
	for _, resource := range d.unclaimed {
		d.refuse("an Addon has no place for %s", hive.RefOf(resource))
	}
	for _, l := range d.claimed {
		for _, path := range l.unread() {
			d.refuse("an Addon cannot keep %s of %s", path, hive.RefOf(l.object))
		}
	}
	if len(d.reasons) > 0 {
		return // an empty field is then a consequence, and no news
	}
	for _, field := range d.spec.emptyFields() {
		d.refuse("%s is empty, which the Addon CRD rejects", field)
	}
}
