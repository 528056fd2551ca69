package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"scoper/internal/client/gitlab"
	"scoper/internal/snapshot"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1 // findings, or failed targets
	exitUnable = 2 // scoper could not do its job
)

// errFailed ends a command that has already said what failed. It gives exitFailed,
// and no further message.
var errFailed = errors.New("failed")

// version is set by the linker in a release.
var version string

// commands holds the constructor of each command. Its file adds it from init.
var commands []func(*app) *cobra.Command

// app is one invocation.
type app struct {
	stdout io.Writer
	stderr io.Writer
	getenv func(string) string
	// job is the CI job in which scoper runs, if any.
	job gitlab.Job

	// dir is -C.
	dir string
	// addonsDir is --addons-dir. Opening the repository makes it relative to the root.
	addonsDir string
	// offline is --offline.
	offline bool

	// repository is nil until openRepository is called.
	repository *snapshot.Repository
}

// Main runs a command line, without the program's name, and returns the exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer, getenv func(string) string) int {
	a := &app{
		stdout: stdout,
		stderr: stderr,
		getenv: getenv,
		job:    gitlab.ReadJob(getenv),
	}

	root := a.rootCommand()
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
		a.printError("interrupted")
		return exitUnable
	default:
		a.printError(err.Error())
		return exitUnable
	}
}

// rootCommand returns scoper itself, with the global flags and every command.
func (a *app) rootCommand() *cobra.Command {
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
	flags.StringVar(&a.addonsDir, "addons-dir", "",
		"the `DIR` that holds the addons, from the repository's root (default: addonsDir, else addons)")
	flags.BoolVar(&a.offline, "offline", false,
		"contact no registry, OCM or shard; what needs one is reported as skipped")

	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	addCompletionCommand(root)

	return root
}

// addCompletionCommand adds cobra's own command, and gives it an example as all others have.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()

	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(scoper completion bash)"
		}
	}
}

// buildVersion returns the version of a release, or else the one that Go has recorded.
func buildVersion() string {
	if version != "" {
		return version
	}

	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}

	return ""
}
