// Package include finds the files of a repository that a GitLab pipeline includes,
// directly or through other files. Where only GitLab knows which file is meant, it
// takes every file that could be, and records a Guess.
package include

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Files is what some includes lead to.
type Files struct {
	// Folders holds the files of each location, in the order in which they were found.
	Folders []snapshot.Folder
	Guesses []Guess
}

// Guess is a place where more files were taken than GitLab may read.
type Guess struct {
	// File has the include.
	File string
	// Why finishes a sentence that starts with the File.
	Why string
}

// Find follows the local includes that the file from names.
func Find(files *snapshot.Snapshot, from string, locations []string) Files {
	f := newFinder(files)
	for _, location := range locations {
		f.follow(from, location)
	}

	return f.found
}

// anyFile is the location that stands for every file that can be included.
const anyFile = "**"

// variablePattern matches an input, or a variable in any of GitLab's three forms.
var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\[\[.*?\]\]|\$\{\w+\}|\$\w+|%\w+%`)
})

// finder is one search. Its sets end a search in which files include each other.
type finder struct {
	files    *snapshot.Snapshot
	followed map[string]bool // patterns
	read     map[string]bool // paths
	found    Files
}

func newFinder(files *snapshot.Snapshot) *finder {
	return &finder{files: files, followed: map[string]bool{}, read: map[string]bool{}}
}

// follow takes the files at a location, and whatever they include.
func (f *finder) follow(from, location string) {
	pattern := variablePattern().ReplaceAllString(location, anyFile)
	isGuess := pattern != location

	pattern = strings.TrimPrefix(path.Clean("/"+pattern), "/")
	if f.followed[pattern] {
		return
	}
	f.followed[pattern] = true

	if isGuess {
		f.guess(from, fmt.Sprintf("includes %s, which has a variable", yamlfile.Quote(location)))
	}

	folder := f.matching(pattern)
	f.found.Folders = append(f.found.Folders, folder)

	for _, file := range folder.Files {
		f.readFile(path.Join(folder.Path, file.Name))
	}
}

func (f *finder) guess(file, why string) {
	f.found.Guesses = append(f.found.Guesses, Guess{File: file, Why: why})
}

// matching returns the YAML files that a pattern names. GitLab's wildcards are not
// those of Snapshot.Glob: ** crosses folders even within a name, as in ci/**.yml, and
// no other character but * is special.
func (f *finder) matching(pattern string) snapshot.Folder {
	beforeWildcard, _, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard && isYAML(pattern) {
		return f.files.Folder(pattern, nil)
	}
	dir := path.Dir(beforeWildcard)

	// A folder is optional before a name, since a variable may be empty.
	wildcards := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`)
	literal := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))
	wanted := regexp.MustCompile("(?s)^" + wildcards.Replace(literal) + "$")

	return f.files.Folder(dir, func(name string) bool {
		return isYAML(name) && wanted.MatchString(path.Join(dir, name))
	})
}

// isYAML reports whether GitLab accepts a file's name in an include.
func isYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))

	return extension == ".yml" || extension == ".yaml"
}

// readFile follows the includes of one file.
func (f *finder) readFile(name string) {
	if f.read[name] {
		return
	}
	f.read[name] = true

	// A file that cannot be read is an input all the same, and GitLab refuses it.
	data, err := f.files.ReadFile(name)
	if err != nil || !yamlfile.MayContain(data, "include") {
		return
	}

	documents, findings := yamlfile.Parse(name, data)
	if len(documents) == 0 && findings.Failed() && !f.followed[anyFile] {
		f.guess(name, "does not parse, and may include any file")
		f.follow(name, anyFile)
	}

	for _, document := range documents {
		f.followEntries(name, yamlfile.Get(document, "include"))
		f.followEntries(name, yamlfile.Get(document, "spec", "include"))
	}
}
