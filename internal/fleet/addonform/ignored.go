package addonform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
)

// Ignored is a difference between a release and the clusters that addon-operator
// never removes. A nil value is one that is not set.
type Ignored struct {
	Object string `json:"object"`
	// Field is empty if the whole object has left the release.
	Field string  `json:"field,omitempty"`
	Have  *string `json:"have,omitempty"`
	Want  *string `json:"want,omitempty"`
}

// String says what stays as it is.
func (i Ignored) String() string {
	switch {
	case i.Field == "":
		return i.Object + " is not deleted"
	case i.Want == nil:
		return fmt.Sprintf("%s keeps %s", i.Object, i.Field)
	case i.Have == nil:
		return fmt.Sprintf("%s does not get %s", i.Object, i.Field)
	}
	return fmt.Sprintf("%s keeps %s as %s, not %s", i.Object, i.Field, strconv.Quote(*i.Have), strconv.Quote(*i.Want))
}

// setting is one value of an object that addon-operator may leave alone.
type setting struct {
	object string
	field  string
}

// value is what a release gives a setting.
type value struct {
	text string
	// isWritten says that addon-operator writes it to an object that exists.
	isWritten bool
}

// IgnoredChanges lists what clusters will lack of the release next, if addon-operator
// gets it after the release last. earlier is what they already lack of that one.
//
// The operator only ever adds labels, and annotations only to namespaces. It deletes no
// catalog, and leaves installPlanApproval to the cluster. A new install gets the labels,
// annotations and catalogs of the release.
func IgnoredChanges(id string, last, next hive.SyncSet, earlier []Ignored) []Ignored {
	have := map[setting]string{}
	for key, value := range settingsOf(id, last) {
		have[key] = value.text
	}

	want := settingsOf(id, next)
	for _, ignored := range earlier {
		key := setting{object: ignored.Object, field: ignored.Field}

		// An object that has stayed behind and now comes back is taken to be as it was.
		if _, isBack := want[key]; isBack && ignored.Field == "" {
			continue
		}

		delete(have, key)
		if ignored.Have != nil {
			have[key] = *ignored.Have
		}
	}

	var all []Ignored
	for _, key := range sortedSettings(have, want) {
		if ignored, isIgnored := compareSetting(key, have, want); isIgnored {
			all = append(all, ignored)
		}
	}
	return all
}

func compareSetting(key setting, have map[setting]string, want map[setting]value) (Ignored, bool) {
	_, objectExists := have[setting{object: key.object}]
	_, objectStays := want[setting{object: key.object}]
	text, isSet := have[key]
	wanted, isWanted := want[key]

	isUnchanged := isSet && isWanted && text == wanted.text
	isFieldOfDroppedObject := !objectStays && key.field != ""
	if !objectExists || isUnchanged || wanted.isWritten || isFieldOfDroppedObject {
		return Ignored{}, false
	}

	ignored := Ignored{Object: key.object, Field: key.field}
	if isSet {
		ignored.Have = &text
	}
	if isWanted {
		ignored.Want = &wanted.text
	}

	// Of the objects that can leave a release, the operator deletes all but catalogs.
	return ignored, key.field != "" || strings.HasPrefix(key.object, "CatalogSource ")
}

func sortedSettings(have map[setting]string, want map[setting]value) []setting {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(have)), maps.Keys(want))
	slices.SortFunc(keys, func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.field, b.field))
	})
	return slices.Compact(keys)
}

// settingsOf returns the settings of the objects that the Addon of a legacy set
// replaces. Each object is itself a setting, without a field.
func settingsOf(id string, legacy hive.SyncSet) map[setting]value {
	settings := map[setting]value{}
	_, resources := splitSecrets(legacy.Resources())

	for _, resource := range resources {
		ref := hive.RefOf(resource)
		isForMonitoring := ref.Name == monitoringNamespace(id) || ref.Namespace == monitoringNamespace(id)
		if isForMonitoring {
			continue // no release can give these any metadata
		}

		object := ref.String()
		settings[setting{object: object}] = value{}

		for key, text := range resource.GetLabels() {
			settings[setting{object, "the label " + key}] = value{text: text, isWritten: true}
		}
		for key, text := range resource.GetAnnotations() {
			settings[setting{object, "the annotation " + key}] = value{text: text, isWritten: ref.Kind == "Namespace"}
		}
		if ref.Kind == "Subscription" {
			settings[setting{object, "installPlanApproval"}] = value{text: approvalOf(resource)}
		}
	}
	return settings
}

func approvalOf(subscription hive.Object) string {
	approval, _, _ := unstructured.NestedString(subscription.Object, "spec", "installPlanApproval")
	return cmp.Or(approval, "Automatic")
}
