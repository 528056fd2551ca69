package released_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/cli"
	"scoper/internal/testutil/repotest"
)

// releaseDir holds the files of the release. Its README says what each one is.
const releaseDir = "../../../testdata/released/dc1cb5f"

// pinned returns the text of one file of the release.
func pinned(t *testing.T, name string) string {
	t.Helper()
	return read(t, filepath.Join(releaseDir, name))
}

// pinnedFolder returns the files below a folder of the release.
func pinnedFolder(t *testing.T, name string) repotest.Files {
	t.Helper()
	return repotest.Read(t, filepath.Join(releaseDir, name))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// parse reads JSON or YAML.
func parse[T any](t *testing.T, text string) T {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)

	var value T
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

// outcome is what came of a command.
type outcome struct {
	status         int
	stdout, stderr string
}

// scoper runs today's scoper in a folder, with only these variables.
func scoper(t *testing.T, dir string, env map[string]string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	getenv := func(name string) string { return env[name] }

	status := cli.Main(t.Context(), append([]string{"-C", dir}, args...), &stdout, &stderr, getenv)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeeded requires the exit status 0, and returns the standard output.
func (o outcome) succeeded(t *testing.T) string {
	t.Helper()
	require.Zero(t, o.status, "%s%s", o.stdout, o.stderr)
	return o.stdout
}

// assertKeeps fails if today's value lacks anything that the released one has.
// It may have more keys, and more items in its lists.
func assertKeeps(t *testing.T, released, today any) {
	t.Helper()
	require.NotEmpty(t, released)
	for _, loss := range losses("", released, today) {
		assert.Fail(t, "something that was released is lost", loss)
	}
}

// losses describes each part of a released JSON value that today's lacks.
func losses(path string, released, today any) []string {
	switch released := released.(type) {
	case map[string]any:
		return lostKeys(path, released, today)
	case []any:
		return lostItems(path, released, today)
	}

	if released != today {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, released, today)}
	}
	return nil
}

func lostKeys(path string, released map[string]any, today any) []string {
	keys, isMapping := today.(map[string]any)
	if !isMapping {
		return []string{fmt.Sprintf("%s was a mapping, and is %v", path, today)}
	}

	var lost []string
	for key, value := range released {
		lost = append(lost, losses(path+"."+key, value, keys[key])...)
	}
	return lost
}

// lostItems looks for the released items in their order.
func lostItems(path string, released []any, today any) []string {
	rest, isList := today.([]any)
	if !isList {
		return []string{fmt.Sprintf("%s was a list, and is %v", path, today)}
	}

	var lost []string
	for _, item := range released {
		keepsItem := func(other any) bool { return len(losses(path, item, other)) == 0 }
		at := slices.IndexFunc(rest, keepsItem)
		if at < 0 {
			lost = append(lost, fmt.Sprintf("%s lacks %v", path, item))
			continue
		}
		rest = rest[at+1:]
	}
	return lost
}

func TestLossesAllowsOnlyAdditions(t *testing.T) {
	released := parse[any](t, `{a: 1, list: [{id: one}, {id: two}]}`)

	for today, isLoss := range map[string]bool{
		`{a: 1, list: [{id: one}, {id: two}]}`:                        false,
		`{a: 1, b: 2, list: [{id: one, b: 2}, {id: new}, {id: two}]}`: false,
		`{list: [{id: one}, {id: two}]}`:                              true,
		`{a: "1", list: [{id: one}, {id: two}]}`:                      true,
		`{a: 1}`:                                                      true,
		`{a: 1, list: [{id: one}]}`:                                   true,
		`{a: 1, list: [{id: one}, {}]}`:                               true,
		`{a: 1, list: [{id: two}, {id: one}]}`:                        true,
	} {
		lost := losses("", released, parse[any](t, today))
		assert.Equal(t, isLoss, len(lost) > 0, today)
	}
}
