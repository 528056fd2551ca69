package backup

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

const secretType = "scoper.dev/backup.v1"

// The Secrets of an addon are named after its record, with these endings.
const (
	backupSuffix  = ".backup"
	rendersSuffix = ".renders"
	uidsSuffix    = ".uids"
)

func secretRef(s *rollout.Session, suffix string) hive.Ref {
	return hive.SecretRef(s.Namespace, s.RecordName()+suffix)
}

// Ref names the Secret that holds the backup of the session's addon.
func Ref(s *rollout.Session) hive.Ref {
	return secretRef(s, backupSuffix)
}

// Store saves a release of the legacy set, reads it back, and returns its digest.
// Of the releases that were already there, only those whose digests are in keep stay.
func Store(
	ctx context.Context, s *rollout.Session, legacy hive.Object, keep ...string,
) (string, error) {
	release := hive.WithoutServerFields(legacy)
	digest := hive.Digest(release.Object)
	text, err := release.MarshalJSON()
	if err != nil {
		return "", err
	}

	if err := saveEntry(ctx, s, Ref(s), secretType, digest, text, keep); err != nil {
		return "", err
	}

	if s.Apply {
		if _, err := Load(ctx, s, digest); err != nil {
			return "", err
		}
	}
	return digest, nil
}

// saveEntry writes one entry of a Secret. Of the others, only those named in keep stay.
func saveEntry(
	ctx context.Context, s *rollout.Session, ref hive.Ref, secretType, key string, value []byte, keep []string,
) error {
	live, err := s.Hive.Get(ctx, ref)
	if err != nil {
		return err
	}
	data := keptEntries(live, keep)
	data[key] = base64.StdEncoding.EncodeToString(value)

	secret := newSecret(ref, secretType, data)
	if live != nil {
		secret.SetResourceVersion(live.GetResourceVersion())
	}
	_, err = s.Hive.Save(ctx, secret)
	return err
}

// keptEntries returns the part of a Secret's data that has these keys. The Secret may be nil.
func keptEntries(secret *hive.Object, keys []string) map[string]any {
	data := map[string]any{}
	if secret == nil {
		return data
	}

	for _, key := range keys {
		if encoded, found, _ := unstructured.NestedString(secret.Object, "data", key); found {
			data[key] = encoded
		}
	}
	return data
}

func newSecret(ref hive.Ref, secretType string, data map[string]any) hive.Object {
	secret := hive.Object{Object: map[string]any{
		"apiVersion": ref.APIVersion,
		"kind":       ref.Kind,
		"type":       secretType,
		"data":       data,
	}}
	secret.SetNamespace(ref.Namespace)
	secret.SetName(ref.Name)
	return secret
}

// Load returns the release with that digest. It refuses if the backup does not
// hold an intact copy.
func Load(ctx context.Context, s *rollout.Session, digest string) (hive.SyncSet, error) {
	secret, err := s.Hive.Get(ctx, Ref(s))
	if err != nil {
		return hive.SyncSet{}, err
	}

	release, err := releaseIn(secret, digest)
	if err != nil {
		return hive.SyncSet{}, rollout.Refuse(rollout.BadBackup, "%s %v", Ref(s), err)
	}
	return release, nil
}

// releaseIn decodes one release from a Secret, which may be nil. Its error is to
// follow the Secret's name, and never quotes the Secret's data.
func releaseIn(secret *hive.Object, digest string) (hive.SyncSet, error) {
	if secret == nil {
		return hive.SyncSet{}, errors.New("is missing")
	}
	if actual, _ := secret.Object["type"].(string); actual != secretType {
		return hive.SyncSet{}, fmt.Errorf("has the type %q, and this scoper reads %s", actual, secretType)
	}

	encoded, found, _ := unstructured.NestedString(secret.Object, "data", digest)
	if !found {
		return hive.SyncSet{}, fmt.Errorf("lacks release %.12s", digest)
	}

	release, err := decodeRelease(encoded)
	if err != nil || hive.Digest(release.Object) != digest {
		return hive.SyncSet{}, fmt.Errorf("has a damaged copy of release %.12s", digest)
	}
	return release, nil
}

func decodeRelease(encoded string) (hive.SyncSet, error) {
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return hive.SyncSet{}, err
	}

	var release hive.SyncSet
	err = release.UnmarshalJSON(text)
	return release, err
}

// DeleteMigration deletes the Secrets of a migration that has ended.
func DeleteMigration(ctx context.Context, s *rollout.Session) error {
	return deleteSecrets(ctx, s, backupSuffix, uidsSuffix)
}

// DeleteAll deletes every Secret of an addon.
func DeleteAll(ctx context.Context, s *rollout.Session) error {
	return deleteSecrets(ctx, s, backupSuffix, uidsSuffix, rendersSuffix)
}

func deleteSecrets(ctx context.Context, s *rollout.Session, suffixes ...string) error {
	for _, suffix := range suffixes {
		secret, err := s.Hive.Get(ctx, secretRef(s, suffix))
		if err != nil {
			return err
		}
		if secret == nil {
			continue
		}

		if err := s.Hive.Delete(ctx, *secret); err != nil {
			return err
		}
	}
	return nil
}
