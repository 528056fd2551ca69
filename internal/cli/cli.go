package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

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
		Long: `scoper finds the checks, builds and deploys that a change to OpenShift addons
affects. It shows them, runs them, or writes a GitLab pipeline for them.

Each piece of work is a target, such as render/ember/stage. Head is the revision
with your change, and the base is the one that it is compared with.

The exit status is 0 for success, 1 if a check or a target failed, and 2 if
scoper could not do its job.`,
		Example: `  scoper plan             # what does my change affect, and why?
  scoper run --offline    # do that work, and write the results to scoper-out/
  scoper init             # set this repository up for GitLab CI`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}

	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(a.stdout, help(cmd)) })
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})

	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	flags.StringVar(&a.addonsDir, "addons-dir", "",
		"find the addons in `DIR`, a path from the repository's root (default: the addonsDir setting, or addons)")
	flags.BoolVar(&a.offline, "offline", false,
		"contact no registry, OCM or shard, and skip what needs one")
	root.Flags().BoolP("version", "v", false, "show scoper's version")

	a.addCommands(root)

	return root
}
