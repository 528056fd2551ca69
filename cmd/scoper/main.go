// Command scoper runs the work that a change to a repository of OpenShift addons
// affects, and no other.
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, os.Getenv))
}
