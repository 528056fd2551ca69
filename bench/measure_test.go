package bench

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// maxGrowth is the most that ten times the addons may multiply the processor time by. Work
// that is linear gives 10, or up to 25 once the heap is large and is collected more often.
// Work that is quadratic gives 100.
const maxGrowth = 30

// newFolder is an argument that stands for an empty folder, which is another in each run.
const newFolder = "<new folder>"

// scoperBinary returns the path of the binary to time, or "".
func scoperBinary() string { return os.Getenv("SCOPER_BIN") }

// command is a program to time.
type command struct {
	dir string
	// args are the program and its arguments.
	args []string
	// extraEnv holds variables to set for it, as "NAME=value".
	extraEnv []string
	// wantOutput is text that the output must hold, as proof that the work was done.
	wantOutput string
	// undoesEdits restores the working tree after each run.
	undoesEdits bool
}

// expecting returns a copy of the command that must print text.
func (c command) expecting(text string) command {
	c.wantOutput = text
	return c
}

// withEnv returns a copy of the command that runs with the variables set.
func (c command) withEnv(variables ...string) command {
	c.extraEnv = variables
	return c
}

// undoingEdits returns a copy of the command that leaves the working tree as it found it.
func (c command) undoingEdits() command {
	c.undoesEdits = true
	return c
}

// cost is how long a command took.
type cost struct {
	elapsed time.Duration
	// user is processor time outside the kernel. A busy machine or a slow disk adds little to it.
	user time.Duration
}

// run runs the command once. wrapper is an optional program, with its arguments, that
// starts the command.
func (c command) run(b *testing.B, wrapper ...string) cost {
	args := slices.Concat(wrapper, c.args)
	if i := slices.Index(args, newFolder); i >= 0 {
		args[i] = filepath.Join(b.TempDir(), "out")
	}

	var output bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + os.Getenv("HOME"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
	}
	cmd.Env = append(cmd.Env, c.extraEnv...)

	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)

	// With status 1, scoper has done its work and found something.
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		require.NoError(b, err, "%v: %.2000s", args, &output)
	}
	require.True(b, bytes.Contains(output.Bytes(), []byte(c.wantOutput)), "%v did not print %s: %.2000s",
		args, c.wantOutput, &output)

	if c.undoesEdits {
		command{dir: c.dir, args: []string{"git", "reset", "-q", "--hard"}}.run(b)
		command{dir: c.dir, args: []string{"git", "clean", "-q", "-d", "--force"}}.run(b)
	}

	return cost{elapsed: elapsed, user: cmd.ProcessState.UserTime()}
}

// runWithPeak is run that also reports the peak resident memory. It asks GNU time, because a
// direct child of this process would be charged with this process's memory.
func (c command) runWithPeak(b *testing.B) cost {
	if !hasGNUTime() {
		return c.run(b)
	}

	reportFile := filepath.Join(b.TempDir(), "peak")
	spent := c.run(b, "time", "--quiet", "-f", "%M", "-o", reportFile)

	report, err := os.ReadFile(reportFile)
	require.NoError(b, err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(report)), 64)
	require.NoError(b, err)

	b.ReportMetric(kibibytes*1024/1e6, "peak-MB")
	return spent
}

// hasGNUTime reports whether there is a time program that takes GNU's -f option.
func hasGNUTime() bool {
	return exec.Command("time", "-f", "", "true").Run() == nil
}

// compare runs the two commands in turn, for an odd number of rounds. It reports their
// median times, the ratio of those, and the peak memory of subject.
func compare(b *testing.B, name string, rounds int, subject, baseline command) {
	b.Run(name, func(b *testing.B) {
		// The first runs warm the caches, and do not count.
		subject.runWithPeak(b)
		baseline.run(b)

		var subjectTimes, baselineTimes []time.Duration
		for range rounds {
			subjectTimes = append(subjectTimes, subject.run(b).elapsed)
			baselineTimes = append(baselineTimes, baseline.run(b).elapsed)
		}

		reportRatio(b, median(subjectTimes), median(baselineTimes))
	})
}

// compareGrowth is compare for a command on two repositories, of which one has ten times
// the addons. It runs each once, and fails above maxGrowth.
func compareGrowth(b *testing.B, name string, onLarge, onSmall command) {
	b.Run(name, func(b *testing.B) {
		large := onLarge.runWithPeak(b)
		small := onSmall.run(b)
		reportRatio(b, large.elapsed, small.elapsed)

		growth := large.user.Seconds() / small.user.Seconds()
		b.ReportMetric(growth, "user-ratio")
		if growth > maxGrowth {
			b.Errorf("ten times the addons take %.0f times the processor time", growth)
		}
	})
}

func reportRatio(b *testing.B, subject, baseline time.Duration) {
	b.ReportMetric(0, "ns/op") // zero hides this metric
	b.ReportMetric(subject.Seconds()*1000, "ms")
	b.ReportMetric(baseline.Seconds()*1000, "baseline-ms")
	b.ReportMetric(subject.Seconds()/baseline.Seconds(), "ratio")
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
