package bundles

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Both check and the index judge the layout of legacy bundles, in the same words.

// StrayLegacyFile reports a file of a type that a legacy bundle may not hold.
func StrayLegacyFile(file string) finding.List {
	if slices.Contains([]string{".yaml", ".yml", ".j2"}, path.Ext(file)) {
		return nil
	}
	return finding.List{finding.Errorf(RuleLayout, file, 1, "a legacy bundle holds only .yaml, .yml and .j2 files; rename or remove this one")}
}

// MisnamedLegacyFolder reports, on a legacy bundle's CSV, that its folder is not named as a version.
func MisnamedLegacyFolder(csv string) finding.List {
	folder := path.Base(path.Dir(csv))
	if isVersion(folder) {
		return nil
	}
	return finding.List{finding.Errorf(RuleLayout, csv, 1, "the folder %s is not named as a version, such as 1.2.0; name it after spec.version", folder)}
}

func isVersion(folder string) bool {
	_, err := semver.Parse(strings.TrimPrefix(folder, "v"))
	return err == nil
}

// legacyLayoutFaults judges the folder of a CSV. Files that cannot be read or
// parsed are left to the index.
func legacyLayoutFaults(fsys fs.FS, csv string, expand Expand) finding.List {
	faults := MisnamedLegacyFolder(csv)
	names, _ := listFiles(fsys, path.Dir(csv))
	for _, name := range names {
		if stray := StrayLegacyFile(name); stray != nil {
			faults = append(faults, stray...)
		} else if name != csv && holdsCSV(fsys, name, expand) {
			faults = append(faults, SecondCSV(name, csv))
		}
	}
	return faults
}

func holdsCSV(fsys fs.FS, name string, expand Expand) bool {
	file, failed := readFile(fsys, name, expand)
	if failed != nil || !yamlfile.MayContain(file.Data, CSVKind) {
		return false
	}
	roots, _ := yamlfile.Parse(name, file.Data)
	return slices.ContainsFunc(roots, IsCSV)
}
