package load

// Some work is about an addon that is gone. Only a plan knows which those are, but a job
// reads head alone. So the id of such a target says all that is known of the addon.

import (
	"net/url"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/graph"
)

// NamesOfRemoved returns how the id of a target about a removed addon must end: with
// FOLDER or FOLDER/ENV, and then the addon's id if that is not the folder's name.
func NamesOfRemoved(gone graph.Retired) []string {
	switch {
	case gone.Environment == "":
		return []string{gone.Addon}
	case gone.ID == gone.Addon:
		return []string{gone.Addon, gone.Environment}
	}

	// An id that is not valid must still make one folder's name.
	escaped := strings.ReplaceAll(url.PathEscape(gone.ID), ".", "%2E")

	return []string{gone.Addon, gone.Environment, escaped}
}

// parseRemoved undoes NamesOfRemoved.
func parseRemoved(names []string) (gone graph.Retired, ok bool) {
	isNoFolder := func(name string) bool { return name == "" || name[0] == '.' }
	if slices.ContainsFunc(names, isNoFolder) {
		return graph.Retired{}, false
	}

	switch len(names) {
	case 1:
		return graph.Retired{Addon: names[0]}, true
	case 2:
		return graph.Retired{Addon: names[0], Environment: names[1], ID: names[0]}, true
	case 3:
		id, err := url.PathUnescape(names[2])

		return graph.Retired{Addon: names[0], Environment: names[1], ID: id}, err == nil
	default:
		return graph.Retired{}, false
	}
}

// TargetsOfRemoved returns the targets about an id that has left an environment or, without
// an Environment, about a folder that is gone. There are none if the tree has that addon.
func (t *Tree) TargetsOfRemoved(gone graph.Retired, finders ...Finder) []graph.Target {
	var targets []graph.Target
	for _, finder := range finders {
		if finder.OfRemoved != nil {
			targets = append(targets, withKind(finder.OfRemoved(t, gone), finder.Kind)...)
		}
	}

	if len(targets) == 0 || t.has(gone) {
		return nil
	}

	for i := range targets {
		targets[i].AboutRemoved = true
	}

	return targets
}

func (t *Tree) has(gone graph.Retired) bool {
	if gone.Environment == "" {
		return t.HasFolder(gone.Addon)
	}

	addons := t.Narrow(t.Folders()).AddonsIn(gone.Environment)

	return slices.ContainsFunc(addons, func(a *addon.Addon) bool { return a.ID() == gone.ID })
}

// FindAboutRemoved returns the target about a removed addon that has exactly this id, if
// there is one. Any addon that the tree does not have counts as removed.
func (t *Tree) FindAboutRemoved(id graph.ID) []graph.Target {
	finders := t.FindersWhere(func(kind *graph.Kind) bool { return kind.Name == id.Kind() })
	parts := strings.Split(string(id), "/")
	if len(finders) == 0 || len(parts) < finders[0].Kind.AddonIndex() {
		return nil
	}

	gone, ok := parseRemoved(parts[finders[0].Kind.AddonIndex():])
	if !ok {
		return nil
	}

	return slices.DeleteFunc(t.TargetsOfRemoved(gone, finders...), func(target graph.Target) bool { return target.ID != id })
}
