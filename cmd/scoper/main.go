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
)

func main() {
	// The first signal cancels ctx, so that the command can stop cleanly. Signals then get
	// their default handling back, so that a second one ends the process at once.
	ctx, stopCatching := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stopCatching)

	status := cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, os.Getenv)
	os.Exit(status)
}
