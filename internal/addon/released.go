package addon

import "strings"

// releasedFile lies beside an addon.yaml, and lists index images that the environment has had.
const releasedFile = "RELEASED"

// ReleasedPath returns where the list of Released is, or belongs.
func (r *Repository) ReleasedPath(folder, environment string) string {
	return r.Path(folder, metadataDir, environment, releasedFile)
}

// Released returns the index images that an addon is recorded to have had in an
// environment. A list that cannot be read records none.
func (r *Repository) Released(folder, environment string) []string {
	content, _ := r.files.ReadFile(r.ReleasedPath(folder, environment))

	var images []string
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		withoutComment, _, _ := strings.Cut(line, "#")
		images = append(images, strings.Fields(withoutComment)...)
	}
	return images
}
