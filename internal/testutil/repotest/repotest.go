// Package repotest makes real git repositories for tests and benchmarks, quickly.
package repotest

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
)

// Files is the content of a commit, by path.
type Files map[string]string

// LinkTo and a path make the content of a symbolic link.
const LinkTo = "link to "

// Demo returns the files of testdata/repos/demo.
func Demo(t require.TestingT) Files {
	_, here, _, _ := runtime.Caller(0)
	return Read(t, filepath.Join(here, "../../../../testdata/repos/demo"))
}

// Read returns the files below a folder.
func Read(t require.TestingT, dir string) Files {
	folder, files := os.DirFS(dir), Files{}
	require.NoError(t, fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// Fleet returns so many addons like the demo's atlas, each in the environments.
func Fleet(t require.TestingT, addons int, environments ...string) Files {
	demo, files := Demo(t), Files{}
	for i := range addons {
		name := FleetName(i)
		rename := strings.NewReplacer("atlas", name, "Atlas", name)
		files["addons/"+name+"/OWNERS"] = demo["addons/atlas/OWNERS"]
		for _, environment := range environments {
			files[fmt.Sprintf("addons/%s/metadata/%s/addon.yaml", name, environment)] = rename.Replace(demo["addons/atlas/metadata/production/addon.yaml"])
			for _, version := range []string{"1.9.0", "1.10.0"} {
				files[fmt.Sprintf("addons/%s/addonimagesets/%s/%[1]s.v%[3]s.yaml", name, environment, version)] = rename.Replace(demo["addons/atlas/addonimagesets/stage/atlas.v"+version+".yaml"])
			}
		}
	}
	return files
}

// FleetName is the name of an addon of a Fleet.
func FleetName(i int) string { return fmt.Sprintf("addon-%05d", i) }

// With returns a copy with more files.
func (f Files) With(more Files) Files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// Edited returns a copy in which a file has text replaced.
func (f Files) Edited(t require.TestingT, name, old, now string) Files {
	require.Contains(t, f[name], old)
	return f.With(Files{name: strings.ReplaceAll(f[name], old, now)})
}

// Without returns a copy that lacks a file or folder.
func (f Files) Without(name string) Files {
	rest := maps.Clone(f)
	maps.DeleteFunc(rest, func(path, _ string) bool { return snapshot.Within(path, name) })
	return rest
}

// Repo is a repository whose branch is main. Its working tree is empty until Checkout.
type Repo struct {
	Dir  string
	t    testing.TB
	last string
}

// New makes an empty repository.
func New(t testing.TB) *Repo {
	r := &Repo{Dir: t.TempDir(), t: t}
	r.Git("", "init", "-q", "-b", "main")
	return r
}

// Git runs git with the given input, and returns its output.
func (r *Repo) Git(input string, args ...string) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, strings.NewReader(input), &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	require.NoError(r.t, err, "git %v: %s", args, &stderr)
	return strings.TrimSpace(string(out))
}

// Commit adds a commit of exactly these files for each argument, and returns their ids.
func (r *Repo) Commit(commits ...Files) []string {
	var stream strings.Builder
	for i, files := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter Test <test@example.com> 1700000000 +0000\ndata 0\n", i+1)
		if i == 0 && r.last != "" {
			fmt.Fprintf(&stream, "from %s\n", r.last)
		}
		stream.WriteString("deleteall\n")
		for _, name := range slices.Sorted(maps.Keys(files)) {
			mode, content := "100644", files[name]
			if target, isLink := strings.CutPrefix(content, LinkTo); isLink {
				mode, content = "120000", target
			}
			fmt.Fprintf(&stream, "M %s inline \"%s\"\ndata %d\n%s\n", mode, strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name), len(content), content)
		}
		fmt.Fprintf(&stream, "get-mark :%d\n", i+1)
	}
	ids := strings.Fields(r.Git(stream.String(), "fast-import", "--quiet"))
	r.last = ids[len(ids)-1]
	return ids
}

// Checkout fills the working tree with the last commit.
func (r *Repo) Checkout() { r.Git("", "reset", "-q", "--hard") }

// Open returns the repository as scoper reads it, until the test ends.
func (r *Repo) Open() *snapshot.Repository {
	repository, err := snapshot.Open(context.Background(), r.Dir)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { repository.Close() })
	return repository
}
