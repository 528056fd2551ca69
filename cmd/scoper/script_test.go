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

// TestMain lets the scripts run the test binary as scoper.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"scoper": main})
}

// TestScripts runs the scripts in testdata/script. They may use testscript's own
// commands, and these:
//
//	demo                  commit testdata/repos/demo and the script's files on main,
//	                      and check out a new branch, topic
//	operators             the same with testdata/repos/operators
//	edit FILE OLD NEW     replace text in a file; \n is a newline
//	commit                commit everything, and set $COMMIT
//	status N PROGRAM ...  run a program, and expect the exit status N
//	selects ID...         expect the last output to be a JSON plan of exactly these
//	                      targets; -ID is a target that was removed
//	terminal WIDTH ARG... run scoper on a terminal of that width
//	ocm ...               start and inspect a mock of OCM; see cmdOCM
//	bad-registries        start registries that give no image; see cmdBadRegistries
func TestScripts(t *testing.T) {
	repos, err := filepath.Abs("../../testdata/repos")
	if err != nil {
		t.Fatal(err)
	}

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"demo":      func(ts *testscript.TestScript, _ bool, _ []string) { startDemo(ts, repos+"/demo") },
			"operators": func(ts *testscript.TestScript, _ bool, _ []string) { startDemo(ts, repos+"/operators") },
			"edit":      cmdEdit,
			"commit":    func(ts *testscript.TestScript, _ bool, _ []string) { commitAll(ts) },
			"status":    cmdStatus,
			"selects":   cmdSelects,
			"terminal":  cmdTerminal,
			"ocm":       cmdOCM,

			"bad-registries": cmdBadRegistries,
		},
	})
}

// testKey finds a script's testing.TB among its values.
type testKey struct{}

func setUp(env *testscript.Env) error {
	env.Values[testKey{}] = env.T()

	return isolateGit(env)
}

// isolateGit gives git an identity, and hides the machine's git configuration and any
// repository around the script's folder.
func isolateGit(env *testscript.Env) error {
	env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))

	for _, prefix := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		env.Setenv(prefix+"NAME", "Test")
		env.Setenv(prefix+"EMAIL", "test@example.com")
	}
	return nil
}

// startDemo turns the script's folder into a repository that has the demo on main,
// and checks out a new branch, topic.
func startDemo(ts *testscript.TestScript, demoDir string) {
	ts.Check(copyMissingFiles(demoDir, ts.MkAbs(".")))

	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))

	// testscript keeps a script's temporary files in .tmp.
	ts.Check(os.MkdirAll(ts.MkAbs(".git/info"), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(".git/info/exclude"), []byte("/.tmp/\n"), 0o644))

	commitAll(ts)
	ts.Check(ts.Exec("git", "checkout", "-q", "-b", "topic"))
}

// copyMissingFiles copies the files below one folder to another. It overwrites
// nothing, so that a script's own file wins over the demo's.
func copyMissingFiles(fromDir, toDir string) error {
	return filepath.WalkDir(fromDir, func(path string, entry os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return nil
		}

		destination := filepath.Join(toDir, strings.TrimPrefix(path, fromDir+"/"))
		if _, err := os.Lstat(destination); err == nil {
			return nil
		}

		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(destination), 0o755); err != nil {
			return err
		}
		return os.WriteFile(destination, data, 0o644)
	})
}

// commitAll commits the working tree, and sets $COMMIT to the new commit's id.
func commitAll(ts *testscript.TestScript) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "Change"))

	ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
	ts.Setenv("COMMIT", strings.TrimSpace(ts.ReadFile("stdout")))
}

// cmdEdit is `edit FILE OLD NEW`. It replaces every OLD, and fails if there is none.
func cmdEdit(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: edit FILE OLD NEW")
	}
	file := args[0]
	oldText := strings.ReplaceAll(args[1], `\n`, "\n")
	newText := strings.ReplaceAll(args[2], `\n`, "\n")

	content := ts.ReadFile(file)
	if !strings.Contains(content, oldText) {
		ts.Fatalf("%s does not hold %q", file, oldText)
	}

	edited := strings.ReplaceAll(content, oldText, newText)
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(edited), 0o644))
}

// cmdStatus is `status N PROGRAM ...`. It fails unless the program exits with status N.
func cmdStatus(ts *testscript.TestScript, _ bool, args []string) {
	want := args[0]
	program := args[1]

	got := 0
	if err := ts.Exec(program, args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}

	if strconv.Itoa(got) != want {
		ts.Fatalf("the exit status is %d, want %s", got, want)
	}
}

// cmdSelects is `selects ID...`. It fails unless the last output is a JSON plan of
// exactly these targets, in any order, each with a reason. A removed target is
// written -ID.
func cmdSelects(ts *testscript.TestScript, _ bool, args []string) {
	var plan struct {
		Targets []struct {
			ID      string
			Change  string
			Reasons []json.RawMessage
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &plan))

	var got []string
	for _, target := range plan.Targets {
		if len(target.Reasons) == 0 {
			ts.Fatalf("%s has no reason", target.ID)
		}

		id := target.ID
		if target.Change == "removed" {
			id = "-" + id
		}
		got = append(got, id)
	}
	slices.Sort(got)

	want := slices.Sorted(slices.Values(args))
	if !slices.Equal(got, want) {
		ts.Fatalf("the plan selects\n\t%s\nwant\n\t%s", strings.Join(got, " "), strings.Join(want, " "))
	}
}
