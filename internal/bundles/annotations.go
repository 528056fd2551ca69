package bundles

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// The annotations that place a bundle in a catalog.
const (
	PackageKey        = "operators.operatorframework.io.bundle.package.v1"
	ChannelsKey       = "operators.operatorframework.io.bundle.channels.v1"
	DefaultChannelKey = "operators.operatorframework.io.bundle.channel.default.v1"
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
	// All holds every annotation, which become the image's labels.
	All map[string]string `json:"-"`
}

// AnnotationField names an annotation for Annotations.Origin.
func AnnotationField(key string) string { return yamlfile.Child("annotations", key) }

// DecodeAnnotations returns the annotations in a file of metadata/, or nil if
// it has none. OLM knows that file by its content and not by its name.
func DecodeAnnotations(path string, root *yaml.Node) *Annotations {
	var file struct {
		Annotations map[string]string `json:"annotations"`
	}
	origin, _ := schema.Decode(path, root, &file)
	all := file.Annotations
	if len(all) == 0 {
		return nil
	}
	a := &Annotations{Origin: origin, Package: all[PackageKey], DefaultChannel: strings.TrimSpace(all[DefaultChannelKey]), All: all}
	for channel := range strings.SplitSeq(all[ChannelsKey], ",") {
		if channel = strings.TrimSpace(channel); channel != "" {
			a.Channels = append(a.Channels, channel)
		}
	}
	a.Channels = set(a.Channels)
	return a
}
