// Package repotest makes real git repositories for tests and benchmarks, quickly.
//
// [Files] is the content of one commit. A test starts from [Demo], [Fleet] or a
// literal, derives variants of it, and commits them to a [Repo].
package repotest

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
)

// Files is the content of a commit, by path.
type Files map[string]string

// LinkTo starts the content of a symbolic link in Files. The link's target follows it.
const LinkTo = "link to "

// SubmoduleAt starts the content of a submodule in Files. Its commit follows it.
const SubmoduleAt = "submodule at "

// Demo returns the files of testdata/repos/demo.
func Demo(t require.TestingT) Files { return example(t, "demo") }

// Operators returns the files of testdata/repos/operators, an OLM monorepo with catalogs.
func Operators(t require.TestingT) Files { return example(t, "operators") }

func example(t require.TestingT, name string) Files {
	_, thisFile, _, _ := runtime.Caller(0)
	return Read(t, filepath.Join(filepath.Dir(thisFile), "../../../testdata/repos", name))
}

// Read returns the files below a folder.
func Read(t require.TestingT, dir string) Files {
	folder := os.DirFS(dir)
	files := Files{}

	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		files[name] = string(content)
		return nil
	})
	require.NoError(t, err)
	return files
}

// Fleet returns that many renamed copies of the demo's addon atlas. Each has an
// addon.yaml and two imagesets in every one of the environments.
func Fleet(t require.TestingT, addons int, environments ...string) Files {
	demo := Demo(t)
	owners := demo["addons/atlas/OWNERS"]
	metadata := demo["addons/atlas/metadata/production/addon.yaml"]

	files := Files{}
	for i := range addons {
		name := FleetName(i)
		dir := "addons/" + name
		rename := strings.NewReplacer("atlas", name, "Atlas", name)

		files[dir+"/OWNERS"] = owners
		for _, environment := range environments {
			files[dir+"/metadata/"+environment+"/addon.yaml"] = rename.Replace(metadata)

			for _, version := range []string{"1.9.0", "1.10.0"} {
				imageSet := demo["addons/atlas/addonimagesets/stage/atlas.v"+version+".yaml"]
				path := fmt.Sprintf("%s/addonimagesets/%s/%s.v%s.yaml", dir, environment, name, version)
				files[path] = rename.Replace(imageSet)
			}
		}
	}
	return files
}

// FleetName returns the name of the addon of a Fleet with that index.
func FleetName(i int) string { return fmt.Sprintf("addon-%05d", i) }

// With returns a copy in which more files are added or replaced.
func (f Files) With(more Files) Files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// Edited returns a copy in which every occurrence of old in one file is replaced.
// It fails the test if there is none.
func (f Files) Edited(t require.TestingT, name, old, replacement string) Files {
	require.Contains(t, f[name], old)
	return f.With(Files{name: strings.ReplaceAll(f[name], old, replacement)})
}

// Without returns a copy that lacks a file or folder.
func (f Files) Without(name string) Files {
	rest := maps.Clone(f)
	for path := range f {
		if snapshot.Within(path, name) {
			delete(rest, path)
		}
	}
	return rest
}
