package migrate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/fleet/rollout"
)

func TestStepsRunInOrder(t *testing.T) {
	// There is one letter for each step from Preflight to Finalize: r if it runs,
	// d if it is already done, and - if it is refused.
	tests := map[rollout.Phase]string{
		"":                       "------",
		rollout.Legacy:           "r-----",
		rollout.Checked:          "rr----",
		rollout.Upserting:        "rr----",
		rollout.Upserted:         "rrr---",
		rollout.Releasing:        "ddr---",
		rollout.Released:         "dddr--",
		rollout.Adopting:         "dddr--",
		rollout.Adopted:          "dddrr-",
		rollout.Verified:         "ddddrr",
		rollout.Finalized:        "ddddrr",
		rollout.RollingBack:      "------",
		rollout.Restored:         "------",
		rollout.PartlyRolledBack: "------",
		rollout.Removed:          "------",
	}

	for phase, want := range tests {
		got := ""
		for _, step := range append(Phases(), Finalize) {
			switch {
			case checkOrder(step, phase) != nil:
				got += "-"
			case alreadyDone(step, phase):
				got += "d"
			default:
				got += "r"
			}
		}

		assert.Equal(t, want, got, phase)
	}
}
