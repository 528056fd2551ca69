// Command scoper runs the work that a change to a repository of OpenShift addons
// affects, and no other. The commands themselves are in scoper/internal/cli.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"scoper/internal/cli"
	_ "scoper/internal/cli/gcpace"
	"scoper/internal/cli/heapcap"
)

func main() {
	heapcap.Start()

	status := cli.Main(untilSignal(), os.Args[1:], os.Stdout, os.Stderr, os.Getenv)
	os.Exit(status)
}

// untilSignal returns a context that the first signal cancels, so that the command can
// stop cleanly. SIGINT and SIGTERM then get their default handling back, so that a
// second one ends the process at once.
func untilSignal() context.Context {
	ctx := context.Background()

	// nohup has SIGHUP ignored. Otherwise it stays caught: a closing terminal may send two.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}

	ctx, stopCatching := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stopCatching)

	return ctx
}
