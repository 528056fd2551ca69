package repotest

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
)

// Git's modes for the entries of a tree.
const (
	fileMode      = "100644"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// pathEscaper escapes a path for use between double quotes in git fast-import.
var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Repo is a repository whose branch is main. Its working tree is empty until Checkout.
type Repo struct {
	Dir string

	t testing.TB
	// lastCommit is the last one that Commit made, and the parent of its next.
	lastCommit string
}

// New makes an empty repository.
func New(t testing.TB) *Repo {
	r := &Repo{Dir: t.TempDir(), t: t}
	r.Git("", "init", "-q", "-b", "main")
	return r
}

// Git runs git with the given input and without the user's configuration, and
// returns its trimmed output. It fails the test if git fails.
func (r *Repo) Git(input string, args ...string) string {
	r.t.Helper()

	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")

	output, err := cmd.Output()
	require.NoError(r.t, err, "git %v: %s", args, &stderr)
	return strings.TrimSpace(string(output))
}

// Commit adds a commit of exactly these files for each argument, and returns their
// ids. For speed, one run of git fast-import makes them all.
func (r *Repo) Commit(commits ...Files) []string {
	var stream strings.Builder
	for i, files := range commits {
		mark := i + 1 // fast-import's name for the commit
		stream.WriteString("commit refs/heads/main\n")
		fmt.Fprintf(&stream, "mark :%d\n", mark)
		stream.WriteString("committer Test <test@example.com> 1700000000 +0000\n")
		stream.WriteString("data 0\n") // an empty message

		// Each later commit of the stream follows the one before by itself.
		if i == 0 && r.lastCommit != "" {
			fmt.Fprintf(&stream, "from %s\n", r.lastCommit)
		}

		writeTree(&stream, files)
		fmt.Fprintf(&stream, "get-mark :%d\n", mark) // prints the commit's id
	}

	ids := strings.Fields(r.Git(stream.String(), "fast-import", "--quiet", "--force"))
	r.lastCommit = ids[len(ids)-1]
	return ids
}

// writeTree writes the fast-import commands that give a commit exactly these files.
func writeTree(stream *strings.Builder, files Files) {
	stream.WriteString("deleteall\n")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if commit, isSubmodule := strings.CutPrefix(files[name], SubmoduleAt); isSubmodule {
			fmt.Fprintf(stream, "M %s %s \"%s\"\n", submoduleMode, commit, pathEscaper.Replace(name))
			continue
		}

		content, isLink := strings.CutPrefix(files[name], LinkTo)
		mode := fileMode
		if isLink {
			mode = symlinkMode
		}

		fmt.Fprintf(stream, "M %s inline \"%s\"\n", mode, pathEscaper.Replace(name))
		fmt.Fprintf(stream, "data %d\n%s\n", len(content), content)
	}
}

// ResetTo makes a commit the parent of the next, as before a forced push.
func (r *Repo) ResetTo(commit string) { r.lastCommit = commit }

// Graft makes a commit with the files of another and with these parents, on no branch.
func (r *Repo) Graft(filesOf string, parents ...string) string {
	args := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit-tree", "-m", "Graft"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.Git("", append(args, filesOf+"^{tree}")...)
}

// Checkout fills the working tree with the last commit.
func (r *Repo) Checkout() {
	r.Git("", "reset", "-q", "--hard")
}

// Open returns the repository as scoper reads it. It is closed when the test ends.
func (r *Repo) Open() *snapshot.Repository {
	repository, err := snapshot.Open(context.Background(), r.Dir)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { repository.Close() })
	return repository
}
