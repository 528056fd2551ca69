package example

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/testutil/repotest"
)

// newRelay returns a change in which ember hands its work over, and atlas does not.
func newRelay(t *testing.T) project {
	return newProject(t, demo(t), repotest.Files{
		"addons/atlas/relay.txt":   "x",
		"addons/atlas/receipt.txt": "x",
		"addons/ember/relay.txt":   "hand over",
		"addons/ember/receipt.txt": "x",
	})
}

func (p project) assertOnlyEmberIsUnfinished() {
	p.t.Helper()

	assert.Equal(p.t, run.UnderWay, p.result("relay/ember/stage/a").Status)
	assert.Equal(p.t, run.UnderWay, p.result("relay/ember/stage/b").Status, "a later wave decides for itself")
	assert.Equal(p.t, run.Held, p.result("receipt/ember").Status)
	assert.Equal(p.t, graph.ID("relay/ember/stage/a"), p.result("receipt/ember").HeldBy)
	assert.Equal(p.t, run.Passed, p.result("receipt/atlas").Status)
}

func TestWorkUnderWayHoldsBackOtherKindsInOneRun(t *testing.T) {
	p := newRelay(t)

	out := p.scoper(0, onMain, "run", "--apply", "--job", "1")

	p.assertOnlyEmberIsUnfinished()
	assert.Contains(t, out, "under way relay/ember/stage/a  someone else will do it\n")
	assert.Contains(t, out, "held      receipt/ember  held back by relay/ember/stage/a, which is under way\n")
	assert.Contains(t, out, "3 passed, 2 under way, 1 held.")

	junit, err := os.ReadFile(filepath.Join(p.dir, "scoper-out/jobs/1/junit.xml"))
	require.NoError(t, err)
	assert.Contains(t, string(junit), `<testsuites tests="6" failures="0" skipped="3">`)
	assert.Contains(t, string(junit), `<skipped message="under way: someone else will do it">`)
}

func TestWorkUnderWayHoldsBackOtherKindsAcrossJobs(t *testing.T) {
	p := newRelay(t)

	for _, args := range p.pipeline(onMain).automaticRuns() {
		p.scoper(0, onMain, args...)
	}

	p.assertOnlyEmberIsUnfinished()
}

func TestOnlyAKindThatDeclaresItMayHandOver(t *testing.T) {
	p := newProject(t, demo(t), repotest.Files{"addons/ember/badge.txt": "hand over"})

	assert.Contains(t, p.scoper(1, onMain, "run"), "its kind does not declare")
}
