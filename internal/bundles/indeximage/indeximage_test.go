package indeximage_test

import (
	"database/sql"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/bundles"
	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/ocitest"
)

var (
	fileBased = map[string]string{oci.ConfigsLabel: "/configs"}
	database  = map[string]string{"operators.operatorframework.io.index.database.v1": "/database/index.db"}
)

func headCSV(t *testing.T) []byte {
	csv, err := yaml.YAMLToJSON([]byte(bundlestest.Bundle{Package: "oak", Version: "1.10.0", Replaces: "1.9.0"}.CSV()))
	require.NoError(t, err)
	return csv
}

func factsIn(t *testing.T, image v1.Image) ([]bundles.Facts, error) {
	registry := ocitest.Start(t)
	client := new(oci.Client)
	cache := new(indeximage.Cache)
	ref := registry.Push(t, "index:1", image)
	found, err := cache.Read(t.Context(), client, ref)
	registry.Reset()
	_, _ = cache.Read(t.Context(), client, ref)
	assert.Empty(t, registry.Requests(), "the image is pulled once")
	return found["oak"], err
}

func assertOak(t *testing.T, facts []bundles.Facts) {
	require.Len(t, facts, 2)
	assert.Equal(t, "1.9.0", facts[0].Version)
	head, ok := bundles.Head(facts)
	require.True(t, ok)
	assert.Equal(t, "oak.v1.10.0", head.Name)
	assert.Equal(t, []string{"OwnNamespace"}, head.InstallModes)
	assert.Equal(t, &bundles.Annotations{Package: "oak", Channels: []string{"fast", "stable"}, DefaultChannel: "stable"}, head.Annotations)
	assert.Equal(t, "operator", head.Workload.Containers[0].Name)
}

func TestFactsOfAFileBasedIndex(t *testing.T) {
	lower := ocitest.Image(t, nil, nil, map[string]string{"configs/deleted.json": "{broken", "configs/oak/package.yaml": "broken"})
	facts, err := factsIn(t, ocitest.Image(t, lower, fileBased, map[string]string{
		"configs/.wh.deleted.json": "", "configs/.indexignore": "NOTES", "configs/NOTES": "{", "configs-old/x.json": "{",
		"configs/oak/package.yaml": `
schema: olm.package
name: oak
defaultChannel: stable
---
{schema: olm.channel, package: oak, name: stable, entries: [{name: oak.v1.9.0}, {name: oak.v1.10.0, replaces: oak.v1.9.0}]}
---
{schema: olm.channel, package: oak, name: fast, entries: [{name: oak.v1.10.0}]}
---
schema: olm.bundle
package: oak
name: oak.v1.9.0
properties:
  - {type: olm.package, value: {packageName: oak, version: 1.9.0}}
  - {type: olm.csv.metadata, value: {installModes: [{type: AllNamespaces, supported: true}]}}
`,
		"configs/oak/a.json": fmt.Sprintf(`{"schema": "olm.bundle", "package": "oak", "name": "oak.v1.10.0",
			"properties": [{"type": "olm.bundle.object", "value": {"data": %q}}]}`, base64.StdEncoding.EncodeToString(headCSV(t))),
	}))
	require.NoError(t, err)
	assertOak(t, facts)
	assert.Equal(t, []string{"AllNamespaces"}, facts[0].InstallModes)
}

func TestFactsOfASQLiteIndex(t *testing.T) {
	file := filepath.Join(t.TempDir(), "index.db")
	db, err := sql.Open("sqlite", file)
	require.NoError(t, err)
	_, err = db.Exec(`
		CREATE TABLE package (name, default_channel);
		CREATE TABLE channel_entry (channel_name, package_name, operatorbundle_name);
		CREATE TABLE operatorbundle (name, csv);
		INSERT INTO package VALUES ('oak', 'stable');
		INSERT INTO channel_entry VALUES ('stable', 'oak', 'oak.v1.10.0'), ('stable', 'oak', 'oak.v1.10.0'), ('fast', 'oak', 'oak.v1.10.0'),
			('stable', 'oak', 'oak.v1.9.0'), ('stable', 'oak', 'oak.v1.8.0');
		INSERT INTO operatorbundle VALUES ('oak.v1.9.0', NULL), ('oak.v1.10.0', ?)`, headCSV(t))
	require.NoError(t, err)
	require.NoError(t, db.Close())
	data, err := os.ReadFile(file)
	require.NoError(t, err)

	facts, err := factsIn(t, ocitest.Image(t, nil, database, map[string]string{"database/index.db": string(data)}))
	require.NoError(t, err)
	assertOak(t, facts)
	assert.True(t, facts[0].CSVDropped)
}

func TestUnusableIndexes(t *testing.T) {
	manyLayers, err := random.Image(1, 129)
	require.NoError(t, err)
	for want, image := range map[string]v1.Image{
		"it is not an index":            ocitest.Image(t, nil, nil, map[string]string{"a": ""}),
		"which is not there":            ocitest.Image(t, nil, fileBased, map[string]string{"a": ""}),
		"/configs is damaged: a.json":   ocitest.Image(t, nil, fileBased, map[string]string{"configs/a.json": `{"schema": [`}),
		"/database/index.db is damaged": ocitest.Image(t, nil, database, map[string]string{"database/index.db": "no database at all"}),
		"the limit of 128 layers":       manyLayers,
	} {
		_, err := factsIn(t, image)
		assert.ErrorIs(t, err, oci.ErrUnusable)
		assert.ErrorContains(t, err, want)
	}
}

func TestAMissingIndex(t *testing.T) {
	_, err := new(indeximage.Cache).Read(t.Context(), new(oci.Client), ocitest.Start(t).Tag(t, "index:1"))
	assert.Equal(t, oci.NotFound, oci.StatusOf(err))
}
