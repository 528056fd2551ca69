package publish

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
)

// Wanted is what git wants one service to hold for an addon.
type Wanted struct {
	Service config.OCMService `json:"service"`
	Bodies
}

// State is what one service holds for an addon, beside what is wanted.
type State struct {
	Wanted Wanted
	// Exists is false if the service has no such addon.
	Exists  bool
	Enabled bool
	// Newest is its highest enabled version. If the addon or all its versions are
	// disabled, it is the highest. It is "" if it has no version.
	Newest string
	// Writes would make it hold what is wanted. The addon's comes before its version's.
	Writes []Write
	// Risks are what a person must confirm before those.
	Risks []string
}

// Write is one request that changes OCM.
type Write struct {
	Service config.OCMService `json:"service"`
	// Version is "" for a write of the addon itself.
	Version string `json:"version,omitempty"`
	// Fields are those that it changes. They are nil if it creates the addon or the version.
	Fields []string `json:"fields,omitempty"`

	// before is what those fields hold, and after what is sent.
	before ocm.Patch
	after  ocm.Patch
}

// Read compares a service with what is wanted. Only OCM's own word counts as absence:
// any other failure is an error.
func Read(ctx context.Context, client *ocm.Client, site ocm.Site, wanted Wanted) (State, error) {
	addons, err := client.Addons(ctx, site, wanted.Service)
	if err != nil {
		return State{}, err
	}

	held, err := readHeld(ctx, addons, wanted.Bodies)
	if err != nil {
		return State{}, fmt.Errorf("reading %s from OCM's %s service: %w", wanted.Addon.ID, wanted.Service, err)
	}

	state := State{Wanted: wanted, Newest: held.newest(), Writes: writesFor(wanted, held)}
	if held.addon != nil {
		state.Exists = true
		state.Enabled = held.addon.Enabled
		state.Risks = Risks(Bodies{Addon: *held.addon, Version: held.version}, wanted.Bodies)
	}

	return state, nil
}

// holding is a service's objects. What it does not have is nil.
type holding struct {
	addon *ocm.Addon
	// version is the wanted one, and versions are all.
	version  *ocm.Version
	versions []ocm.Version
}

func readHeld(ctx context.Context, addons ocm.Addons, wanted Bodies) (holding, error) {
	id := wanted.Addon.ID

	addon, err := addons.Get(ctx, id)
	if addon == nil {
		return holding{}, err
	}

	versions, err := addons.ListVersions(ctx, id)
	if err != nil || wanted.Version == nil {
		return holding{addon: addon, versions: versions}, err
	}

	// A list may give its items in part.
	version, err := addons.GetVersion(ctx, id, wanted.Version.ID)

	return holding{addon: addon, version: version, versions: versions}, err
}

func (h holding) newest() string {
	versions := h.versions
	if len(versions) == 0 {
		return ""
	}

	enabled := slices.DeleteFunc(slices.Clone(versions), func(v ocm.Version) bool { return !v.Enabled })
	if h.addon.Enabled && len(enabled) > 0 {
		versions = enabled
	}

	return slices.MaxFunc(versions, func(a, b ocm.Version) int { return bundles.CompareVersions(a.ID, b.ID) }).ID
}

func writesFor(wanted Wanted, held holding) []Write {
	writes := writeOf(Write{Service: wanted.Service}, held.addon, wanted.Addon, alignAddon)
	if wanted.Version == nil {
		return writes
	}

	ofVersion := Write{Service: wanted.Service, Version: wanted.Version.ID}

	return append(writes, writeOf(ofVersion, held.version, *wanted.Version, alignVersion)...)
}

// writeOf completes the write of one body. It returns none if OCM has that body already.
func writeOf[Body ocm.Addon | ocm.Version](write Write, held *Body, wanted Body, align func(held, wanted Body) Body) []Write {
	if held == nil {
		write.after = fieldsOf(wanted)

		return []Write{write}
	}

	d := differenceOf(align(*held, wanted), wanted)
	if len(d.fields) == 0 {
		return nil
	}

	write.Fields = d.fields
	write.before = d.held
	write.after = d.patch

	return []Write{write}
}

// IsAhead reports whether the service has a newer version than the wanted one.
func (s State) IsAhead() bool {
	return s.Wanted.Version != nil && s.Newest != "" && bundles.CompareVersions(s.Newest, s.Wanted.Version.ID) > 0
}
