package bench

import (
	"bytes"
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

// scoperBinary returns the path of the binary to time. It skips the benchmark if there is none.
func scoperBinary(b *testing.B) string {
	path := os.Getenv("SCOPER_BIN")
	if path == "" {
		b.Skip("run this with `make bench`")
	}
	return path
}

// command is a program to time.
type command struct {
	dir string
	// args returns the program and its arguments. It is called for each run.
	args func() []string
	// extraEnv holds variables to set for it, as "NAME=value".
	extraEnv []string
	// wantOutput is text that the output must hold, as proof that the work was done.
	wantOutput string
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

// run runs the command once, and returns how long it took. wrapper is an optional program,
// with its arguments, that starts the command.
func (c command) run(b *testing.B, wrapper ...string) time.Duration {
	args := slices.Concat(wrapper, c.args())
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + os.Getenv("HOME"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
	}
	cmd.Env = append(cmd.Env, c.extraEnv...)

	start := time.Now()
	output, err := cmd.Output()
	elapsed := time.Since(start)

	require.NoError(b, err, "%v", args)
	require.True(b, bytes.Contains(output, []byte(c.wantOutput)), "%v did not print %s", args, c.wantOutput)
	return elapsed
}

// compare runs the two commands in turn, for an odd number of rounds. It reports their
// median times, the ratio of those, and the peak memory of subject.
func compare(b *testing.B, name string, rounds int, subject, baseline command) {
	b.Run(name, func(b *testing.B) {
		// The first runs warm the caches, and do not count.
		subject.run(b)
		baseline.run(b)

		var subjectTimes, baselineTimes []time.Duration
		for range rounds {
			subjectTimes = append(subjectTimes, subject.run(b))
			baselineTimes = append(baselineTimes, baseline.run(b))
		}

		subjectMedian := medianMilliseconds(subjectTimes)
		baselineMedian := medianMilliseconds(baselineTimes)
		b.ReportMetric(0, "ns/op") // zero hides this metric
		b.ReportMetric(subjectMedian, "ms")
		b.ReportMetric(baselineMedian, "baseline-ms")
		b.ReportMetric(subjectMedian/baselineMedian, "ratio")

		if hasGNUTime() {
			b.ReportMetric(peakMegabytes(b, subject), "peak-MB")
		}
	})
}

func medianMilliseconds(times []time.Duration) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return sorted[len(sorted)/2].Seconds() * 1000
}

// hasGNUTime reports whether there is a time program that takes GNU's -f option.
func hasGNUTime() bool {
	return exec.Command("time", "-f", "", "true").Run() == nil
}

// peakMegabytes runs the command once, and returns its peak resident memory. It asks GNU
// time, because a direct child of this process would be charged with this process's memory.
func peakMegabytes(b *testing.B, c command) float64 {
	reportFile := filepath.Join(b.TempDir(), "peak")
	c.run(b, "time", "-f", "%M", "-o", reportFile)

	report, err := os.ReadFile(reportFile)
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(report)), 64)
	require.NoError(b, err)

	return kilobytes / 1000
}
