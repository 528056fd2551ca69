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
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

var environments = []string{"integration", "stage", "production"}

// changedAddon is the number of the addon that the benchmarks change.
const changedAddon = 7

// benchRepo is a generated and packed repository. Its branch topic is one commit ahead of
// main, and changes the description of one addon in one environment.
type benchRepo struct {
	*repotest.Repo
	// files is the content of main.
	files repotest.Files
	// revisions are the flags that name base and head. Without them, head is the working tree.
	revisions []string
}

// newBenchRepo commits the files, and leaves topic checked out.
func newBenchRepo(b *testing.B, files repotest.Files) benchRepo {
	return newBenchRepoWithHistory(b, files, 0)
}

// newBenchRepoWithHistory also adds commits to main that touch no addon.
func newBenchRepoWithHistory(b *testing.B, files repotest.Files, commits int) benchRepo {
	repo := benchRepo{Repo: repotest.New(b), files: files}
	repo.Commit(files)
	repo.addHistory(commits)
	repo.Checkout()

	path := metadataPath(changedAddon, "stage")
	edited := editOneDescription(files)[path]
	require.NoError(b, os.WriteFile(filepath.Join(repo.Dir, path), []byte(edited), 0o644))

	repo.Git("", "checkout", "-q", "-b", "topic")
	repo.Git("", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0",
		"commit", "-q", "-a", "-m", "Change")
	repo.Git("", "gc", "-q")

	// git reads a file again while it is as new as the index, so write a newer index.
	time.Sleep(time.Second)
	repo.Git("", "update-index", "--really-refresh", "--force-write-index")
	return repo
}

// onto commits other files on top of main, on no branch. In the repository that it returns,
// scoper compares those two commits.
func (r benchRepo) onto(files repotest.Files) benchRepo {
	base := r.Git("", "rev-parse", "main")

	r.ResetTo(base)
	head := r.Commit(files)[0]
	r.Git("", "update-ref", "refs/heads/main", base)

	r.revisions = []string{"--base", base, "--head", head}
	return r
}

// plainFleet returns ten files for each addon, with icons of 10 KB as real addons have.
func plainFleet(b *testing.B, addons int) repotest.Files {
	if scoperBinary() == "" {
		b.Skip("run this with `make bench`")
	}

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

// command returns a command that runs in the repository.
func (r benchRepo) command(args ...string) command {
	return command{dir: r.Dir, args: args}
}

// scoper returns a command of scoper's that contacts nothing.
func (r benchRepo) scoper(args ...string) command {
	return r.command(slices.Concat([]string{scoperBinary(), "--offline"}, args, r.revisions)...)
}

// plan returns the command that plans topic against main.
func (r benchRepo) plan() command {
	plan := r.scoper("plan", "--base", "main", "--head", "HEAD", "-o", "json")
	return plan.expecting("check/" + repotest.FleetName(changedAddon) + "/stage")
}
