package affected

import (
	"cmp"
	"context"
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// Commits gives the snapshot of a commit id.
type Commits func(ctx context.Context, id string) (*snapshot.Snapshot, error)

// Make plans head against the Origin's bases. earlier may be nil, and then no
// result is reused.
func Make(ctx context.Context, head *load.Tree, origin Origin, commits Commits, earlier Results) (*Plan, error) {
	// Counting takes a pass over the whole listing, so it runs beside the comparison.
	total := make(chan int, 1)
	go func() { total <- head.Count() }()

	compared := compareWithBases(ctx, head, origin, commits)
	if err := checkAddonsDir(head, compared.changed); err != nil {
		return nil, err
	}
	if err := checkNames(head, origin, compared.targets); err != nil {
		return nil, err
	}

	compared.targets, origin = withUnfinished(head, origin, compared.targets)
	compared.fallback = cmp.Or(compared.fallback, origin.Fallback)

	targets := compared.targets
	var reused []Reused
	if why := cmp.Or(origin.Everything, compared.fallback); why != "" {
		targets = union(targets, everything(head, origin.Narrowing, why))
	} else if earlier != nil {
		found := passedEarlier(ctx, origin, compared, earlier)
		targets, reused = reuse(targets, found.passedIn)
		origin.Bases = found.bases
	}

	migrations, err := requestedMigrations(head, origin.Migrate)
	if err != nil {
		return nil, err
	}
	targets = union(targets, migrations)

	// An addon whose own targets have passed earlier may still be news to these readers.
	addons := addonsOf(narrowTargets(slices.Concat(targets, compared.targets), head, origin.Narrowing))
	targets = union(targets, readersOfAffected(head, addons))
	reused = withoutSelected(reused, targets)

	targets = inOrder(narrowTargets(targets, head, origin.Narrowing))
	impact := narrowImpact(compared.impact, targets, origin.Narrowing)

	plan := &Plan{
		Version:     Version,
		Base:        compared.oldestBase,
		Head:        head.Files.Commit,
		Uncommitted: head.Files.Dirty,
		Why:         origin.Why,
		Fallback:    compared.fallback,
		Purpose:     origin.Purpose,
		Coverage:    origin.Coverage,
		Targets:     targets,
		Hazards:     append([]graph.Hazard{}, impact.Hazards...),
		Warnings:    slices.Concat(impact.Warnings, configWarnings(head)),
		Retired:     impact.Retired,
		Reused:      reused,
		Ignored:     compared.ignored,
		Skipped:     max(<-total-countOnHead(targets), 0),
		Affected:    filter(addons, head.HasFolder),
		Origin:      origin,
		Tree:        head,
		changed:     compared.changed,
		renames:     compared.renames,
		differing:   compared.targets,
		byID:        indexByID(targets),
	}

	// Loading never fails, so an interruption or a read error shows only now.
	if err := cmp.Or(ctx.Err(), head.Files.Err()); err != nil {
		return nil, err
	}
	if err := checkEmptyPlan(plan); err != nil {
		return nil, err
	}

	return plan, nil
}

// countOnHead counts the targets that are among those of head's Count.
func countOnHead(targets []Selected) int {
	count := 0
	for _, s := range targets {
		if s.After != nil && !s.After.AboutRemoved {
			count++
		}
	}

	return count
}
