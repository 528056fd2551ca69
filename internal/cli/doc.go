// Package cli turns command lines into calls.
//
// [Main] makes an app, which is one invocation: its streams, its environment, the
// global flags and, once it is opened, the repository.
//
// Each command has a file of its name. The file holds the command's options, a
// constructor that binds flags to them, and the method of app that does the work.
// plan.go is the smallest example.
//
// The other files are shared by the commands:
//
//   - help.go lists the commands in their groups, and lays out their help.
//   - flags.go has the flags and argument checks that several commands use.
//   - print.go writes to standard output and standard error.
//   - repository.go opens the repository and loads head, the revision with the change.
//   - selection.go makes a plan from the flags that choose revisions and targets.
//   - perform.go performs targets.
//   - outdir.go finds the folder of results.
//   - fleet.go loads head for the commands that contact shards.
//   - post.go posts a comment on a merge request.
package cli
