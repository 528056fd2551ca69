// Package bench times the scoper binary beside baselines on the same machine.
// `make bench` runs it; docs/performance.md explains the figures.
package bench

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

var environments = []string{"integration", "stage", "production"}

// fleet has ten files an addon, and icons of 10 KB as real addons do.
func fleet(b *testing.B, addons int) repotest.Files {
	files, icon := repotest.Fleet(b, addons, environments...), regexp.MustCompile(`(?m)^icon: .*`)
	for i := range addons {
		picture := image.NewGray(image.Rect(0, 0, 86, 86))
		_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}).Read(picture.Pix) // it never fails
		var encoded bytes.Buffer
		require.NoError(b, png.Encode(&encoded, picture))
		for _, environment := range environments {
			name := metadata(i, environment)
			files[name] = icon.ReplaceAllLiteralString(files[name], "icon: "+base64.StdEncoding.EncodeToString(encoded.Bytes()))
		}
	}
	return files
}

func metadata(addon int, environment string) string {
	return fmt.Sprintf("addons/%s/metadata/%s/addon.yaml", repotest.FleetName(addon), environment)
}

// command is something to time, with text that its output must hold.
type command struct {
	dir, expect string
	args        func() []string
}

func fixed(repo *repotest.Repo, expect string, args ...string) command {
	return command{repo.Dir, expect, func() []string { return args }}
}

func scoper(b *testing.B) string {
	if os.Getenv("SCOPER_BIN") == "" {
		b.Skip("run this with `make bench`")
	}
	return os.Getenv("SCOPER_BIN")
}

func (c command) run(b *testing.B, prefix ...string) time.Duration {
	args := slices.Concat(prefix, c.args())
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_GLOBAL=" + os.DevNull}
	start := time.Now()
	out, err := cmd.Output()
	took := time.Since(start)
	require.NoError(b, err, "%v", args)
	require.True(b, bytes.Contains(out, []byte(c.expect)), "%v did not print %s", args, c.expect)
	return took
}

// compare runs the two in turn, and reports the medians, their ratio and the peak memory.
func compare(b *testing.B, name string, rounds int, work, baseline command) {
	b.Run(name, func(b *testing.B) {
		var times [2][]time.Duration
		for range rounds + 1 {
			times[0], times[1] = append(times[0], work.run(b)), append(times[1], baseline.run(b))
		}
		median := func(all []time.Duration) float64 {
			return slices.Sorted(slices.Values(all[1:]))[rounds/2].Seconds() * 1000
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(times[0]), "ms")
		b.ReportMetric(median(times[1]), "baseline-ms")
		b.ReportMetric(median(times[0])/median(times[1]), "ratio")
		// A child of this process would be charged with this process's memory.
		if gnuTime, err := exec.LookPath("time"); err == nil && exec.Command(gnuTime, "-f", "", "true").Run() == nil {
			file := filepath.Join(b.TempDir(), "peak")
			work.run(b, gnuTime, "-f", "%M", "-o", file)
			text, _ := os.ReadFile(file)
			kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
			require.NoError(b, err)
			b.ReportMetric(kilobytes/1000, "peak-MB")
		}
	})
}

// changed is a packed repository whose last commit changes one description.
type changed struct {
	*repotest.Repo
	files repotest.Files
	plan  command
}

func changeOne(b *testing.B, addons, history int) changed {
	repo, files := repotest.New(b), fleet(b, addons)
	repo.Commit(files)
	var stream strings.Builder
	for i := range history {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata 0\n", 1700000001+i)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline NOTES\ndata <<END\n%d\nEND\n", i)
	}
	repo.Git(stream.String(), "fast-import", "--quiet")
	repo.Checkout()
	repo.Git("", "checkout", "-q", "-b", "topic")
	name := metadata(7, "stage")
	commitEdit(b, repo, name, files.Edited(b, name, "Releases", "Ships")[name])
	repo.Git("", "gc", "-q")
	// git reads a file again while it is as new as the index.
	time.Sleep(time.Second)
	repo.Git("", "update-index", "--really-refresh", "--force-write-index")
	return changed{repo, files, fixed(repo, "check/addon-00007/stage", scoper(b), "plan", "--base", "main", "--head", "topic", "-o", "json")}
}

func commitEdit(b *testing.B, repo *repotest.Repo, name, text string) {
	require.NoError(b, os.WriteFile(filepath.Join(repo.Dir, name), []byte(text), 0o644))
	commit(repo)
}

func commit(repo *repotest.Repo) {
	repo.Git("", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "commit", "-q", "-a", "-m", "Change")
}

func (c changed) runAll(b *testing.B, addons int) command {
	return command{c.Dir, fmt.Sprintf("%d passed", 6*addons+3), func() []string {
		return []string{scoper(b), "run", "--all", "--offline", "--out", filepath.Join(b.TempDir(), "out")}
	}}
}

const parseOnce = `
import pathlib, yaml
files = [f for f in pathlib.Path("addons").rglob("*") if f.is_file()]
for f in files: yaml.load(f.read_bytes(), yaml.CSafeLoader)
print(len(files))`

func BenchmarkThousandAddons(b *testing.B) {
	c := changeOne(b, 1000, 0)
	compare(b, "plan/ls-tree", 21, c.plan, fixed(c.Repo, "OWNERS", "git", "ls-tree", "-r", "HEAD"))
	compare(b, "start-up/plan", 21, fixed(c.Repo, "version", scoper(b), "--version"), c.plan)
	compare(b, "working-tree/plan", 11, fixed(c.Repo, c.plan.expect, scoper(b), "plan", "--base", "main", "-o", "json"), c.plan)

	if exec.Command("python3", "-c", "from yaml import CSafeLoader").Run() == nil {
		compare(b, "run-all/libyaml", 5, c.runAll(b, 1000), fixed(c.Repo, "10000", "python3", "-c", parseOnce))
	} else {
		b.Log("run-all/libyaml needs python3 with PyYAML and libyaml")
	}

	c.Git("", "checkout", "-q", "-b", "label", "main")
	name := metadata(7, "stage")
	commitEdit(b, c.Repo, name, c.files.Edited(b, name, "com/addon-", "com/addon-new-")[name])
	compare(b, "new-label/plan", 11, fixed(c.Repo, "unique/stage", scoper(b), "plan", "--base", "main", "--head", "label"), c.plan)

	c.Git("", "checkout", "-q", "-b", "deleted", "main")
	c.Git("", "rm", "-q", "-r", "addons/"+repotest.FleetName(7))
	commit(c.Repo)
	compare(b, "deleted-addon/plan", 11, fixed(c.Repo, "6 removed", scoper(b), "plan", "--base", "main", "--head", "deleted"), c.plan)
}

func BenchmarkGrowth(b *testing.B) {
	small, long, large := changeOne(b, 1000, 0), changeOne(b, 1000, 50_000), changeOne(b, 10_000, 0)
	compare(b, "plan-50000-commits/plan", 21, long.plan, small.plan)
	compare(b, "plan-10000-addons/plan", 11, large.plan, small.plan)
	compare(b, "run-all-10000-addons/run-all", 1, large.runAll(b, 10_000), small.runAll(b, 1000))
}
