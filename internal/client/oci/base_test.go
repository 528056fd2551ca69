package oci_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
	"scoper/internal/testutil/ocitest"
)

func TestABaseNeedsADiffIDForEachLayer(t *testing.T) {
	manifest, err := imageWith(t, "1").Manifest()
	require.NoError(t, err)
	twoIDs := fmt.Sprintf(`{"rootfs": {"diff_ids": [%[1]q, %[1]q]}}`, manifest.Layers[0].Digest)

	for _, config := range []string{"null", "{}", twoIDs} {
		descriptor, err := partial.Descriptor(static.NewLayer([]byte(config), manifest.Config.MediaType))
		require.NoError(t, err)
		manifest.Config = *descriptor

		server := ocitest.StartProxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if path.Base(r.URL.Path) == descriptor.Digest.String() {
				fmt.Fprint(w, config)
				return
			}
			w.Header().Set("Content-Type", string(manifest.MediaType))
			assert.NoError(t, json.NewEncoder(w).Encode(manifest))
		}))

		_, err = newClient().Base(t.Context(), server.Tag(t, "opm:1"), new(spool.Spool))

		assert.ErrorIs(t, err, oci.ErrUnusable, config)
		assert.ErrorContains(t, err, "diff_ids", config)
	}
}
