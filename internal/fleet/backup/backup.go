package backup

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// The backup is a Secret, because a SelectorSyncSet may hold Secrets. Each key is
// the digest of one release of the legacy set, and its value that set as JSON.
//
// The Addon form names the release that it was derived from in an annotation. A
// deploy stores a release before it applies it, and keeps the one that is live,
// so wherever it is killed the annotation names a release that can be restored.
const (
	backupType        = "scoper.dev/backup.v1"
	releaseAnnotation = "scoper.dev/release"
)

// Ref names the backup.
func Ref(s *rollout.Session) hive.Ref {
	return hive.Ref{APIVersion: "v1", Kind: "Secret", Namespace: s.Namespace, Name: s.BackupName()}
}

// ReleaseOf returns the digest of the release that an Addon form was derived from.
func ReleaseOf(form hive.Object) string { return form.GetAnnotations()[releaseAnnotation] }

// MarkedForm is addonform.Derive for a shard: the form names its release.
func MarkedForm(id string, legacy hive.Object) (addonform.Form, error) {
	form, err := addonform.Derive(id, legacy)
	if unsupported, ok := errors.AsType[*addonform.Unsupported](err); ok {
		return form, rollout.Refuse(rollout.Unsupported, "an Addon cannot stand in for %s", legacy.GetName()).Over(unsupported.Reasons)
	}
	if err == nil {
		form.SyncSet.SetAnnotations(map[string]string{releaseAnnotation: hive.Digest(hive.Bare(legacy).Object)})
	}
	return form, err
}

// Store stores a release of the legacy set beside those to keep, drops all
// others, and reads it back. It returns the release's digest.
func Store(ctx context.Context, s *rollout.Session, legacy hive.Object, keep ...string) (string, error) {
	release := hive.Bare(legacy)
	digest := hive.Digest(release.Object)
	text, err := release.MarshalJSON()
	if err != nil {
		return "", err
	}
	stored, err := s.Hive.Get(ctx, Ref(s))
	if err != nil {
		return "", err
	}
	data := map[string]any{}
	secret := hive.Object{Object: map[string]any{"apiVersion": "v1", "kind": "Secret", "type": backupType, "data": data}}
	secret.SetNamespace(s.Namespace)
	secret.SetName(s.BackupName())
	if stored != nil {
		secret.SetResourceVersion(stored.GetResourceVersion())
		for _, key := range keep {
			if value, found, _ := unstructured.NestedString(stored.Object, "data", key); found {
				data[key] = value
			}
		}
	}
	data[digest] = base64.StdEncoding.EncodeToString(text)
	if _, err := s.Hive.Save(ctx, secret); err != nil || !s.Apply {
		return digest, err
	}
	_, err = Load(ctx, s, digest)
	return digest, err
}

// Load returns the release with that digest.
func Load(ctx context.Context, s *rollout.Session, digest string) (hive.SyncSet, error) {
	secret, err := s.Hive.Get(ctx, Ref(s))
	if err != nil {
		return hive.SyncSet{}, err
	}
	release, why := releaseIn(secret, digest)
	if why != "" {
		return hive.SyncSet{}, rollout.Refuse(rollout.BadBackup, "%s %s", Ref(s), why)
	}
	return release, nil
}

// releaseIn says why a Secret does not hold the release, in words that never quote it.
func releaseIn(secret *hive.Object, digest string) (release hive.SyncSet, why string) {
	if secret == nil {
		return release, "is missing"
	}
	if secret.Object["type"] != backupType {
		return release, fmt.Sprintf("has the type %v, and this scoper reads %s", secret.Object["type"], backupType)
	}
	encoded, found, _ := unstructured.NestedString(secret.Object, "data", digest)
	if !found {
		return release, fmt.Sprintf("lacks release %.12s", digest)
	}
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || release.UnmarshalJSON(text) != nil || hive.Digest(release.Object) != digest {
		return hive.SyncSet{}, fmt.Sprintf("has a damaged copy of release %.12s", digest)
	}
	return release, ""
}

// Delete deletes the backup, if there is one.
func Delete(ctx context.Context, s *rollout.Session) error {
	secret, err := s.Hive.Get(ctx, Ref(s))
	if secret == nil {
		return err
	}
	return s.Hive.Delete(ctx, *secret)
}
