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
	fileBasedLabels = map[string]string{oci.ConfigsLabel: "/configs"}
	sqliteLabels    = map[string]string{"operators.operatorframework.io.index.database.v1": "/database/index.db"}
)

// newestCSV returns the JSON of the CSV of oak 1.10.0.
func newestCSV(t *testing.T) []byte {
	bundle := bundlestest.Bundle{Package: "oak", Version: "1.10.0", Replaces: "1.9.0"}
	csv, err := yaml.YAMLToJSON([]byte(bundle.CSV()))
	require.NoError(t, err)
	return csv
}

// readOak pushes an index image, and returns the bundles of its package oak. It
// also checks that a second read makes no request.
func readOak(t *testing.T, image v1.Image) ([]bundles.Facts, error) {
	registry := ocitest.Start(t)
	ref := registry.Push(t, "index:1", image)
	client := new(oci.Client)
	cache := new(indeximage.Cache)

	packages, err := cache.Read(t.Context(), client, ref)

	registry.Reset()
	_, _ = cache.Read(t.Context(), client, ref)
	assert.Empty(t, registry.Requests(), "the image is pulled once")

	return packages["oak"], err
}

// assertOak checks what both formats of catalog say about oak.
func assertOak(t *testing.T, facts []bundles.Facts) {
	require.Len(t, facts, 2)
	assert.Equal(t, "1.9.0", facts[0].Version)

	newest, ok := bundles.Head(facts)
	require.True(t, ok)
	assert.Equal(t, "oak.v1.10.0", newest.Name)
	assert.Equal(t, []string{"OwnNamespace"}, newest.InstallModes)
	assert.Equal(t, "operator", newest.Workload.Containers[0].Name)

	wantAnnotations := &bundles.Annotations{
		Package:        "oak",
		Channels:       []string{"fast", "stable"},
		DefaultChannel: "stable",
	}
	assert.Equal(t, wantAnnotations, newest.Annotations)
}

// oakPackage is a file-based catalog of oak, without its newest bundle.
const oakPackage = `
schema: olm.package
name: oak
defaultChannel: stable
---
schema: olm.channel
package: oak
name: stable
entries: [{name: oak.v1.9.0}, {name: oak.v1.10.0, replaces: oak.v1.9.0}]
---
{schema: olm.channel, package: oak, name: fast, entries: [{name: oak.v1.10.0}]}
---
schema: olm.bundle
package: oak
name: oak.v1.9.0
properties:
  - {type: olm.package, value: {packageName: oak, version: 1.9.0}}
  - {type: olm.csv.metadata, value: {installModes: [{type: AllNamespaces, supported: true}]}}
`

func TestFactsOfAFileBasedIndex(t *testing.T) {
	encodedCSV := base64.StdEncoding.EncodeToString(newestCSV(t))
	newestBundle := fmt.Sprintf(`{"schema": "olm.bundle", "package": "oak", "name": "oak.v1.10.0",
		"properties": [{"type": "olm.bundle.object", "value": {"data": %q}}]}`, encodedCSV)

	// No broken file may be read: each is deleted, replaced, ignored or outside the catalog.
	base := ocitest.Image(t, nil, nil, map[string]string{
		"configs/deleted.json":     "{broken",
		"configs/oak/package.yaml": "broken",
	})
	image := ocitest.Image(t, base, fileBasedLabels, map[string]string{
		"configs/.wh.deleted.json": "",
		"configs/.indexignore":     "NOTES",
		"configs/NOTES":            "{",
		"configs-old/x.json":       "{",
		"configs/oak/package.yaml": oakPackage,
		"configs/oak/a.json":       newestBundle,
	})

	facts, err := readOak(t, image)

	require.NoError(t, err)
	assertOak(t, facts)
	assert.Equal(t, []string{"AllNamespaces"}, facts[0].InstallModes)
}

// oakDatabase returns the bytes of a SQLite catalog of oak, which has a CSV for
// the newest bundle only.
func oakDatabase(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "index.db")
	db, err := sql.Open("sqlite", file)
	require.NoError(t, err)

	_, err = db.Exec(`
		CREATE TABLE package (name, default_channel);
		CREATE TABLE channel_entry (channel_name, package_name, operatorbundle_name);
		CREATE TABLE operatorbundle (name, csv);
		INSERT INTO package VALUES ('oak', 'stable');
		INSERT INTO channel_entry VALUES
			('stable', 'oak', 'oak.v1.10.0'),
			('stable', 'oak', 'oak.v1.10.0'),
			('fast', 'oak', 'oak.v1.10.0'),
			('stable', 'oak', 'oak.v1.9.0'),
			('stable', 'oak', 'oak.v1.8.0');
		INSERT INTO operatorbundle VALUES ('oak.v1.9.0', NULL), ('oak.v1.10.0', ?)`, newestCSV(t))
	require.NoError(t, err)
	require.NoError(t, db.Close())

	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(data)
}

func TestFactsOfASQLiteIndex(t *testing.T) {
	image := ocitest.Image(t, nil, sqliteLabels, map[string]string{"database/index.db": oakDatabase(t)})

	facts, err := readOak(t, image)

	require.NoError(t, err)
	assertOak(t, facts)
	assert.True(t, facts[0].CSVDropped)
}

func TestUnusableIndexes(t *testing.T) {
	tooManyLayers, err := random.Image(1, 129)
	require.NoError(t, err)
	tests := []struct {
		image v1.Image
		want  string
	}{
		{
			image: ocitest.Image(t, nil, nil, map[string]string{"a": ""}),
			want:  "it is not an index",
		},
		{
			image: ocitest.Image(t, nil, fileBasedLabels, map[string]string{"a": ""}),
			want:  "which is not there",
		},
		{
			image: ocitest.Image(t, nil, fileBasedLabels, map[string]string{"configs/a.json": `{"schema": [`}),
			want:  "/configs is damaged: a.json",
		},
		{
			image: ocitest.Image(t, nil, sqliteLabels, map[string]string{"database/index.db": "no database at all"}),
			want:  "/database/index.db is damaged",
		},
		{
			image: tooManyLayers,
			want:  "the limit of 128 layers",
		},
	}

	for _, test := range tests {
		_, err := readOak(t, test.image)

		assert.ErrorIs(t, err, oci.ErrUnusable)
		assert.ErrorContains(t, err, test.want)
	}
}

func TestAMissingIndex(t *testing.T) {
	tag := ocitest.Start(t).Tag(t, "index:1")

	_, err := new(indeximage.Cache).Read(t.Context(), new(oci.Client), tag)

	assert.Equal(t, oci.NotFound, oci.StatusOf(err))
}
