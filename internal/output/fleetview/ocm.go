package fleetview

// This file shows each of OCM's services as one more column beside the shards.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
	"scoper/internal/output/gather"
)

const (
	// ocmWave puts OCM's columns after those of the shards.
	ocmWave = math.MaxInt
	// viaOCM stands for the release and the phase of an addon that a shard does not deliver.
	viaOCM = "via OCM"
)

// rowOf gives a publication the fields that a cell shows.
func rowOf(p status.Publication) status.Row {
	row := status.Row{
		Addon:       p.Addon,
		Folder:      p.Folder,
		Environment: p.Environment,
		Shard:       p.Place().Shard,
		Wave:        ocmWave,
		Version:     p.Version,
		HeadVersion: p.HeadVersion,
		Observation: rollout.Observation{Health: rollout.Unknown},
		Drift:       p.Drift,
	}

	// An addon without imagesets is published without a version.
	isThere := p.Drift == status.InSync || p.Drift == status.Differs
	if isThere && row.Version == "" {
		row.Version = "no version"
	}
	if p.Disabled {
		row.Version += ", disabled"
	}

	return row
}

// InOCM reports whether the cell is about a service of OCM, and not about a shard.
func (c *cell) InOCM() bool { return c.Wave == ocmWave }

// describeOCM returns the line of the totals about OCM, or "".
func describeOCM(publications []status.Publication) string {
	if len(publications) == 0 {
		return ""
	}

	byAddon := gather.By(publications, func(p status.Publication) status.Place {
		return status.Place{Environment: p.Environment, Addon: p.Addon}
	})

	var inSync, delivered int
	for _, services := range byAddon {
		if !slices.ContainsFunc(services, func(p status.Publication) bool { return p.Drift != status.InSync }) {
			inSync++
		}
		if services[0].DeliveredByOCM {
			delivered++
		}
	}

	parts := []string{fmt.Sprintf("%d of %s published as in git", inSync, words.Count(len(byAddon), "addon"))}
	if delivered > 0 {
		parts = append(parts, fmt.Sprintf("it delivers %d to clusters, whose health scoper does not see", delivered))
	}

	return strings.Join(parts, "; ")
}
