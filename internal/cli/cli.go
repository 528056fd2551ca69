// Package cli turns command lines into calls, one file per command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/client/gitlab"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/output/report"
	"scoper/internal/run"
	"scoper/internal/snapshot"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1 // findings, or failed targets
	exitUnable = 2 // scoper could not do its job
)

// errFailed ends a command that has said what failed.
var errFailed = errors.New("failed")

// version is set by the linker in a release.
var version string

// app is one invocation.
type app struct {
	stdout, stderr io.Writer
	getenv         func(string) string
	job            gitlab.Job

	dir       string // -C
	addonsDir string
	offline   bool

	repository *snapshot.Repository // once opened
}

// commands holds the constructor of each command. Its file adds it from init.
var commands []func(*app) *cobra.Command

// Main runs a command line, without the program's name, and returns the exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer, getenv func(string) string) int {
	a := &app{stdout: stdout, stderr: stderr, getenv: getenv, job: gitlab.ReadJob(getenv)}
	root := a.root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if a.repository != nil {
		a.repository.Close()
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFailed):
		return exitFailed
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	for line := range strings.Lines("scoper: " + strings.TrimSpace(err.Error())) {
		fmt.Fprintln(stderr, finding.Printable(strings.TrimSuffix(strings.ReplaceAll(line, "\t", "  "), "\n")))
	}
	return exitUnable
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "scoper",
		Short: "Run all the work that a change to OpenShift addons affects, and no other",
		Long: `scoper compares a change with its base, and finds the checks, index builds, renders
and deployments whose inputs differ. It shows them, runs them, or turns them into a
GitLab child pipeline.

Exit status: 0 done; 1 findings or failed targets; 2 scoper could not do its job.`,
		Example: `  scoper plan         # what does my change affect, and why?
  scoper run          # do that work, into scoper-out/
  scoper init         # set the repository up for GitLab CI`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	flags.StringVar(&a.addonsDir, "addons-dir", "", "the `DIR` that holds the addons, from the repository's root (default: addonsDir, else addons)")
	flags.BoolVar(&a.offline, "offline", false, "contact no registry, OCM or shard; what needs one is reported as skipped")
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Example = "  source <(scoper completion bash)"
		}
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func (a *app) style() report.Style { return report.StyleFor(a.stdout, a.getenv) }

func (a *app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)
	return err
}

func (a *app) printJSON(value any) error {
	data, err := run.Marshal(value)
	if err == nil {
		_, err = a.stdout.Write(data)
	}
	return err
}

// warnf tells the user something on standard error, on one line.
func (a *app) warnf(format string, args ...any) {
	fmt.Fprintln(a.stderr, "scoper: "+finding.Printable(fmt.Sprintf(format, args...)))
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// outputFlag adds -o, whose default is the first format.
func outputFlag(cmd *cobra.Command, formats ...string) *string {
	c := &choice{formats[0], formats}
	cmd.Flags().VarP(c, "output", "o", "output `FORMAT`: "+strings.Join(formats, ", "))
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return &c.value
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "format" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// takes checks a command's number of arguments, and shows its usage otherwise.
func takes(count int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("%s takes %s, and got %d; usage: %s", cmd.Name(), words.Count(count, "argument"), len(args), cmd.UseLine())
		}
		return nil
	}
}
