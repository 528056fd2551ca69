//go:build e2e

package images

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSixtyBundles compares the processor time of scoper's complete index build with
// that of opm's rendering of the same 60 bundles. The cases differ in how many files repeat.
func BenchmarkSixtyBundles(b *testing.B) {
	releases := sixtyReleases(b)

	cases := []struct {
		name     string
		releases []release
	}{
		{name: "as released", releases: releases},
		{name: "files last two releases", releases: withFilesChangedEvery(2, releases)},
		{name: "no manifest repeats", releases: withFilesChangedEvery(1, releases)},
	}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			root := commitRepository(b, asOneOperator(b, c.releases))
			render := slices.Concat([]string{toolPath(b, "opm"), "render"}, bundleFolders(b, root))

			compareCosts(b, scoperRun(b, root, "index/"+sixtyOperator), program{dir: root, args: render})
			b.ReportMetric(repeatedPercent(c.releases), "repeated-%")
		})
	}
}

// program is a command line to measure.
type program struct {
	dir  string
	args []string
	// outDir is removed before each run, unless it is "".
	outDir string
}

// scoperRun performs targets of the repository at root, which has a folder operators/.
func scoperRun(b *testing.B, root string, targets ...string) program {
	outDir := filepath.Join(b.TempDir(), "out")
	args := []string{
		requireEnv(b, "SCOPER_BIN"), "run",
		"--head", "HEAD", "--offline", "--addons-dir", "operators", "--out", outDir,
	}
	return program{dir: root, args: append(args, targets...), outDir: outDir}
}

// cost is what one run of a program took.
type cost struct {
	// seconds is processor time, in the program and in the kernel.
	seconds       float64
	peakMegabytes float64
}

// measure runs the program once. It asks GNU time, because a direct child of this process
// would be charged with this process's memory.
func (p program) measure(b *testing.B) cost {
	require.NoError(b, os.RemoveAll(p.outDir))

	reportFile := filepath.Join(b.TempDir(), "cost")
	mustRun(b, p.dir, "time", slices.Concat([]string{"-f", "%U %S %M", "-o", reportFile}, p.args)...)
	report, err := os.ReadFile(reportFile)
	require.NoError(b, err)

	var user, system, kibibytes float64
	_, err = fmt.Sscan(string(report), &user, &system, &kibibytes)
	require.NoError(b, err)

	return cost{seconds: user + system, peakMegabytes: kibibytes * 1024 / 1e6}
}

// compareCosts runs two programs in turn, so that other work on the machine slows both. It
// reports their median processor times, the ratio of those, and subject's highest peak of memory.
func compareCosts(b *testing.B, subject, baseline program) {
	const rounds = 7

	var subjectTimes, baselineTimes, peaks []float64
	for range rounds {
		subjectCost := subject.measure(b)
		subjectTimes = append(subjectTimes, subjectCost.seconds)
		peaks = append(peaks, subjectCost.peakMegabytes)

		baselineTimes = append(baselineTimes, baseline.measure(b).seconds)
	}

	b.ReportMetric(0, "ns/op") // zero hides this metric
	b.ReportMetric(median(subjectTimes), "cpu-s")
	b.ReportMetric(median(baselineTimes), "baseline-cpu-s")
	b.ReportMetric(median(subjectTimes)/median(baselineTimes), "ratio")
	b.ReportMetric(slices.Max(peaks), "peak-MB")
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
