package bundles

import (
	"slices"

	"github.com/blang/semver/v4"

	"scoper/internal/format/yamlfile"
)

// edges is the part of a CSV that places it in an upgrade graph.
type edges struct {
	Metadata struct {
		Name        string `json:"name"`
		Annotations struct {
			SkipRange string `json:"olm.skipRange"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Version  string   `json:"version"`
		Replaces string   `json:"replaces"`
		Skips    []string `json:"skips"`
	} `json:"spec"`
}

// placement is where a bundle stands in the upgrade graph: its edges, and its channels.
type placement struct {
	edges
	channels []string
}

func (s Source) readPlacement() placement {
	return placement{edges: s.readEdges(), channels: s.readChannels()}
}

// readEdges returns the edges of a bundle's CSV. They are empty if it cannot be read.
func (s Source) readEdges() edges {
	var found edges
	s.decodeCSV(&found)
	return found
}

// decodeCSV fills a struct from a bundle's CSV, as far as that can be read. The bundle's
// own target reports a failure.
func (s Source) decodeCSV(into any) {
	var names []string
	for _, file := range s.Files.Files {
		if s.ships(file.Name) {
			names = append(names, file.Name)
		}
	}

	for _, name := range likelyCSVsFirst(names) {
		data, err := s.readExpanded(name)
		if err != nil || !yamlfile.MayContain(data, CSVKind) {
			continue
		}

		documents, _ := yamlfile.Parse(name, data)
		if len(documents) > 0 && isCSV(documents[0]) {
			schema.Decode(name, documents[0], into)
			return
		}
	}
}

// readExpanded returns a file of the bundle, or its expansion if it is a template.
func (s Source) readExpanded(name string) ([]byte, error) {
	if text, isExpanded := s.Templates[name]; isExpanded {
		return []byte(text), nil
	}
	return s.Files.ReadFile(name)
}

// readChannels returns the channels that a bundle's annotations name. A flat bundle has none.
func (s Source) readChannels() []string {
	annotations, _ := readAnnotations(s.Files, MetadataDir) // the bundle's own target reports a failure
	if annotations == nil {
		return nil
	}
	return annotations.Channels
}

// names reports whether the CSV replaces or skips the other one by its name.
func (e edges) names(other edges) bool {
	return e.Spec.Replaces == other.Metadata.Name || slices.Contains(e.Spec.Skips, other.Metadata.Name)
}

// covers reports whether the CSV's olm.skipRange holds the version of the other one.
func (e edges) covers(other edges) bool {
	version, err := semver.Parse(other.Spec.Version)

	return err == nil && SkipRangeCovers(e.Metadata.Annotations.SkipRange, version)
}
