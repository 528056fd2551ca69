// Package releases holds what `scoper list` shows: which release each addon has in each
// environment. A [List] is its JSON, and package terminal lays it out as a table.
package releases

// Version is the format of a List's JSON.
const Version = 1

// List is the releases that git holds, which need not have reached any cluster yet.
type List struct {
	Version int `json:"version"`
	// Environments are those of the Addons, in the order that a release goes through them.
	Environments []string `json:"environments"`
	// Addons are in the order of their folders.
	Addons []Addon `json:"addons"`
	// Indexes are the folders whose bundles make one index for all environments.
	Indexes []Index `json:"indexes"`
}

// Addon is one addon in one environment.
type Addon struct {
	// Addon is the folder's name.
	Addon string `json:"addon"`
	// Environment is "" for a folder that cannot be listed.
	Environment string `json:"environment"`
	// Release is a version, or "" if git does not say.
	Release string `json:"release"`

	ID string `json:"id,omitempty"`
	// IndexImage is "" for an addon without a catalog, and for one with Errors.
	IndexImage string `json:"indexImage,omitempty"`
	Disabled   bool   `json:"disabled,omitempty"`
	// Errors keep the addon from being rendered. Each is one line.
	Errors []string `json:"errors,omitempty"`
}

// Index is the newest release that a folder's bundles offer.
type Index struct {
	Addon string `json:"addon"`
	// Release is "" if no bundle is the addon's own.
	Release string `json:"release"`
}
