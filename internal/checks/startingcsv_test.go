package checks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAStartingCSVOfTheChannelPasses(t *testing.T) {
	s := newSite(t).
		appendLine(oakMetadata, "startingCSV: oak.v1.9.0").
		appendLine(elmMetadata, "startingCSV: elm.v0.1.0").
		appendLine(firMetadata, "startingCSV: fir.v1.0.0")

	for _, s := range []site{s, s.edit(t, elmCSV, "replaces: elm.v0.1.0", "skips: [elm.v0.1.0]")} {
		got := s.check(t)

		assert.Empty(t, got.findings)
		assert.Empty(t, got.skips)
	}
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
