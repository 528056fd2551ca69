package addon

import "slices"

// StrayImageset stands for the imagesets of one folder that no environment of the addon reads.
type StrayImageset struct {
	// Path is that of the first.
	Path string `json:"path"`
	// Environment is the name of their folder, or "" if they lie beside those folders.
	Environment string `json:"environment"`
}

// StrayImagesets returns the imagesets of a folder that lie in none of its Environments,
// nor in one of the expected ones.
func (r *Repository) StrayImagesets(folder string, expected []string) []StrayImageset {
	names := append([]string{""}, r.subfolders(r.Path(folder, imagesetsDir))...)

	var strays []StrayImageset
	for _, name := range names {
		if slices.Contains(r.Environments(folder), name) || slices.Contains(expected, name) {
			continue
		}

		for _, set := range loadImagesets(r.files, r.Path(folder, imagesetsDir, name)) {
			if _, hasVersion := set.likelyVersion(); hasVersion {
				strays = append(strays, StrayImageset{Path: set.Path, Environment: name})
				break
			}
		}
	}
	return strays
}
