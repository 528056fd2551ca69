package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/health"
	"scoper/internal/fleet/rollout"
)

// queriesAtOnce is how many addons of a shard the metrics are asked about at a time.
const queriesAtOnce = 4

// Refresh says whether reading the health also writes it to the records.
type Refresh int

// The ways to refresh.
const (
	NoRefresh Refresh = iota
	RefreshChanged
	RefreshAll // which also records when an unchanged health was seen
)

// Read reads all shards at once. One that cannot be read gives a Problem, and
// rows of unknown health.
func Read(ctx context.Context, fleet rollout.Shards, shards []Shard, refresh Refresh) Report {
	rows := make([][]Row, len(shards))
	errs := make([]error, len(shards))

	var reading sync.WaitGroup
	for i, shard := range shards {
		reading.Go(func() {
			rows[i], errs[i] = shard.read(ctx, fleet, refresh)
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
func (s Shard) read(ctx context.Context, fleet rollout.Shards, refresh Refresh) ([]Row, error) {
	dryRun := refresh == NoRefresh
	connection, err := fleet.Connect(s.Shard, dryRun)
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

	saveErrs := make([]error, len(records))
	var observing errgroup.Group
	observing.SetLimit(queriesAtOnce)

	for i, record := range records {
		if record.CheckReadable() != nil || record.Status.Phase == "" {
			continue // its row says why
		}

		observing.Go(func() error {
			addonView := view
			addonView.Operator = s.readMetrics(ctx, record, view)
			saveErrs[i] = saveHealth(ctx, store, record, addonView, refresh)
			record.Status.Observe(addonView)
			return nil
		})
	}
	_ = observing.Wait() // the errors are in saveErrs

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
		isRemoved := record.Status.Phase == rollout.Removed && record.Status.Handover == nil
		return record.Spec.Environment != s.Environment || isRemoved
	}), nil
}

// readView reads all sets and clusters of a shard. That takes three paged lists,
// however many addons it has.
func readView(ctx context.Context, shard hive.Shard) (rollout.View, error) {
	sets, err := hive.ListSets(ctx, shard)
	if err != nil {
		return rollout.View{}, err
	}

	clusters, err := shard.Clusters(ctx)
	if err != nil {
		return rollout.View{}, err
	}
	return rollout.View{Sets: sets, Clusters: clusters}, nil
}

// readMetrics asks about an addon that addon-operator has adopted and, where there are
// health gates, about any other that has a set. For the rest it returns nil.
func (s Shard) readMetrics(ctx context.Context, record *rollout.Record, view rollout.View) *rollout.Component {
	id := record.Spec.Addon
	isAdopted := record.Status.Phase.Reached(rollout.Adopted)

	name := hive.LegacySetName(id)
	unknown := rollout.Component{Name: rollout.CSVComponent, Health: rollout.Unknown}
	if isAdopted {
		name = hive.AddonSetName(id)
		unknown.Name = rollout.OperatorComponent
	}

	mainSet, exists := view.Sets[name]
	if !exists || !isAdopted && !s.HasHealthGates {
		return nil
	}
	if s.Metrics == nil {
		unknown.Message = "the environment has no metrics"
		return &unknown
	}

	summary, err := health.Summarize(ctx, s.Metrics, health.SubjectOf(id, mainSet), mainSet, view.Clusters)
	if err != nil {
		unknown.Message = err.Error()
		return &unknown
	}
	return summary.Component()
}

// saveHealth writes what a view shows to a record. It is no error if a job has
// changed the record meanwhile, because that job records the health that it sees.
func saveHealth(
	ctx context.Context, store rollout.Store, record *rollout.Record, view rollout.View, refresh Refresh,
) error {
	if refresh == NoRefresh {
		return nil
	}

	_, err := store.Update(ctx, record, func(status *rollout.Status) {
		if refresh == RefreshAll {
			status.Observe(view)
		} else {
			status.ObserveChange(view)
		}
	})
	if errors.Is(err, rollout.ErrOvertaken) {
		return nil
	}
	return err
}
