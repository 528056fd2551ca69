package config

// Images is the part of .scoper.yaml about the images that scoper builds.
type Images struct {
	Registry       string `json:"registry" format:"registry" doc:"Where bundle, index and package images go, such as quay.io/my-org. Without it, they are built and not published."`
	IndexBaseImage string `json:"indexBaseImage" format:"pinned-image" doc:"The opm image that index images are built on, pinned by digest. Without it, no index can be published."`
}

// The patterns of the formats "registry" and "pinned-image".
const (
	registryPattern    = `^[A-Za-z0-9][A-Za-z0-9.-]*(\.[A-Za-z0-9-]+(:[0-9]+)?|:[0-9]+)(/[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*)*$`
	pinnedImagePattern = `^[A-Za-z0-9][A-Za-z0-9.:-]*(/[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*)+(:\w[\w.-]*)?@sha256:[0-9a-f]{64}$`
)
