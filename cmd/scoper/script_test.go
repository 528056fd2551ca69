package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"scoper": main}) }

// TestScripts runs testdata/script. Beside testscript's own commands there are:
//
//	demo                  commit testdata/repos/demo and the script's files on main, and check out topic
//	edit FILE OLD NEW     replace text; \n is a newline
//	commit                commit everything, and set $COMMIT
//	status N PROGRAM ...  exec, expecting an exit status
//	selects ID...         the last output is a JSON plan of exactly these; -ID is removed
func TestScripts(t *testing.T) {
	demo, err := filepath.Abs("../../testdata/repos/demo")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			for _, who := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
				env.Setenv(who+"NAME", "Test")
				env.Setenv(who+"EMAIL", "test@example.com")
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"demo":    func(ts *testscript.TestScript, _ bool, _ []string) { startDemo(ts, demo) },
			"edit":    edit,
			"commit":  func(ts *testscript.TestScript, _ bool, _ []string) { commit(ts) },
			"status":  status,
			"selects": selects,
		},
	})
}

func startDemo(ts *testscript.TestScript, demo string) {
	ts.Check(filepath.WalkDir(demo, func(path string, d os.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		to := ts.MkAbs(strings.TrimPrefix(path, demo+"/"))
		if _, err := os.Lstat(to); err == nil {
			return nil // the script's own file wins
		}
		data, err := os.ReadFile(path)
		return errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o644))
	}))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(os.MkdirAll(ts.MkAbs(".git/info"), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(".git/info/exclude"), []byte("/.tmp/\n"), 0o644))
	commit(ts)
	ts.Check(ts.Exec("git", "checkout", "-q", "-b", "topic"))
}

func commit(ts *testscript.TestScript) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "Change"))
	ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
	ts.Setenv("COMMIT", strings.TrimSpace(ts.ReadFile("stdout")))
}

func edit(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: edit FILE OLD NEW")
	}
	text, old, now := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, now)), 0o644))
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", got, args[0])
	}
}

func selects(ts *testscript.TestScript, _ bool, want []string) {
	var plan struct {
		Targets []struct {
			ID, Change string
			Reasons    []json.RawMessage
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &plan))
	var got []string
	for _, t := range plan.Targets {
		if len(t.Reasons) == 0 {
			ts.Fatalf("%s has no reason", t.ID)
		}
		if t.Change == "removed" {
			t.ID = "-" + t.ID
		}
		got = append(got, t.ID)
	}
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		ts.Fatalf("the plan selects\n\t%s\nwant\n\t%s", strings.Join(got, " "), strings.Join(want, " "))
	}
}
