package target

import "time"

// Waiting is the Inputs of a target that waits on a shard.
type Waiting interface {
	// Waits returns how long it may wait for the addon's lease, and then for its work.
	Waits() (lease, work time.Duration)
}

// Waits implements Waiting.
func (in DeployInputs) Waits() (lease, work time.Duration) {
	return in.Timeouts.ForLease(), in.Timeouts.ForDeploy()
}

// Waits implements Waiting.
func (in MigrateInputs) Waits() (lease, work time.Duration) {
	return in.Timeouts.ForLease(), in.Step.Timeout(in.Timeouts)
}
