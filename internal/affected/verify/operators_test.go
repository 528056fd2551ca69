package verify_test

import (
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/kinds"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

// pinnedImage is an image that only a committed catalog can pair with a bundle.
var pinnedImage = "images.example/cedar-bundle@sha256:" + strings.Repeat("a", 64)

func TestPlannerMissesNoCatalog(t *testing.T) {
	// Each case adds a pack to the repository, and many packs slow git down.
	const casesPerRepo = 100

	example := repotest.Operators(t)
	repo := repotest.New(t)
	var cases, differing int

	rapid.Check(t, func(r *rapid.T) {
		cases++
		if cases%casesPerRepo == 0 {
			repo = repotest.New(t)
		}

		base := editedOperators(r, example, 0, 6)
		head := editedOperators(r, base, 1, 2)

		plan, verdict := planAndVerify(r, repo, kinds.All(), base, head, twoCommits)
		if plan == nil {
			return
		}
		if verdict.Selected > len(verdict.Needless) {
			differing++
		}

		require.Empty(r, verdict.Missed)
		requireTrueReasons(r, plan)
	})

	assert.Greater(t, differing, cases/3, "the edits have become too weak to test the planner")
}

// editedOperators is edited for an OLM monorepo.
func editedOperators(t *rapid.T, files repotest.Files, minEdits, maxEdits int) repotest.Files {
	e := editor{T: t, files: maps.Clone(files)}
	edits := []func(){
		e.editCatalogTemplate,
		e.editCommittedCatalog,
		e.editMapping,
		e.editOpenShiftRange,
		e.editOpenShiftVersions,
		e.addOperatorRelease,
		e.editReleaseConfig,
		e.pinImages,
		e.removeAnything,
		e.linkAnywhere,
	}

	return e.applySome(edits, minEdits, maxEdits)
}

// replaceOneOf replaces the first text of one of some pairs by the second.
func (e editor) replaceOneOf(name string, pairs ...[]string) {
	pair := proptest.Pick(e.T, pairs...)
	e.replaceAll(name, pair[0], pair[1])
}

func (e editor) editCatalogTemplate() {
	e.replaceOneOf(e.pickFile("catalog-templates/"),
		[]string{"1.1.0", "1.2.0"},
		[]string{"1.0.0", "1.1.0"},
		[]string{"fast", "stable"},
		[]string{"replaces: cedar.v1.0.0", "skips: [cedar.v1.0.0]"},
		[]string{"schema: olm.", "# A comment.\nschema: olm."},
		[]string{"schema: olm.", "schema: [olm."},
		[]string{"generateMajorChannels", "generateMinorChannels"},
	)
}

func (e editor) editCommittedCatalog() {
	name := e.pickFile("^catalogs/")

	if rapid.Bool().Draw(e.T, "copy") {
		e.copy(path.Dir(name), "catalogs/"+e.pick("v4.15", "v4.17", "v4.19")+"/"+e.pick("cedar", "birch", "maple", "gone"))

		return
	}

	e.replaceOneOf(name,
		[]string{"defaultChannel: ", "defaultChannel: no"},
		[]string{"replaces: ", "skipRange: <1.1.0\n  replaces: "},
		[]string{"An example operator.", "Another."},
		[]string{"cedar.v1.0.0", "cedar.v1.0.1"},
	)
}

func (e editor) editMapping() {
	e.replaceOneOf(e.pickFile("ci.yaml$"),
		[]string{"enabled: true", "enabled: false"},
		[]string{"[v4.16]", "[v4.16, v4.19]"},
		[]string{"[v4.17, v4.18]", "[v4.17]"},
		[]string{"old.yaml", "new.yaml"},
		[]string{"new.yaml", "absent.yaml"},
		[]string{"fbc:", "updateGraph: semver-mode\nfbc:"},
		[]string{"fbc:", "fbc: ["},
	)
}

func (e editor) editOpenShiftRange() {
	e.rewrite(e.pickFile("annotations.yaml$"), func(text string) string {
		const key = "  com.redhat.openshift.versions: "
		text, _, _ = strings.Cut(text, key)

		return text + key + e.pick("v4.12", "=v4.16", "v4.17", "v4.6-v4.8", "banana") + "\n"
	})
}

func (e editor) editOpenShiftVersions() {
	e.setOneOf(".scoper.yaml", choices{
		"openshiftVersions": {"[v4.16]", "[v4.16, v4.19]", "[]"},
		"registry":          {"registry.example/a", "registry.example/b"},
		"checks":            {"{failOnSkip: always}", "{severity: {catalog-drift: error}}"},
	})
}

func (e editor) addOperatorRelease() {
	operator := "operators/" + e.pick("cedar", "birch", "maple")
	version := e.pick("1.0.5", "1.2.0")

	e.copy(operator+"/1.1.0", operator+"/"+version)
	if csv := operator + "/" + version + "/manifests/csv.yaml"; e.files[csv] != "" {
		e.replaceAll(csv, "1.1.0", version)
	}
}

func (e editor) editReleaseConfig() {
	bundle := path.Dir(path.Dir(e.pickFile("manifests/")))

	e.put(bundle+"/release-config.yaml", "catalog_templates:\n  - "+e.pick(
		"{template_name: new.yaml, channels: [fast], replaces: cedar.v1.1.0}",
		"{template_name: old.yaml, channels: [fast], replaces: cedar.v1.0.0}",
		"{template_name: semver.yaml, channels: [Stable]}",
		"{template_name: absent.yaml, channels: [fast]}",
		"{channels: []}",
	)+"\n")
}

// pinImages gives an image a digest, in some of the templates and catalogs.
func (e editor) pinImages() {
	for range 3 {
		e.replaceAll(e.pickFile("^catalogs/.*/cedar/|cedar/catalog-templates/"), "images.example/cedar-bundle:1.0.0", pinnedImage)
	}
}
