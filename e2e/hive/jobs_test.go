//go:build e2e

package hive_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// A job is one run of scoper. Methods such as deploy and step only return a job's
// arguments. Methods such as succeeds and stops run it, and check how it ends:
//
//	r.succeeds(r.deploy(hiveA)...)

var (
	// allSteps are the steps of a migration, in order.
	allSteps = []string{"0-preflight", "1-upsert", "2-release", "3-adopt", "4-verify", "finalize"}
	// phases are the numbered steps, so phases[:4] ends with 3-adopt.
	phases = allSteps[:5]
)

// deploy returns the arguments that deploy the addon to a shard.
func (r *repo) deploy(s *shard, flags ...string) []string {
	target := fmt.Sprintf("deploy/%s/%s/%s", r.folder, r.environment, s.name)
	return r.apply(target, flags)
}

// step returns the arguments that run one of allSteps, or "rollback", on a shard.
func (r *repo) step(s *shard, step string, flags ...string) []string {
	target := fmt.Sprintf("migrate/%s/%s/%s/%s", r.folder, r.environment, s.name, step)
	return r.apply(target, flags)
}

// apply returns the arguments that run a target for real, with its results in a new folder.
func (r *repo) apply(target string, flags []string) []string {
	return append([]string{"run", target, "--out", r.t.TempDir(), "--apply"}, flags...)
}

// remove returns the arguments that remove the addon with this id from the environment.
func (r *repo) remove(id string, flags ...string) []string {
	return append([]string{"remove", id, "--environment", r.environment, "--apply"}, flags...)
}

// confirm returns the flag that allows a destructive change to the addon.
func (r *repo) confirm() string { return "--confirm=" + r.folder }

// dry turns a job's arguments into those of its dry run. It overwrites args.
func dry(args []string) []string {
	return slices.DeleteFunc(args, func(arg string) bool { return arg == "--apply" })
}

// scoper runs a job, logs its output, and returns that and the exit code.
func (r *repo) scoper(args ...string) (out string, code int) {
	command := r.command(binary(), args...)
	output, _ := command.CombinedOutput()

	r.t.Logf("scoper %s\n%s", strings.Join(args, " "), output)
	return string(output), command.ProcessState.ExitCode()
}

// succeeds runs a job that must succeed, and returns its output.
func (r *repo) succeeds(args ...string) string {
	r.t.Helper()

	out, code := r.scoper(args...)
	require.Zero(r.t, code)
	return out
}

// migrate runs steps of the migration on a shard. Each must succeed.
func (r *repo) migrate(s *shard, steps ...string) {
	r.t.Helper()

	for _, step := range steps {
		r.succeeds(r.step(s, step)...)
	}
}

// stops runs a job that must fail and give this reason, and returns its output.
func (r *repo) stops(reason string, args ...string) string {
	r.t.Helper()

	out, code := r.scoper(args...)
	require.Equal(r.t, 1, code)
	require.Contains(r.t, out, reason+":")
	return out
}

// timesOut runs a job that must time out with all of these phrases in its output, and
// returns that output. It commits a short timeout for the job, and the usual one after it.
func (r *repo) timesOut(args []string, phrases ...string) string {
	r.t.Helper()

	r.timeout = "1s"
	r.commit()

	// On a busy machine, so short a timeout may at first end the job for another reason.
	var lastOutput string
	r.eventually(fmt.Sprintf("the job ends with %q", phrases), func() bool {
		out, code := r.scoper(args...)
		require.Equal(r.t, 1, code)
		lastOutput = out

		for _, phrase := range phrases {
			if !strings.Contains(out, phrase) {
				return false
			}
		}
		return true
	})

	r.timeout = waitTimeout.String()
	r.commit()
	return lastOutput
}

// eventually waits until a condition holds. If that takes too long, it fails the test with
// the description.
func (r *repo) eventually(description string, condition func() bool) {
	r.t.Helper()
	r.within(waitTimeout, description, condition)
}

// within is eventually, with a timeout of its own.
func (r *repo) within(timeout time.Duration, description string, condition func() bool) {
	r.t.Helper()

	err := pollFor(timeout, func() error {
		if !condition() {
			return errors.New("timed out waiting until " + description)
		}
		return nil
	})
	require.NoError(r.t, err)
}
