package bundles

import (
	"errors"
	"io/fs"
	"path"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Both the check of an addon and the targets that build its images read bundles.
// They share the findings in this file, so that they report a problem of layout
// in the same words.

// Unreadable is the finding for a file or folder that the file system refused.
func Unreadable(file string, err error) finding.Finding {
	// The finding has the path, so the message need not repeat it.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return finding.Errorf(RuleLayout, file, 1, "cannot be read: %v", err)
}

// Panicked is the finding for a bundle that made a library, or scoper, panic.
func Panicked(folder string, cause any) finding.Finding {
	return finding.Errorf(RuleLayout, folder, 1,
		"scoper could not handle this bundle, which is a fault in scoper: %v", cause)
}

// NoCSV is the finding for a folder of manifests without a ClusterServiceVersion.
func NoCSV(dir string) finding.Finding {
	return finding.Errorf(RuleLayout, dir, 1,
		"no %s is here, and a bundle needs exactly one; add it or remove the folder", CSVKind)
}

// SecondCSV is the finding for a ClusterServiceVersion beside the one in first.
func SecondCSV(file, first string) finding.Finding {
	return finding.Errorf(RuleLayout, file, 1,
		"the bundle has a %s already, in %s; remove one of the two", CSVKind, path.Base(first))
}

// UnnamedCSV is the finding for a ClusterServiceVersion without a name.
func UnnamedCSV(csv yamlfile.Origin) finding.Finding {
	return csv.Errorf(RuleLayout, "metadata.name",
		"the %s has no metadata.name; add it as text, such as `name: cedar.v1.2.0`", CSVKind)
}

// NoAnnotations is the finding for a metadata folder without annotations.
func NoAnnotations(dir string) finding.Finding {
	return finding.Errorf(RuleLayout, path.Join(dir, "annotations.yaml"), 1,
		"the bundle has no annotations; add this file, with %s and %s under annotations",
		PackageKey, ChannelsKey)
}

// StrayFlatFile returns a finding if a flat bundle may not hold a file of
// this type, and otherwise nil.
func StrayFlatFile(file string) finding.List {
	switch path.Ext(file) {
	case ".yaml", ".yml", ".j2":
		return nil
	default:
		return finding.List{finding.Errorf(RuleLayout, file, 1,
			"a flat bundle holds only .yaml, .yml and .j2 files; rename or remove this one")}
	}
}

// MisnamedFlatFolder returns a finding on a flat bundle's CSV if its folder
// is not named as a version, and otherwise nil.
func MisnamedFlatFolder(csv string) finding.List {
	folder := path.Base(path.Dir(csv))
	if isVersion(folder) {
		return nil
	}
	return finding.List{finding.Errorf(RuleLayout, csv, 1,
		"the folder %s is not named as a version, such as 1.2.0; name it after spec.version", folder)}
}
