package addonform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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

// Unsupported is the error for a SelectorSyncSet that no Addon can replace.
type Unsupported struct {
	Reasons []string
}

func (u *Unsupported) Error() string {
	return "an Addon cannot replace the SelectorSyncSet: " + strings.Join(u.Reasons, "; ")
}

// Derive returns the Addon form of the addon with that id. legacy is the first
// item of its render. Unless Derive can account for every object and field, it
// returns *Unsupported.
func Derive(id string, legacy hive.Object) (Form, error) {
	legacySet := hive.SyncSet{Unstructured: legacy}
	secrets, others := splitSecrets(legacySet.Resources())

	d := derivation{
		id:        id,
		spec:      addonSpec{ResourceAdoptionStrategy: "AdoptAll"},
		unclaimed: others,
	}
	d.checkSet(legacySet)
	d.readFederation() // first, because it claims a Namespace of its own
	d.readNamespaces()
	d.readInstall()
	d.refuseLeftovers()
	d.refuseEmptyFields()
	if len(d.reasons) > 0 {
		return Form{}, &Unsupported{Reasons: d.reasons}
	}

	addon, err := newAddon(id, d.spec)
	if err != nil {
		return Form{}, err
	}
	resources := append([]hive.Object{addon}, secrets...)

	form := legacySet.WithMode(hive.Upsert).WithResources(resources)
	delete(form.Object, "metadata")
	delete(form.Object, "status")
	form.SetName(hive.AddonSetName(id))
	return Form{SyncSet: form.Unstructured, Notes: d.notes}, nil
}

func splitSecrets(resources []hive.Object) (secrets, others []hive.Object) {
	for _, resource := range resources {
		if resource.GetAPIVersion() == "v1" && resource.GetKind() == "Secret" {
			secrets = append(secrets, resource)
		} else {
			others = append(others, resource)
		}
	}
	return secrets, others
}

// derivation fills an Addon's spec from the resources of a SelectorSyncSet.
type derivation struct {
	id   string
	spec addonSpec

	// unclaimed are the resources that no part of the Addon has replaced yet.
	unclaimed []hive.Object
	// claimed has a reader for the set itself, and one for each replaced resource.
	claimed []*fieldReader

	reasons []string // for Unsupported
	notes   []string // for Form
}

func (d *derivation) refuse(format string, args ...any) {
	d.reasons = append(d.reasons, fmt.Sprintf(format, args...))
}

func (d *derivation) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// checkSet checks the SelectorSyncSet apart from its resources.
func (d *derivation) checkSet(set hive.SyncSet) {
	want := hive.SelectorSyncSetRef(hive.LegacySetName(d.id))
	if !set.Ref().Same(want) {
		d.refuse("it is %s, not %s", set.Ref(), want)
	}
	if _, err := set.Selector(); err != nil {
		d.refuse("%v", err)
	}
	if selectsMigratedClusters(set) {
		d.refuse(`it selects clusters labelled "migrated": syncsetMigration has handed the addon to OCM`)
	}

	fields := newFieldReader(set.Unstructured)
	fields.accept(
		"metadata",
		"status",
		"spec.clusterDeploymentSelector",
		"spec.resourceApplyMode",
		"spec.resources",
		"spec.secretMappings",
	)
	fields.acceptIfEqual("spec.applyBehavior", "")
	fields.acceptIfEqual("spec.applyBehavior", "Apply")
	fields.acceptIfEqual("spec.enableResourceTemplates", false)
	fields.acceptIfEqual("spec.enablePatchTemplates", false)
	d.claimed = append(d.claimed, fields)
}

func selectsMigratedClusters(set hive.SyncSet) bool {
	matchLabels, _, _ := unstructured.NestedStringMap(set.Object,
		"spec", "clusterDeploymentSelector", "matchLabels")
	for _, value := range matchLabels {
		if value == "migrated" {
			return true
		}
	}
	return false
}

// claim takes the first unclaimed resource that matches, and returns a reader of
// its fields. It returns nil if there is none.
func (d *derivation) claim(matches func(hive.Ref) bool) *fieldReader {
	for i, resource := range d.unclaimed {
		if !matches(hive.RefOf(resource)) {
			continue
		}
		fields := newFieldReader(resource)
		d.unclaimed = slices.Delete(d.unclaimed, i, i+1)
		d.claimed = append(d.claimed, fields)
		return fields
	}
	return nil
}

// claimAll claims every resource that matches.
func (d *derivation) claimAll(matches func(hive.Ref) bool) []*fieldReader {
	var all []*fieldReader
	for {
		fields := d.claim(matches)
		if fields == nil {
			return all
		}
		all = append(all, fields)
	}
}

// claimRequired claims a resource that has to have exactly this name, because the
// operator would otherwise add its own beside the one that is there. If there is
// none, it refuses and returns a reader of an empty object.
func (d *derivation) claimRequired(ref hive.Ref) *fieldReader {
	if fields := d.claim(ref.Same); fields != nil {
		return fields
	}

	d.refuse("it has no %s, which is the one that addon-operator adopts", ref)
	return newFieldReader(hive.Object{})
}

// refuseLeftovers refuses each resource and each field that the Addon would lose.
func (d *derivation) refuseLeftovers() {
	for _, resource := range d.unclaimed {
		d.refuse("an Addon has no place for %s", hive.RefOf(resource))
	}
	for _, fields := range d.claimed {
		for _, path := range fields.unread() {
			d.refuse("an Addon cannot keep %s of %s", path, hive.RefOf(fields.object))
		}
	}
}

// refuseEmptyFields refuses each required field of the Addon that is empty. It
// adds nothing after another refusal, which an empty field would only follow from.
func (d *derivation) refuseEmptyFields() {
	if len(d.reasons) > 0 {
		return
	}
	for _, field := range d.spec.emptyFields() {
		d.refuse("%s is empty, which the Addon CRD rejects", field)
	}
}

// Obstacles says why no Addon can replace a legacy set. It is empty if one can.
func Obstacles(id string, legacy hive.Object) []string {
	_, err := Derive(id, legacy)
	if err == nil {
		return nil
	}

	if unsupported, ok := errors.AsType[*Unsupported](err); ok {
		return unsupported.Reasons
	}
	return []string{err.Error()}
}
