package backup

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// A Secret holds at most 1 MiB, so these entries are JSON that is compressed with gzip.

const (
	rendersType = "scoper.dev/renders.v1"
	uidsType    = "scoper.dev/uids.v1"
	uidsKey     = "uids.json.gz"
)

// StoreRender saves a render under its digest. Of the others, only those whose digests
// are in keep stay.
func StoreRender(ctx context.Context, s *rollout.Session, digest string, render []hive.Object, keep []string) error {
	contents := make([]map[string]any, len(render))
	for i, object := range render {
		contents[i] = object.Object
	}
	return saveEntry(ctx, s, secretRef(s, rendersSuffix), rendersType, digest, pack(contents), keep)
}

// LoadRender returns the render with that digest. It refuses unless it has an intact copy.
func LoadRender(ctx context.Context, s *rollout.Session, digest string) ([]hive.Object, error) {
	ref := secretRef(s, rendersSuffix)
	secret, err := s.Hive.Get(ctx, ref)
	if err != nil {
		return nil, err
	}

	var contents []map[string]any
	if unpack(secret, digest, &contents) != nil || hive.Digest(contents) != digest {
		return nil, rollout.Refuse(rollout.BadBackup, "%s has no intact copy of render %.12s", ref, digest)
	}

	render := make([]hive.Object, len(contents))
	for i, content := range contents {
		render[i].Object = content
	}
	return render, nil
}

// UIDs has, by the name of a cluster and then of an object, the start of each UID.
type UIDs map[string]map[string]string

// StoreUIDs replaces the UIDs from before a migration.
func StoreUIDs(ctx context.Context, s *rollout.Session, uids UIDs) error {
	return saveEntry(ctx, s, secretRef(s, uidsSuffix), uidsType, uidsKey, pack(uids), nil)
}

// LoadUIDs returns the UIDs from before a migration. There are none if they are lost.
func LoadUIDs(ctx context.Context, s *rollout.Session) (UIDs, error) {
	secret, err := s.Hive.Get(ctx, secretRef(s, uidsSuffix))
	if err != nil {
		return nil, err
	}

	var uids UIDs
	isIntact := unpack(secret, uidsKey, &uids) == nil && uids != nil
	if isIntact {
		return uids, nil
	}
	return UIDs{}, nil
}

func pack(value any) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)

	// These values always encode, and a buffer takes any write.
	_ = json.NewEncoder(writer).Encode(value)
	_ = writer.Close()

	return packed.Bytes()
}

// unpack decodes an entry of a Secret, which may be nil.
func unpack(secret *hive.Object, key string, into any) error {
	if secret == nil {
		return errors.New("the Secret is missing")
	}

	encoded, _, _ := unstructured.NestedString(secret.Object, "data", key)
	packed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return err
	}

	// Unlike encoding/json, this keeps whole numbers whole.
	return kubejson.Unmarshal(text, into)
}
