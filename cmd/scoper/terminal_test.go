package main

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// cmdTerminal is `terminal WIDTH ARG...`. It runs scoper on a terminal of that width, whatever
// its exit status. All that the terminal shows becomes the standard output.
func cmdTerminal(ts *testscript.TestScript, _ bool, args []string) {
	width, err := strconv.ParseUint(args[0], 10, 16)
	ts.Check(err)

	cmd := exec.Command("scoper", args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "TERM", "NO_COLOR", "COLUMNS", "GITLAB_CI", "GIT_CONFIG_GLOBAL"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}

	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: uint16(width)})
	ts.Check(err)
	defer terminal.Close()

	// Linux ends the reading with an error once the program has gone.
	shown, _ := io.ReadAll(terminal)

	if err := cmd.Wait(); !errors.As(err, new(*exec.ExitError)) {
		ts.Check(err)
	}

	_, err = io.WriteString(ts.Stdout(), strings.ReplaceAll(string(shown), "\r\n", "\n"))
	ts.Check(err)
}
