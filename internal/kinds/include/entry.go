package include

import (
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// followEntries follows the value of an include keyword, which may be nil.
func (f *finder) followEntries(from string, value *yaml.Node) {
	for _, entry := range itemsOf(value) {
		if entry.Kind == yaml.ScalarNode {
			f.followText(from, entry.Value)
		} else {
			f.followMapping(from, entry)
		}
	}
}

// followText follows the short form of an entry, which is a path or a URL.
func (f *finder) followText(from, location string) {
	if !strings.Contains(location, "://") {
		f.follow(from, location)
	}
}

// followMapping follows the long form of an entry, whatever its rules say.
func (f *finder) followMapping(from string, entry *yaml.Node) {
	for _, location := range textsOf(yamlfile.Get(entry, "local")) {
		f.follow(from, location)
	}

	// Another project may be this one, whose name the repository does not hold.
	for _, location := range textsOf(yamlfile.Get(entry, "file")) {
		f.followIfHere(from, location)
	}
	for _, address := range textsOf(yamlfile.Get(entry, "component")) {
		unversioned, _, _ := strings.Cut(address, "@")
		template := "templates/" + path.Base(unversioned)

		f.followIfHere(from, template+".yml")
		f.followIfHere(from, template+"/template.yml")
	}

	for _, rule := range itemsOf(yamlfile.Get(entry, "rules")) {
		f.takeTested(yamlfile.Get(rule, "exists"))
		f.takeTested(yamlfile.Get(rule, "exists", "paths"))
	}
}

// followIfHere follows the location of another project's file in this repository.
func (f *finder) followIfHere(from, location string) {
	before := len(f.found.Folders)
	f.follow(from, location)

	isNew := len(f.found.Folders) > before
	if isNew && len(f.found.Folders[before].Files) > 0 {
		f.guess(from, fmt.Sprintf("includes %s from a project that may be this one", yamlfile.Quote(location)))
	}
}

// takeTested takes the files whose existence decides whether an entry applies.
func (f *finder) takeTested(patterns *yaml.Node) {
	for _, pattern := range textsOf(patterns) {
		pattern = variablePattern().ReplaceAllString(pattern, anyFile)
		pattern = strings.TrimPrefix(path.Clean("/"+pattern), "/")

		f.found.Folders = append(f.found.Folders, f.files.Glob(pattern))
	}
}

// itemsOf returns the items of a list and of the lists in it, or else the one value. Null has none.
func itemsOf(value *yaml.Node) []*yaml.Node {
	switch {
	case value == nil || value.Tag == "!!null":
		return nil
	case value.Kind == yaml.SequenceNode:
		var items []*yaml.Node
		for _, item := range value.Content {
			items = append(items, itemsOf(item)...)
		}

		return items
	default:
		return []*yaml.Node{value}
	}
}

// textsOf returns one text, or the texts of a list.
func textsOf(value *yaml.Node) []string {
	var texts []string
	for _, item := range itemsOf(value) {
		if item.Kind == yaml.ScalarNode {
			texts = append(texts, item.Value)
		}
	}

	return texts
}
