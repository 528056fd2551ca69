package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
)

// Read reads all shards at once. One that cannot be read gives a Problem, and
// rows of unknown health. With refresh it also writes the health to the records.
func Read(ctx context.Context, shards []Shard, refresh bool) Report {
	rows := make([][]Row, len(shards))
	errs := make([]error, len(shards))

	var reading sync.WaitGroup
	for i, shard := range shards {
		reading.Go(func() {
			rows[i], errs[i] = shard.read(ctx, refresh)
		})
	}
	reading.Wait()

	// The lists are not nil, so that JSON has [] for an empty one.
	report := Report{Version: reportVersion, Rows: []Row{}, Problems: []Problem{}}
	for i, shard := range shards {
		report.Rows = append(report.Rows, rows[i]...)
		if errs[i] != nil {
			report.Problems = append(report.Problems, Problem{
				Environment: shard.Environment,
				Shard:       shard.Shard.Name,
				Message:     errs[i].Error(),
			})
		}
	}

	// The sort is stable, so each addon's shards stay in the given order.
	slices.SortStableFunc(report.Rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Addon, b.Addon))
	})
	return report
}

// read returns the shard's rows with the health that it sees now. It returns rows
// even if there is an error.
func (s Shard) read(ctx context.Context, refresh bool) ([]Row, error) {
	dryRun := !refresh
	connection, err := hive.Connect(s.Shard.KubeContext(), dryRun)
	if err != nil {
		return s.unknownRows(), err
	}
	store := rollout.Store{Shard: connection, Namespace: s.Namespace}

	records, err := s.readRecords(ctx, store)
	if err != nil {
		return s.unknownRows(), err
	}
	view, err := readView(ctx, connection)
	if err != nil {
		return s.unknownRows(), err
	}

	var saveErrs []error
	for _, record := range records {
		if record.CheckReadable() != nil {
			continue // its row says why
		}

		addonView := view
		addonView.Operator = s.readOperatorComponent(ctx, record, view)
		if refresh {
			saveErrs = append(saveErrs, saveHealth(ctx, store, record, addonView))
		}
		record.Status.Observe(addonView)
	}
	return s.Rows(records, view), errors.Join(saveErrs...)
}

// readRecords returns the records of the shard's environment, apart from those of
// removed addons.
func (s Shard) readRecords(ctx context.Context, store rollout.Store) ([]*rollout.Record, error) {
	records, err := store.List(ctx)
	if err != nil {
		return nil, err
	}

	return slices.DeleteFunc(records, func(record *rollout.Record) bool {
		return record.Spec.Environment != s.Environment || record.Status.Phase == rollout.Removed
	}), nil
}

// readView reads all sets and clusters of a shard. That takes three paged lists,
// however many addons it has.
func readView(ctx context.Context, shard *hive.Shard) (rollout.View, error) {
	sets := map[string]hive.SyncSet{}
	err := shard.EachSelectorSyncSet(ctx, func(set hive.SyncSet) {
		sets[set.GetName()] = set
	})
	if err != nil {
		return rollout.View{}, err
	}

	clusters, err := shard.Clusters(ctx)
	if err != nil {
		return rollout.View{}, err
	}
	return rollout.View{Sets: sets, Clusters: clusters}, nil
}

// readOperatorComponent asks the metrics about an addon that addon-operator has
// adopted. For any other addon it returns nil.
func (s Shard) readOperatorComponent(
	ctx context.Context, record *rollout.Record, view rollout.View,
) *rollout.Component {
	form, hasForm := view.Sets[hive.AddonSetName(record.Spec.Addon)]
	if !hasForm || !record.Status.Phase.Reached(rollout.Adopted) {
		return nil
	}
	if s.Metrics == nil {
		return unknownOperatorComponent("the environment has no metrics")
	}

	health, err := migrate.ReadAddonHealth(ctx, s.Metrics, record.Spec.Addon, form, view.Clusters)
	if err != nil {
		return unknownOperatorComponent(err.Error())
	}
	return health.Component()
}

func unknownOperatorComponent(why string) *rollout.Component {
	return &rollout.Component{Name: rollout.OperatorComponent, Health: rollout.Unknown, Message: why}
}

// saveHealth writes what a view shows to a record. It is no error if a job has
// changed the record meanwhile, because that job records the health that it sees.
func saveHealth(
	ctx context.Context, store rollout.Store, record *rollout.Record, view rollout.View,
) error {
	_, err := store.Update(ctx, record, func(status *rollout.Status) {
		status.Observe(view)
	})
	if errors.Is(err, rollout.ErrOvertaken) {
		return nil
	}
	return err
}
