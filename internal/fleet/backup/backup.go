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

// Ref names the Secret that holds the backup of the session's addon.
func Ref(s *rollout.Session) hive.Ref {
	return hive.Ref{
		APIVersion: "v1",
		Kind:       "Secret",
		Namespace:  s.Namespace,
		Name:       s.RecordName() + ".backup",
	}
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

	live, err := s.Hive.Get(ctx, Ref(s))
	if err != nil {
		return "", err
	}
	data := keptReleases(live, keep)
	data[digest] = base64.StdEncoding.EncodeToString(text)

	secret := newSecret(Ref(s), data)
	if live != nil {
		secret.SetResourceVersion(live.GetResourceVersion())
	}
	if _, err := s.Hive.Save(ctx, secret); err != nil {
		return "", err
	}

	if s.Apply {
		if _, err := Load(ctx, s, digest); err != nil {
			return "", err
		}
	}
	return digest, nil
}

// keptReleases returns the part of a Secret's data that has these digests as
// keys. The Secret may be nil.
func keptReleases(secret *hive.Object, digests []string) map[string]any {
	data := map[string]any{}
	if secret == nil {
		return data
	}

	for _, digest := range digests {
		if encoded, found, _ := unstructured.NestedString(secret.Object, "data", digest); found {
			data[digest] = encoded
		}
	}
	return data
}

func newSecret(ref hive.Ref, data map[string]any) hive.Object {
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
	if secret.Object["type"] != secretType {
		return hive.SyncSet{}, fmt.Errorf("has the type %v, and this scoper reads %s",
			secret.Object["type"], secretType)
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

// Delete deletes the backup, if there is one.
func Delete(ctx context.Context, s *rollout.Session) error {
	secret, err := s.Hive.Get(ctx, Ref(s))
	if err != nil {
		return err
	}
	if secret == nil {
		return nil
	}
	return s.Hive.Delete(ctx, *secret)
}
