package cli

// This file holds what the commands that edit the working tree share.

import (
	"fmt"
	"os"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/shell"
	"scoper/internal/graph/load"
	"scoper/internal/release/worktree"
)

// folderName returns the addon's folder that an argument names. A shell's completion
// gives it as a path.
func folderName(tree *load.Tree, argument string) string {
	return strings.TrimPrefix(strings.TrimSuffix(argument, "/"), tree.Config.AddonsDir+"/")
}

// addonFolder is folderName for a folder that must exist and be readable.
func addonFolder(tree *load.Tree, argument string) (string, error) {
	folder := folderName(tree, argument)
	if err := requireFolder(tree, folder); err != nil {
		return "", err
	}
	if obstacle := tree.Addons.Obstacle(folder); obstacle != nil {
		return "", fmt.Errorf("%s", obstacle.Findings())
	}

	return folder, nil
}

// applyChange writes a change, and then prints the headline and a line for each file.
func (a *app) applyChange(root *os.Root, change worktree.Change, headline string) error {
	if err := change.Apply(root); err != nil {
		return err
	}

	a.printLine("%s", headline)
	a.printLine("")
	for _, file := range change.Created {
		a.printLine("  wrote   %s", file.Path)
	}
	for _, edit := range change.Edited {
		a.printLine("  changed %s", edit.Path)
	}
	for _, folder := range change.Removed {
		a.printLine("  removed %s/", folder.Path)
	}

	return nil
}

// printLine writes one line, which is wrapped unless it is indented. It leaves out
// the control characters that it may quote from a repository.
func (a *app) printLine(format string, args ...any) {
	fmt.Fprint(a.stdout, a.style().Message(finding.Printable(fmt.Sprintf(format, args...))))
}

// printNotes writes sentences as one paragraph, if there are any.
func (a *app) printNotes(notes []string) {
	if len(notes) > 0 {
		a.printLine("")
	}
	for _, note := range notes {
		a.printLine("%s", note)
	}
}

// printNext lists what the user should do now.
func (a *app) printNext(steps ...string) error {
	printable := make([]string, len(steps))
	for i, step := range steps {
		printable[i] = finding.Printable(step)
	}

	return a.print("\nNext:\n" + a.numbered(printable))
}

// suggest returns a commandLine in backticks.
func (a *app) suggest(args ...string) string { return "`" + a.commandLine(args...) + "`" }

// commandLine returns a command of scoper that finds the same addons as this one.
func (a *app) commandLine(args ...string) string {
	if a.dir != "." {
		args = append(args, "-C", a.dir)
	}
	if a.addonsDir != "" {
		args = append(args, "--addons-dir", a.addonsDir)
	}

	line := "scoper"
	for _, arg := range args {
		line += " " + shell.Quote(arg)
	}

	return line
}
