package backup

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/render"
)

func TestReleaseIn(t *testing.T) {
	var spec render.Spec
	require.NoError(t, yaml.Unmarshal([]byte("{id: oak, label: addon-oak, namespaces: [oak]}"), &spec))
	release := hive.SyncSet{Unstructured: spec.Objects()[0]}
	text, err := release.MarshalJSON()
	require.NoError(t, err)
	digest := hive.Digest(release.Object)
	secret := func(kind string, content []byte) *hive.Object {
		return &hive.Object{Object: map[string]any{"type": kind, "data": map[string]any{digest: base64.StdEncoding.EncodeToString(content)}}}
	}
	stored, why := releaseIn(secret(secretType, text), digest)
	assert.Empty(t, why)
	assert.Equal(t, release, stored)
	for want, bad := range map[string]*hive.Object{
		"is missing":   nil,
		"has the type": secret("scoper.dev/backup.v2", text),
		"damaged":      secret(secretType, []byte(`{"kind": "SelectorSyncSet"}`)),
		"lacks":        {Object: map[string]any{"type": secretType}},
	} {
		_, why := releaseIn(bad, digest)
		assert.ErrorContains(t, why, want)
	}
}
