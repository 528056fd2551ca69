package checks_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/checks"
	"scoper/internal/config"
	"scoper/internal/graph/load"
	"scoper/internal/testutil/bundlestest"
)

var update = flag.Bool("update", false, "rewrite the tables of rules in the manual")

const manual = "../../docs/checks.md"

func table(group checks.Group) string {
	text := "| Rule | Alias | Severity | Requires | Policy keys |\n|---|---|---|---|---|\n"
	for _, rule := range checks.Rules() {
		if rule.Group == group {
			text += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", rule.Name, rule.Alias, rule.Severity, rule.Summary, strings.Join(rule.Policy, ", "))
		}
	}
	return text
}

func TestTheManualListsEveryRule(t *testing.T) {
	got, err := os.ReadFile(manual)
	require.NoError(t, err)
	want := string(got)
	for _, group := range checks.Groups() {
		mark := fmt.Sprintf("<!-- generated: %s -->\n", group)
		require.Contains(t, want, mark)
		want = regexp.MustCompile(mark+`(\|.*\n)*`).ReplaceAllLiteralString(want, mark+table(group))
	}
	if *update {
		require.NoError(t, os.WriteFile(manual, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, string(got), "run go test ./internal/checks -update")
}

func TestTheManualsSettingsLoad(t *testing.T) {
	text, err := os.ReadFile(manual)
	require.NoError(t, err)
	examples := regexp.MustCompile("(?s)```yaml\n(# .scoper.yaml\n.*?)```").FindAllStringSubmatch(string(text), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		_, err := load.Config(bundlestest.Files{config.FileName: example[1]}.Snapshot(t), "")
		assert.NoError(t, err, example[1])
	}
}
