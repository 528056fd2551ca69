package checks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/client/oci"
	"scoper/internal/testutil/ocitest"
)

func TestAStartingCSVOfTheChannelPasses(t *testing.T) {
	s := newSite(t).
		appendLine(oakMetadata, "startingCSV: oak.v1.9.0").
		appendLine(elmMetadata, "startingCSV: elm.v0.1.0").
		appendLine(firMetadata, "startingCSV: fir.v1.0.0")

	for _, s := range []site{s, s.edit(t, elmCSV, "replaces: elm.v0.1.0", "skips: [elm.v0.1.0]")} {
		got := s.check(t)

		assert.Empty(t, got.findings)
		assert.Len(t, got.skips, 1)
		assert.Contains(t, got.skips["check/oak/stage starting-csv"], "compared with the bundles here")
	}
}

func TestAStartingCSVIsLookedUpInThePinnedIndex(t *testing.T) {
	s := newSite(t)

	catalog := `{"schema": "olm.package", "name": "oak", "defaultChannel": "stable"}
		{"schema": "olm.channel", "package": "oak", "name": "stable", "entries": [{"name": "oak.v1.8.0"}]}
		{"schema": "olm.bundle", "package": "oak", "name": "oak.v1.8.0", "properties": [` + csvSummary + `]}`
	labels := map[string]string{oci.ConfigsLabel: "/configs"}
	s.registry.Push(t, "oak-index:10", ocitest.Image(t, nil, labels, map[string]string{"configs/catalog.json": catalog}))

	pruned := s.appendLine(oakMetadata, "startingCSV: oak.v1.8.0").check(t)
	assert.Empty(t, pruned.findings)
	assert.Empty(t, pruned.skips)

	unreleased := s.appendLine(oakMetadata, "startingCSV: oak.v1.10.0").check(t)
	assert.Contains(t, unreleased.onlyFinding(t).Message, "name one of oak.v1.8.0")
}

func TestAStartingCSVOutsideTheChannelFails(t *testing.T) {
	base := newSite(t)

	unreleased := base.
		appendLine("addons/elm/bundles/0.3.0/csv.yaml", strings.ReplaceAll(base.files[elmCSV], "0.2.0", "0.3.0")).
		appendLine(elmMetadata, "startingCSV: elm.v0.3.0")
	otherChannel := base.
		edit(t, "addons/oak/main/1.9.0/metadata/annotations.yaml", "stable, fast", "fast").
		edit(t, newCSV, "replaces: oak.v1.9.0", "").
		appendLine(oakMetadata, "startingCSV: oak.v1.9.0")

	for _, s := range []site{unreleased, otherChannel} {
		assert.Contains(t, s.check(t).onlyFinding(t).Message, "the channel stable does not hold it")
	}
}

func TestOfflineOnlyTheFormOfAStartingCSVIsChecked(t *testing.T) {
	base := newSite(t)
	base.offline = true

	got := base.appendLine(firMetadata, "startingCSV: fir.v2.0.0-rc.v2").check(t)
	assert.Empty(t, got.findings)
	assert.Contains(t, got.skips["check/fir/stage starting-csv"], "--offline")

	for _, name := range []string{"fir", "1.0.0", "fir.v1.0", "Fir.v1.0.0", "elm.v1.0.0", "'fir.v1.0.0 '"} {
		f := base.appendLine(firMetadata, "startingCSV: "+name).check(t).onlyFinding(t)
		assert.Equal(t, "starting-csv", f.Check, name)
	}
}
