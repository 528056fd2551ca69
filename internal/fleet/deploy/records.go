package deploy

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// otherRecords are all the records of a shard but the job's own.
type otherRecords []*rollout.Record

func (d deployment) readOtherRecords(ctx context.Context) (otherRecords, error) {
	records, err := d.Store.List(ctx)
	if err != nil {
		return nil, err
	}

	var others otherRecords
	for _, record := range records {
		isOwn := record.Spec.Addon == d.Addon && record.Spec.Environment == d.Environment
		if !isOwn {
			others = append(others, record)
		}
	}
	return others, nil
}

// haveApplied reports whether any of the records lists an object.
func (others otherRecords) haveApplied(ref hive.Ref) bool {
	for _, record := range others {
		if ref.In(record.Status.Applied) {
			return true
		}
	}
	return false
}

// checkEnvironments refuses if another environment has applied any of the wanted
// objects, so that two environments that share a shard cannot overwrite each other.
func (others otherRecords) checkEnvironments(environment string, wanted []hive.Ref) error {
	var taken []string
	for _, record := range others {
		if record.Spec.Environment == environment {
			continue
		}
		for _, ref := range record.Status.Applied {
			if ref.In(wanted) {
				taken = append(taken, fmt.Sprintf("%s belongs to %s in %s",
					ref, record.Spec.Addon, record.Spec.Environment))
			}
		}
	}

	return rollout.Refuse(rollout.OtherOwner,
		"another environment deploys the same names to this shard").IfAny(taken)
}
