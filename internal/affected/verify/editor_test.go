package verify_test

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

// editor changes the files of a repository at random. This file holds its basic
// operations, and edits_test.go the edits that are made of them.
//
// The cases of a seed depend on what is drawn, and in which order. To add, remove or
// move a draw is to test other cases.
type editor struct {
	*rapid.T
	files repotest.Files
}

// choices holds, for each key of a YAML file, the values that an edit may give it.
type choices map[string][]string

func (e editor) pick(options ...string) string {
	return rapid.SampledFrom(options).Draw(e.T, "")
}

// pickFile picks a path that matches a regular expression, or "" if none does.
func (e editor) pickFile(pattern string) string {
	expression := regexp.MustCompile(pattern)

	var names []string
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		if expression.MatchString(name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}

	return e.pick(names...)
}

// pickPath picks a file, or a folder on the way to it other than the topmost.
func (e editor) pickPath() string {
	parts := strings.Split(e.pickFile("."), "/")
	levelsUp := rapid.IntRange(0, max(len(parts)-2, 0)).Draw(e.T, "up")

	return strings.Join(parts[:len(parts)-levelsUp], "/")
}

// remove removes a file or a folder.
func (e editor) remove(name string) {
	maps.DeleteFunc(e.files, func(other, _ string) bool { return snapshot.Within(other, name) })
}

// put writes a file, and removes whatever is in its way. It ignores a name that no
// file of the repository can have.
func (e editor) put(name, content string) {
	if name == "" || name == "." || strings.HasPrefix(name, "..") {
		return
	}

	maps.DeleteFunc(e.files, func(other, _ string) bool {
		return snapshot.Within(other, name) || snapshot.Within(name, other)
	})
	e.files[name] = content
}

// copy copies a file or a folder.
func (e editor) copy(from, to string) {
	before := maps.Clone(e.files)

	for _, name := range slices.Sorted(maps.Keys(before)) {
		if snapshot.Within(name, from) {
			e.put(to+strings.TrimPrefix(name, from), before[name])
		}
	}
}

// link puts a relative symbolic link at a path.
func (e editor) link(at, to string) {
	relative, _ := filepath.Rel(path.Dir(at), to)
	e.put(at, repotest.LinkTo+relative)
}

// rewrite changes the text of a file. It ignores a link, a submodule and the name "".
func (e editor) rewrite(name string, change func(string) string) {
	if name != "" && isPlainFile(e.files[name]) {
		e.put(name, change(e.files[name]))
	}
}

func isPlainFile(content string) bool {
	return !strings.HasPrefix(content, repotest.LinkTo) && !strings.HasPrefix(content, repotest.SubmoduleAt)
}

// replaceAll replaces each occurrence of a string in a file.
func (e editor) replaceAll(name, from, to string) {
	e.rewrite(name, func(text string) string { return strings.ReplaceAll(text, from, to) })
}

// set gives a top-level key of a YAML file a value. The value "" removes the key.
func (e editor) set(name, key, value string) {
	e.rewrite(name, func(text string) string {
		keyWithValue := regexp.MustCompile(`(?m)^` + key + `:.*\n(  .*\n)*`)
		text = keyWithValue.ReplaceAllString(text, "")
		if value == "" {
			return text
		}

		return text + key + ": " + value + "\n"
	})
}

// setOneOf picks a key, and gives it one of its values or removes it.
func (e editor) setOneOf(name string, values choices) {
	key := e.pick(slices.Sorted(maps.Keys(values))...)
	value := e.pick(append(values[key], "")...)

	e.set(name, key, value)
}
