package affected

import (
	"path"

	"scoper/internal/snapshot"
)

// changedFiles maps each path under which a change can be read to the changed
// files behind it. Without symbolic links, each changed file maps to itself.
type changedFiles map[string][]string

// at returns the changed files that alter what is read at a path: the file itself,
// or a link on the way to it.
func (c changedFiles) at(name string) []string {
	for name != "." && name != "/" && name != "" {
		if files := c[name]; files != nil {
			return files
		}
		name = path.Dir(name)
	}

	return nil
}

// below returns the changed files that are read at or below a path, in order.
func (c changedFiles) below(dir string) []string {
	var files []string
	for name, behind := range c {
		if snapshot.Within(name, dir) {
			files = append(files, behind...)
		}
	}

	return sortedSet(files)
}
