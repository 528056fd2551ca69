package released_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/testutil/repotest"
)

const (
	baselineFile = ".scoper-baseline.yaml"
	nextCSV      = "addons/cedar/main/1.2.0/manifests/cedar.v1.2.0.clusterserviceversion.yaml"
)

// unrenderable is the one error in the released baseline that no longer only warns.
var unrenderable = finding{Check: "schema", Path: "addons/ember/metadata/stage/addon.yaml", Field: "installMode", Severity: "error"}

func baselinedRepository(t *testing.T) repotest.Files {
	t.Helper()
	return repotest.Read(t, filepath.Join(releaseDir+"-baseline", "repository"))
}

// bumped adds the next imageset of atlas, and puts the next bundle of cedar in place of the last.
func bumped(files repotest.Files) repotest.Files {
	bump := strings.NewReplacer("1.10.0", "1.11.0", "1.1.0", "1.2.0", "1.0.0", "1.1.0", "sha256:3", "sha256:4")

	next := repotest.Files{}
	for name, text := range files {
		if !strings.Contains(name, "/main/1.1.0/") {
			next[name] = text
		}
		if bump.Replace(name) != name {
			next[bump.Replace(name)] = bump.Replace(text)
		}
	}
	return next
}

func errorsIn(t *testing.T, files repotest.Files) []finding {
	t.Helper()

	var errors []finding
	for _, f := range findingsIn(t, files) {
		if f.Severity == "error" {
			errors = append(errors, f)
		}
	}
	return errors
}

func TestBaselineExcusesAllButWhatStopsARender(t *testing.T) {
	t.Parallel()
	files := baselinedRepository(t)
	entries := parse[struct{ Findings []finding }](t, files[baselineFile]).Findings

	reworded := files.With(repotest.Files{
		baselineFile: regexp.MustCompile(`message: .*`).ReplaceAllString(files[baselineFile], "message: in other words"),
	})

	assert.Len(t, errorsIn(t, files.Without(baselineFile)), len(entries))
	for _, revision := range []repotest.Files{files, bumped(files), bumped(reworded)} {
		assert.Equal(t, []finding{unrenderable}, errorsIn(t, revision))
	}
}

func TestBaselineExcusesNoNewErrorAfterABump(t *testing.T) {
	t.Parallel()
	files := bumped(baselinedRepository(t))

	for check, edited := range map[string]repotest.Files{
		"csv-deployments": files.Edited(t, nextCSV, "readinessProbe", "lifecycle"),
		"csv-permissions": files.Edited(t, nextCSV, `apiGroups: [""]`, `apiGroups: ["*"]`),
		"image-location":  files.Edited(t, "addons/atlas/addonimagesets/stage/atlas.v1.11.0.yaml", "example/", "elsewhere/"),
		"namespaces":      files.Edited(t, "addons/atlas/metadata/stage/addon.yaml", "atlas-data", "atlas-logs"),
	} {
		var failing []string
		for _, f := range errorsIn(t, edited) {
			failing = append(failing, f.Check)
		}

		assert.ElementsMatch(t, []string{unrenderable.Check, check}, failing)
	}
}
