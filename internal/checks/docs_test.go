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

const manual = "../../docs/reference/checks.md"

// ruleTable returns the Markdown table of a group's rules.
func ruleTable(group checks.Group) string {
	table := "| Rule | Alias | Severity | Requires | Policy keys |\n|---|---|---|---|---|\n"
	for _, rule := range checks.Rules() {
		if rule.Group != group {
			continue
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n",
			rule.Name, rule.Alias, rule.Severity, rule.Summary, strings.Join(rule.Policy, ", "))
	}
	return table
}

func TestTheManualListsEveryRule(t *testing.T) {
	got, err := os.ReadFile(manual)
	require.NoError(t, err)

	want := string(got)
	for _, group := range checks.Groups() {
		marker := fmt.Sprintf("<!-- generated: %s -->\n", group)
		require.Contains(t, want, marker)

		markerAndTable := regexp.MustCompile(marker + `(\|.*\n)*`)
		want = markerAndTable.ReplaceAllLiteralString(want, marker+ruleTable(group))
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
	settingsBlock := regexp.MustCompile("(?s)```yaml\n(# .scoper.yaml\n.*?)```")
	matches := settingsBlock.FindAllStringSubmatch(string(text), -1)
	require.NotEmpty(t, matches)

	for _, match := range matches {
		example := match[1]
		files := bundlestest.Files{config.FileName: example}

		_, err := load.Config(files.Snapshot(t), "")

		assert.NoError(t, err, example)
	}
}
