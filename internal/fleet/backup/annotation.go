package backup

import (
	"errors"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

const releaseAnnotation = "scoper.dev/release"

// AnnotatedForm derives the Addon form to put on a shard, which names its release
// in an annotation. It refuses a legacy set that has no Addon form.
func AnnotatedForm(id string, legacy hive.Object) (addonform.Form, error) {
	form, err := addonform.Derive(id, legacy)
	if unsupported, ok := errors.AsType[*addonform.Unsupported](err); ok {
		refusal := rollout.Refuse(rollout.Unsupported,
			"an Addon cannot replace %s", legacy.GetName())
		return addonform.Form{}, refusal.IfAny(unsupported.Reasons)
	}
	if err != nil {
		return addonform.Form{}, err
	}

	digest := hive.Digest(hive.WithoutServerFields(legacy).Object)
	form.SyncSet.SetAnnotations(map[string]string{releaseAnnotation: digest})
	return form, nil
}

// ReleaseOf returns the digest of the release that an Addon form was derived
// from, or "" if scoper did not create the form.
func ReleaseOf(form hive.Object) string {
	return form.GetAnnotations()[releaseAnnotation]
}
