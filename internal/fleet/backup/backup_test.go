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

func renderedRelease(t *testing.T) hive.SyncSet {
	const addon = `
id: oak
label: addon-oak
targetNamespace: oak
namespaces: [oak]
indexImage: example.test/oak:1
`
	var spec render.Spec
	require.NoError(t, yaml.Unmarshal([]byte(addon), &spec))
	return hive.SyncSet{Unstructured: spec.Objects()[0]}
}

func TestReleaseIn(t *testing.T) {
	release := renderedRelease(t)
	digest := hive.Digest(release.Object)
	text, err := release.MarshalJSON()
	require.NoError(t, err)

	secret := func(typeName string, content []byte) *hive.Object {
		return &hive.Object{Object: map[string]any{
			"type": typeName,
			"data": map[string]any{digest: base64.StdEncoding.EncodeToString(content)},
		}}
	}

	stored, err := releaseIn(secret(secretType, text), digest)
	assert.NoError(t, err)
	assert.Equal(t, release, stored)

	badSecrets := map[string]*hive.Object{
		"is missing":   nil,
		"has the type": secret("scoper.dev/backup.v2", text),
		"damaged":      secret(secretType, []byte(`{"kind": "SelectorSyncSet"}`)),
		"lacks":        {Object: map[string]any{"type": secretType}},
	}
	for wantError, bad := range badSecrets {
		_, err := releaseIn(bad, digest)
		assert.ErrorContains(t, err, wantError)
	}
}
