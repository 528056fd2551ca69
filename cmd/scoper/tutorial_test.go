package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const projectDir = "../.."

var (
	update = flag.Bool("update", false, "rewrite the output that the tutorial and the README show")
	shell  = flag.String("shell", "sh", "the shell that runs the commands of the tutorial and the README")
)

var (
	// codeBlock matches a fenced block of Markdown. Its groups are the language and the text.
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	commitID  = regexp.MustCompile(`\b[0-9a-f]{8}\b`)
)

// TestManualTutorial follows the tutorial from an empty folder. It reads three
// languages of code block:
//
//	sh       commands that must succeed and print nothing
//	console  one-line commands after "$ ", each followed by its output. A command must
//	         succeed, unless the next one is `echo $?`, which shows its exit status
//	diff     an edit of the file that the first line names in a comment
//
// -update rewrites the output, but never an exit status.
func TestManualTutorial(t *testing.T) {
	r := newReader(t)

	followPage(t, "docs/tutorial.md", func(language, text string) string {
		switch language {
		case "sh":
			r.runSilently(text)
		case "diff":
			r.applyDiff(text)
		case "console":
			return r.replay(text)
		default:
			t.Fatalf("the test cannot follow a block of %q:\n%s", language, text)
		}

		return text
	})
}

// TestManualReadme runs the README's console blocks in the repository of `make demo`.
func TestManualReadme(t *testing.T) {
	r := newReader(t)

	// The script works below its own project, so it gets a copy of what it reads.
	for _, dir := range []string{"scripts", "ci", "testdata/repos/demo"} {
		require.NoError(t, os.CopyFS(filepath.Join(r.dir, dir), os.DirFS(filepath.Join(projectDir, dir))))
	}
	r.runSilently(`sh scripts/demo.sh "$(command -v scoper)" > demo.log 2>&1 || cat demo.log`)
	r.runSilently("cd .cache/demo")

	followPage(t, "README.md", func(language, text string) string {
		if language != "console" {
			return text
		}

		return r.replay(text)
	})
}

// followPage gives each code block of a page to follow, which returns the text that the
// block should have. It then compares the page with the result or, under -update, rewrites it.
func followPage(t *testing.T, page string, follow func(language, text string) string) {
	file := filepath.Join(projectDir, page)
	shown := readFile(t, file)
	require.Contains(t, shown, "```console\n$ ", "%s shows no command", page)

	actual := codeBlock.ReplaceAllStringFunc(shown, func(block string) string {
		groups := codeBlock.FindStringSubmatch(block)
		language := groups[1]

		return "```" + language + "\n" + follow(language, groups[2]) + "```"
	})

	if *update {
		require.NoError(t, os.WriteFile(file, []byte(actual), 0o644))
		return
	}

	assert.Equal(t, maskedLines(shown), maskedLines(actual),
		"%s shows other output than scoper prints; run `go test ./cmd/scoper -run Manual -update`", page)
}

// maskedLines hides commit ids, which change with any byte of the files that scoper writes.
func maskedLines(page string) []string {
	return strings.Split(commitID.ReplaceAllString(page, "COMMIT"), "\n")
}

func readFile(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)

	return string(data)
}

// reader is someone who types what a page says. Each command gets a new shell, so only
// the current folder carries over to the next.
type reader struct {
	t   *testing.T
	dir string
	env []string
	// dirFile is where a shell writes its current folder when it exits.
	dirFile string
}

func newReader(t *testing.T) *reader {
	dirFile := filepath.Join(t.TempDir(), "dir")

	env := &testscript.Env{WorkDir: t.TempDir()}
	require.NoError(t, isolateGit(env))

	// TestMain has put scoper on the PATH.
	env.Setenv("PATH", os.Getenv("PATH"))
	env.Setenv("HOME", t.TempDir())
	env.Setenv("COLUMNS", "100")
	env.Setenv("DIR_FILE", dirFile)

	// With fixed dates, -update changes a commit id only when the commit has changed.
	env.Setenv("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z")
	env.Setenv("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z")

	return &reader{t: t, dir: env.WorkDir, env: env.Vars, dirFile: dirFile}
}

// run stops at the first command that fails. It returns what a terminal would show, and
// the exit status.
func (r *reader) run(commands string) (output string, status int) {
	cmd := exec.CommandContext(r.t.Context(), *shell, "-e", "-c", `trap 'pwd > "$DIR_FILE"' EXIT`+"\n"+commands)
	cmd.Dir = r.dir
	cmd.Env = r.env

	printed, err := cmd.CombinedOutput()
	if _, hasExited := errors.AsType[*exec.ExitError](err); !hasExited {
		require.NoError(r.t, err)
	}

	r.dir = strings.TrimSuffix(readFile(r.t, r.dirFile), "\n")

	return string(printed), cmd.ProcessState.ExitCode()
}

func (r *reader) runSilently(commands string) {
	output, status := r.run(commands)

	require.Empty(r.t, output, "the page does not show the output of:\n%s", commands)
	require.Zero(r.t, status, "the exit status of:\n%s", commands)
}

// replay runs the commands of a console block, and returns the block with their real output.
func (r *reader) replay(block string) string {
	const showStatus = "echo $?\n"

	// Each entry is a command's line, and the output below it.
	entries := strings.Split("\n"+block, "\n$ ")[1:]

	var transcript strings.Builder
	for i, entry := range entries {
		if strings.HasPrefix(entry, showStatus) {
			continue
		}

		command, _, _ := strings.Cut(entry, "\n")
		output, status := r.run(command)
		transcript.WriteString("$ " + command + "\n" + output)

		wantStatus := "0"
		if i+1 < len(entries) && strings.HasPrefix(entries[i+1], showStatus) {
			wantStatus = strings.TrimSpace(strings.TrimPrefix(entries[i+1], showStatus))
			transcript.WriteString("$ " + showStatus + wantStatus + "\n")
		}
		require.Equal(r.t, wantStatus, strconv.Itoa(status), "the exit status of `%s`, which printed:\n%s", command, output)
	}

	return transcript.String()
}

// applyDiff makes the edit of a diff block. The old lines must be in the file exactly
// once, so that a reader cannot pick the wrong ones.
func (r *reader) applyDiff(block string) {
	header, changes, _ := strings.Cut(block, "\n")
	name, hasName := strings.CutPrefix(header, " # ")
	require.True(r.t, hasName, "a diff must start with ` # FILE`:\n%s", block)

	// The first newline makes both match whole lines only.
	oldLines := "\n"
	newLines := "\n"
	for line := range strings.Lines(changes) {
		if !strings.HasPrefix(line, "+") {
			oldLines += line[1:]
		}
		if !strings.HasPrefix(line, "-") {
			newLines += line[1:]
		}
	}

	file := filepath.Join(r.dir, name)
	content := readFile(r.t, file)
	require.Equal(r.t, 1, strings.Count(content, oldLines), "how often %s has the lines:%s", name, oldLines)

	edited := strings.Replace(content, oldLines, newLines, 1)
	require.NoError(r.t, os.WriteFile(file, []byte(edited), 0o644))
}
