package cli

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/run/artifact"
)

// The values of -o. Each command takes some of them.
const (
	formatText        = "text"
	formatJSON        = "json"
	formatYAML        = "yaml"
	formatMarkdown    = "markdown"
	formatHTML        = "html"
	formatWide        = "wide"
	formatMermaid     = "mermaid"
	formatDOT         = "dot"
	formatJUnit       = "junit"
	formatCodeQuality = "codequality"
)

// addFormatFlag adds -o, whose default is the first of the allowed formats.
func addFormatFlag(cmd *cobra.Command, format *string, allowed ...string) {
	*format = allowed[0]

	value := &formatValue{format: format, allowed: allowed}
	cmd.Flags().VarP(value, "output", "o", "print in this `FORMAT`: "+words.Join(allowed, "or"))

	// This fails only for a flag that does not exist.
	complete := cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("output", complete)
}

// formatValue is the pflag.Value of -o. It refuses a format that is not allowed.
type formatValue struct {
	format  *string
	allowed []string
}

func (v *formatValue) String() string { return *v.format }

func (v *formatValue) Type() string { return "format" }

func (v *formatValue) Set(format string) error {
	if !slices.Contains(v.allowed, format) {
		return fmt.Errorf("it must be one of %s", strings.Join(v.allowed, ", "))
	}

	*v.format = format

	return nil
}

// nameList is the pflag.Value of a flag that takes folder names, and may be repeated.
type nameList []string

func (l *nameList) String() string { return strings.Join(*l, ",") }

func (l *nameList) Type() string { return "stringSlice" }

func (l *nameList) Set(value string) error {
	*l = append(*l, splitNames(value)...)

	return nil
}

// splitNames splits at commas. CSV's quotes keep a name with a comma whole, and in a
// value that is not one line of CSV, a quote is part of a name.
func splitNames(value string) []string {
	if value == "" {
		return nil
	}

	names, err := csv.NewReader(strings.NewReader(value)).Read()
	if err != nil || strings.ContainsAny(value, "\r\n") {
		return strings.Split(value, ",")
	}

	return names
}

// addHeadFlag adds --head.
func addHeadFlag(cmd *cobra.Command, head *string) {
	cmd.Flags().StringVar(head, "head", "",
		"use the commit `REF` as head (default: the working tree, with uncommitted and new files)")
}

// addNarrowingFlags adds --addon-name and --environment.
func addNarrowingFlags(cmd *cobra.Command, narrowing *affected.Narrowing) {
	flags := cmd.Flags()
	flags.Var((*nameList)(&narrowing.Addons), "addon-name",
		"only the addon in the folder `NAME`; may be repeated")
	flags.Var((*nameList)(&narrowing.Environments), "environment",
		"only the environment `NAME`; may be repeated")
}

// addSelectionFlags adds the flags of a command that makes a plan.
func addSelectionFlags(cmd *cobra.Command, s *selection) {
	addHeadFlag(cmd, &s.head)
	addNarrowingFlags(cmd, &s.Narrowing)

	flags := cmd.Flags()
	flags.StringVar(&s.base, "base", "", "compare with the commit where head branched from `REF` "+
		"(default: the default branch; in CI, it depends on the pipeline)")
	flags.BoolVar(&s.all, "all", false, "select every target, affected or not")
	flags.Var((*nameList)(&s.migrate), "migrate",
		"also select the migration of the addon `NAME`; * means every addon")
}

// addIgnoredFlags accepts, and hides, selection flags that mean nothing to a
// command, so that one set of arguments serves every command.
func addIgnoredFlags(cmd *cobra.Command, names ...string) {
	unused := new(cobra.Command)
	addSelectionFlags(unused, new(selection))

	for _, name := range names {
		flag := unused.Flags().Lookup(name)
		flag.Hidden = true
		flag.Usage = ""
		cmd.Flags().AddFlag(flag)
	}
}

// hideJobFlags takes out of help the flags that only the CI template and generated jobs pass.
func hideJobFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Hidden = true
	}
}

// addOutFlag adds --out, the folder of results.
func addOutFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "",
		"keep the results in `DIR` (default: "+artifact.Dir+" at the repository's root)")
}

// exactArgs checks a command's number of arguments, and shows its usage if that is wrong.
func exactArgs(count int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("%s takes %s, and got %d; usage: %s",
				cmd.Name(), words.Count(count, "argument"), len(args), cmd.UseLine())
		}

		return nil
	}
}
