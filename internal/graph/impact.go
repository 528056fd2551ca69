package graph

// Change is an affected target on both revisions.
type Change struct {
	// Before is nil for a target that is added.
	Before *Target
	// After is nil for a target that is removed.
	After *Target
}

// Impact is what a change does beyond selecting targets.
type Impact struct {
	Hazards []Hazard
	// Warnings are about the configuration, in whole sentences.
	Warnings []string
	Retired  []Retired
}

// Hazard is something that a reviewer must know before the merge.
type Hazard struct {
	Target ID         `json:"target"`
	Kind   HazardKind `json:"kind"`
	// Message is plain text, in whole sentences.
	Message string `json:"message"`
}

// HazardKind says what is at stake.
type HazardKind string

// The kinds of hazard.
const (
	Deletion  HazardKind = "deletion"  // resources leave clusters or shards
	Downgrade HazardKind = "downgrade" // an older release takes the place of a newer one
	Release   HazardKind = "release"   // a released bundle or imageset is edited or removed
	Breaking  HazardKind = "breaking"  // customers lose an addon or a parameter, or must give one
)

// Retired is an addon id that shards or OCM may still hold, and that head no longer has.
type Retired struct {
	Environment string `json:"environment"`
	ID          string `json:"id"`
	// Addon is the folder that had the id.
	Addon string `json:"addon"`
}
