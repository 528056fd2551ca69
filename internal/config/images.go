package config

// Images says where images go.
type Images struct {
	Registry string `json:"registry,omitempty" doc:"Where bundle and index images go, such as quay.io/osd-addons."`
}

// BundlePolicy holds a site's rules about bundles.
type BundlePolicy struct{}
