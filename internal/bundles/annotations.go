package bundles

import (
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

// The annotations that place a bundle in a catalog.
const (
	PackageKey        = "operators.operatorframework.io.bundle.package.v1"
	ChannelsKey       = "operators.operatorframework.io.bundle.channels.v1"
	DefaultChannelKey = "operators.operatorframework.io.bundle.channel.default.v1"
	OpenShiftKey      = "com.redhat.openshift.versions"
)

// Annotations are the package and channels that a bundle declares.
type Annotations struct {
	// Origin locates AnnotationField(key). Its Path is empty when the facts
	// come from an index image.
	Origin   yamlfile.Origin `json:"origin"`
	Package  string          `json:"package"`
	Channels []string        `json:"channels"`
	// DefaultChannel is empty if the bundle names none.
	DefaultChannel string `json:"defaultChannel,omitempty"`
	// All holds every annotation. They become the labels of the bundle's image.
	All map[string]string `json:"-"`
}

// AnnotationField returns the field by which Annotations.Origin locates an annotation.
func AnnotationField(key string) string { return yamlfile.Child("annotations", key) }

// DecodeAnnotations returns the annotations in a file of metadata/, or nil if
// it has none. OLM recognizes that file by its content and not by its name.
func DecodeAnnotations(path string, root *yaml.Node) *Annotations {
	var file struct {
		Annotations map[string]string `json:"annotations"`
	}
	origin, _ := schema.Decode(path, root, &file)
	all := file.Annotations
	if len(all) == 0 {
		return nil
	}

	return &Annotations{
		Origin:         origin,
		Package:        all[PackageKey],
		Channels:       splitChannels(all[ChannelsKey]),
		DefaultChannel: strings.TrimSpace(all[DefaultChannelKey]),
		All:            all,
	}
}

// OpenShiftRange returns the versions of OpenShift that the bundle is for: all, unless it
// names some. The finding is for a range that does not parse.
func (a Annotations) OpenShiftRange() (versions.OpenShiftRange, finding.List) {
	text := a.All[OpenShiftKey]
	if text == "" {
		return versions.OpenShiftRange{}, nil
	}

	parsed, err := versions.ParseOpenShiftRange(text)
	if err != nil {
		return versions.OpenShiftRange{}, finding.List{a.Origin.Errorf(RuleOpenShift, AnnotationField(OpenShiftKey),
			"%s is %s, which is no range; write v4.12 for that version and later, =v4.12 for it alone, or v4.12-v4.15",
			OpenShiftKey, yamlfile.Quote(text))}
	}

	return parsed, nil
}

// splitChannels returns the names in a list with commas, sorted and each once.
func splitChannels(list string) []string {
	var channels []string
	for item := range strings.SplitSeq(list, ",") {
		if channel := strings.TrimSpace(item); channel != "" {
			channels = append(channels, channel)
		}
	}
	return sortedUnique(channels)
}

// AnnotationsOf returns the annotations of the bundle in a folder, or nil if they cannot be
// read. The bundle's own target says why.
func AnnotationsOf(fsys fs.FS, folder string) *Annotations {
	annotations, _ := readAnnotations(fsys, path.Join(folder, MetadataDir))
	return annotations
}
