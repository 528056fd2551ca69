//go:build e2e

package images

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/bundlestest"
)

// sixtyOperator is the folder and the package of the operator that asOneOperator makes.
const sixtyOperator = "connectors"

// release holds the files of one bundle, by their paths within it.
type release map[string]string

// sixtyReleases returns real bundles from the history of connectors-operator: the last 10 of its
// own, then all 25 of Strimzi and all 25 of Camel K. They hold 49 MB.
func sixtyReleases(t testing.TB) []release {
	clone := cloneConnectors(t)
	commits := strings.Fields(string(mustRun(t, clone, "git", "rev-list", "--reverse", "HEAD")))

	byOperator := map[string][]release{}
	seen := map[string]bool{}
	for _, commit := range commits {
		git(t, clone, "checkout", "--quiet", commit)

		for _, folder := range bundleFolders(t, filepath.Join(clone, "addons")) {
			if seen[folder] {
				continue
			}
			seen[folder] = true

			operator := filepath.Base(filepath.Dir(folder))
			byOperator[operator] = append(byOperator[operator], readRelease(t, folder))
		}
	}

	own := byOperator["main"]
	releases := slices.Concat(own[len(own)-10:], byOperator["strimzi-kafka-operator"], byOperator["camel-k-operator"])
	require.Len(t, releases, 60)
	return releases
}

func readRelease(t testing.TB, folder string) release {
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*"))
	require.NoError(t, err)

	files := release{}
	for _, file := range paths {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		files[strings.TrimPrefix(file, folder+"/")] = string(data)
	}
	return files
}

// withFilesChangedEvery returns releases in which no manifest stays the same for more than
// interval of them. The files take turns. What changes is a comment and the first
// description, so that the schema of a CRD changes too.
func withFilesChangedEvery(interval int, releases []release) []release {
	description := regexp.MustCompile(`(?m)^ +description: ["']?\w`)

	var changed []release
	for i, original := range releases {
		files := maps.Clone(original)
		for turn, name := range slices.Sorted(maps.Keys(files)) {
			if path.Dir(name) != "manifests" {
				continue
			}

			text := files[name]
			revision := (i + turn) / interval
			if at := description.FindStringIndex(text); at != nil {
				text = fmt.Sprint(text[:at[1]], revision, text[at[1]:])
			}
			files[name] = fmt.Sprintf("%s\n# Revision %d\n", text, revision)
		}
		changed = append(changed, files)
	}
	return changed
}

// repeatedPercent says how many of the bytes are in a file that is equal to an earlier one.
func repeatedPercent(releases []release) float64 {
	var all, repeated int
	seen := map[string]bool{}
	for _, files := range releases {
		for _, text := range files {
			all += len(text)
			if seen[text] {
				repeated += len(text)
			}
			seen[text] = true
		}
	}
	return 100 * float64(repeated) / float64(all)
}

// sixtyVersion is the version that asOneOperator gives to the release at an index.
func sixtyVersion(index int) string { return fmt.Sprintf("1.%d.0", index) }

// asOneOperator lays releases out as operators/connectors/VERSION. They are renumbered as one
// package, in whose channel stable each replaces the one before. All else stays as it is.
func asOneOperator(t testing.TB, releases []release) bundlestest.Files {
	repository := bundlestest.Files{}
	for i, files := range releases {
		for name, text := range files {
			switch {
			case strings.HasSuffix(name, ".clusterserviceversion.yaml"):
				text = renumberCSV(t, text, i)
			case name == "metadata/annotations.yaml":
				text = replaceLines(t, text, `(.*\.package\.v1:).*`, "$1 "+sixtyOperator)
				text = replaceLines(t, text, `(.*\.(channels|default)\.v1:).*`, "$1 stable")
			}
			repository[path.Join("operators", sixtyOperator, sixtyVersion(i), name)] = text
		}
	}
	return repository
}

// renumberCSV gives a CSV the name, the version and the one edge of the release at an index.
func renumberCSV(t testing.TB, csv string, index int) string {
	edges := regexp.MustCompile(`(?m)^ +(replaces|olm\.skipRange): .*\n`)
	csv = edges.ReplaceAllString(csv, "")

	version := "  version: " + sixtyVersion(index)
	if index > 0 {
		version += "\n  replaces: " + sixtyOperator + ".v" + sixtyVersion(index-1)
	}
	csv = replaceLines(t, csv, `  version: .*`, version)
	return replaceLines(t, csv, `  name: .*\.v?\d+\.\d+.*`, "  name: "+sixtyOperator+".v"+sixtyVersion(index))
}

// replaceLines replaces the whole lines that match a pattern, of which there must be some.
func replaceLines(t testing.TB, text, pattern, replacement string) string {
	lines := regexp.MustCompile("(?m)^" + pattern + "$")
	require.True(t, lines.MatchString(text), "no line matches %s", pattern)
	return lines.ReplaceAllString(text, replacement)
}

// commitRepository makes a packed git repository of files, as a clone is, and returns its folder.
func commitRepository(t testing.TB, files bundlestest.Files) string {
	root := t.TempDir()
	files.Write(t, root)

	git(t, root, "init", "--quiet")
	git(t, root, "add", "--all")
	git(t, root, "commit", "--quiet", "--message", "Add the bundles")
	git(t, root, "gc", "--quiet")
	return root
}
