// Command scoper runs the work that a change to a repository of OpenShift addons
// affects, and no other.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"scoper/internal/cli"
)

func main() {
	// Untouched, this takes no memory. It keeps the collector from running all
	// the time while the heap is small, as it is for most commands.
	ballast := make([]byte, 16<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, os.Getenv)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
