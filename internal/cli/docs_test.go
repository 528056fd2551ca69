package cli

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the manual's page of commands")

const commandsPage = "../../docs/reference/commands.md"

func TestTheManualListsEveryCommand(t *testing.T) {
	want := reference(new(app).rootCommand())

	if *update {
		require.NoError(t, os.WriteFile(commandsPage, []byte(want), 0o644))
		return
	}

	got, err := os.ReadFile(commandsPage)
	require.NoError(t, err)
	assert.Equal(t, want, string(got), "run go test ./internal/cli -update")
}

// reference returns the manual's page of commands.
func reference(root *cobra.Command) string {
	shared := sharedFlagRows()

	blocks := []string{
		"# Commands",
		"<!-- generated from the help: go test ./internal/cli -update -->",
		"This page has the text of `scoper COMMAND --help`, for every command.",
		commandIndex(root),
	}
	blocks = append(blocks, markdownDescription(root)[1:]...)
	blocks = append(blocks,
		"## Shared flags",
		"Every command takes these:",
		flagTable(flagRows(root.PersistentFlags(), isVisible)),
		"Many take some of these, and name them below:",
		flagTable(shared),
	)

	var jobRows []flagRow
	for _, cmd := range root.Commands() {
		if cmd.Name() == "help" {
			continue
		}
		blocks = append(blocks, commandBlocks(cmd, shared)...)

		for _, row := range flagRows(cmd.Flags(), isForJobs) {
			row.usage = cmd.Name() + " " + row.usage
			jobRows = append(jobRows, row)
		}
	}

	blocks = append(blocks,
		"## Flags of generated jobs",
		"You will see these in job logs. Help leaves them out, since only the CI template and the child pipeline need them.",
		flagTable(jobRows),
	)

	return strings.Join(blocks, "\n\n") + "\n"
}

func commandIndex(root *cobra.Command) string {
	rows := []string{"| What you are doing | Commands |", "|---|---|"}

	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && cmd.Name() != "help" {
				links = append(links, fmt.Sprintf("[%s](#scoper-%[1]s)", cmd.Name()))
			}
		}
		rows = append(rows, "| "+group.Title+" | "+strings.Join(links, ", ")+" |")
	}

	return strings.Join(rows, "\n")
}

func commandBlocks(cmd *cobra.Command, shared []flagRow) []string {
	var own []flagRow
	var sharedNames []string

	for _, row := range flagRows(cmd.LocalFlags(), isVisible) {
		if slices.Contains(shared, row) {
			sharedNames = append(sharedNames, "`"+strings.Fields(row.usage)[0]+"`")
		} else {
			own = append(own, row)
		}
	}

	blocks := []string{"## " + cmd.CommandPath()}
	if cmd.Use != cmd.Name() {
		blocks = append(blocks, "`scoper "+cmd.Use+"`")
	}
	blocks = append(blocks, markdownDescription(cmd)...)
	blocks = append(blocks, "```sh"+strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")+"\n```")

	if len(own) > 0 {
		blocks = append(blocks, flagTable(own))
	}
	if len(sharedNames) > 0 {
		blocks = append(blocks, "[Shared flags](#shared-flags): "+strings.Join(sharedNames, ", ")+".")
	}

	return blocks
}

func markdownDescription(cmd *cobra.Command) []string {
	var paragraphs []string
	for _, paragraph := range description(cmd) {
		paragraphs = append(paragraphs, markCode(paragraph))
	}

	return paragraphs
}

// codeLike matches what is in backticks, and else flags, variables and paths, which help leaves bare.
var codeLike = regexp.MustCompile("`[^`]*`" +
	`|\B--[a-z-]+|\B-o \w+|\$?\b[A-Z]+(_[A-Z]+)+|[\w.-]+/([\w./-]*[\w/])?|[\w.-]+\.(yaml|yml|json)\b|\*`)

func markCode(text string) string {
	return codeLike.ReplaceAllStringFunc(text, func(code string) string { return "`" + strings.Trim(code, "`") + "`" })
}

// flagRow is a flag as the page shows it.
type flagRow struct{ usage, text string }

func isVisible(f *pflag.Flag) bool { return !f.Hidden }

// isForJobs leaves out the flags that are hidden because they are ignored.
func isForJobs(f *pflag.Flag) bool { return f.Hidden && f.Usage != "" }

func sharedFlagRows() []flagRow {
	cmd := new(cobra.Command)
	addSelectionFlags(cmd, new(selection))
	addOutFlag(cmd, new(string))

	return flagRows(cmd.Flags(), isVisible)
}

func flagRows(flags *pflag.FlagSet, keep func(*pflag.Flag) bool) []flagRow {
	var rows []flagRow

	flags.VisitAll(func(f *pflag.Flag) {
		if !keep(f) {
			return
		}

		value, text := pflag.UnquoteUsage(f)
		usage := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			usage = "-" + f.Shorthand + ", " + usage
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, f.DefValue) {
			text += " (default: " + f.DefValue + ")"
		}

		rows = append(rows, flagRow{usage: usage, text: markCode(strings.ToUpper(text[:1]) + text[1:])})
	})

	return rows
}

func flagTable(rows []flagRow) string {
	table := "| Flag | Meaning |\n|---|---|"
	for _, row := range rows {
		table += "\n| `" + row.usage + "` | " + row.text + " |"
	}

	return table
}
