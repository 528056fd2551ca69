package bench

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

var environments = []string{"integration", "stage", "production"}

// changedAddon is the number of the addon that the benchmarks change.
const changedAddon = 7

// repoSize says how large a repository to generate.
type repoSize struct {
	addons int
	// extraCommits are added to main, and touch no addon.
	extraCommits int
}

// benchRepo is a generated and packed repository. Its branch topic is one commit ahead of
// main, and changes the description of one addon in one environment.
type benchRepo struct {
	*repotest.Repo
	addons int
	// files is the content of the first commit.
	files repotest.Files
}

// newBenchRepo generates a repository, and leaves topic checked out.
func newBenchRepo(b *testing.B, size repoSize) benchRepo {
	repo := benchRepo{
		Repo:   repotest.New(b),
		addons: size.addons,
		files:  fleetWithIcons(b, size.addons),
	}
	repo.Commit(repo.files)
	repo.addHistory(size.extraCommits)
	repo.Checkout()

	repo.Git("", "checkout", "-q", "-b", "topic")
	repo.editAddon(b, "Releases", "Ships")
	repo.commitAll()
	repo.Git("", "gc", "-q")

	// git reads a file again while it is as new as the index, so write a newer index.
	time.Sleep(time.Second)
	repo.Git("", "update-index", "--really-refresh", "--force-write-index")
	return repo
}

// fleetWithIcons returns ten files for each addon, with icons of 10 KB as real addons have.
func fleetWithIcons(b *testing.B, addons int) repotest.Files {
	files := repotest.Fleet(b, addons, environments...)
	iconLine := regexp.MustCompile(`(?m)^icon: .*`)

	for addon := range addons {
		icon := randomIcon(b, addon)
		for _, environment := range environments {
			path := metadataPath(addon, environment)
			files[path] = iconLine.ReplaceAllLiteralString(files[path], "icon: "+icon)
		}
	}
	return files
}

// randomIcon returns a PNG in base64. It shows noise, which does not compress.
func randomIcon(b *testing.B, seed int) string {
	const side = 86 // pixels, for 10 KB of base64

	picture := image.NewGray(image.Rect(0, 0, side, side))
	noise := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})
	_, err := noise.Read(picture.Pix)
	require.NoError(b, err)

	var encoded bytes.Buffer
	require.NoError(b, png.Encode(&encoded, picture))
	return base64.StdEncoding.EncodeToString(encoded.Bytes())
}

func metadataPath(addon int, environment string) string {
	return fmt.Sprintf("addons/%s/metadata/%s/addon.yaml", repotest.FleetName(addon), environment)
}

// addHistory adds commits to main that each change only the file NOTES.
func (r benchRepo) addHistory(commits int) {
	const firstTimestamp = 1700000001

	var stream strings.Builder
	for i := range commits {
		stream.WriteString("commit refs/heads/main\n")
		fmt.Fprintf(&stream, "committer Test <test@example.com> %d +0000\ndata 0\n", firstTimestamp+i)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline NOTES\ndata <<END\n%d\nEND\n", i)
	}

	r.Git(stream.String(), "fast-import", "--quiet")
}

// editAddon writes the stage addon.yaml of changedAddon to the working tree, as it is on
// main but with some text replaced.
func (r benchRepo) editAddon(b *testing.B, oldText, newText string) {
	path := metadataPath(changedAddon, "stage")
	edited := r.files.Edited(b, path, oldText, newText)[path]
	require.NoError(b, os.WriteFile(filepath.Join(r.Dir, path), []byte(edited), 0o644))
}

// commitAll commits the changes to tracked files.
func (r benchRepo) commitAll() {
	r.Git("", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0",
		"commit", "-q", "-a", "-m", "Change")
}

// command returns a command that runs in the repository.
func (r benchRepo) command(args ...string) command {
	return command{dir: r.Dir, args: func() []string { return args }}
}

// plan returns the command that plans topic against main.
func (r benchRepo) plan(b *testing.B) command {
	plan := r.command(scoperBinary(b), "plan", "--base", "main", "--head", "topic", "-o", "json")
	return plan.expecting("check/" + repotest.FleetName(changedAddon) + "/stage")
}

// runAll returns the command that runs every target, each time into a new folder.
func (r benchRepo) runAll(b *testing.B) command {
	// Each environment has a check and a render for each addon, and one unique target.
	targets := len(environments) * (2*r.addons + 1)

	return command{
		dir: r.Dir,
		args: func() []string {
			out := filepath.Join(b.TempDir(), "out")
			return []string{scoperBinary(b), "run", "--all", "--offline", "--out", out}
		},
		wantOutput: fmt.Sprintf("%d passed", targets),
	}
}
