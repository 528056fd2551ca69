package checks

import (
	"path"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "imageset-name", Severity: finding.Warning, judge: imagesetName,
		Summary: "An imageset's file is not called after another version than the one in its name"})
}

func imagesetName(a *audit) {
	for _, set := range a.Addon.Imagesets {
		file := path.Base(set.Path)
		called := bundles.VersionInName(strings.TrimSuffix(file, path.Ext(file)))
		if version, named := set.Version(); a.sound(set.File, "name") && named && called != "" && called != version.String() {
			a.fault(set.Origin, "name", "the file is called version %s, and counts as %s because of its name; make them agree", called, version)
		}
	}
}
