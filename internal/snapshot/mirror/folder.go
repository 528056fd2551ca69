package mirror

// A process locks its clone's folder with flock(2), which the kernel ends with the process.

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const (
	folderPrefix = "scoper-clone-"
	// maxPacks is how many packs the clone may have. Each fetch adds one.
	maxPacks = 16
)

// claimFolder makes a temporary folder, which is locked until the file is closed.
func claimFolder() (*os.File, error) {
	removeAbandonedFolders()

	dir, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}

	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, removeFolder(folder))
	}
	return folder, nil
}

func removeFolder(folder *os.File) error {
	defer folder.Close()

	return os.RemoveAll(folder.Name())
}

// removeAbandonedFolders removes the clones of processes that were killed, since a
// pod's volume outlives its container. One that cannot be removed does no harm.
func removeAbandonedFolders() {
	// A folder gets its .git only once it is locked.
	gitDirs, _ := filepath.Glob(filepath.Join(os.TempDir(), folderPrefix+"[0-9]*", ".git"))

	for _, gitDir := range gitDirs {
		folder, err := os.Open(filepath.Dir(gitDir))
		if err != nil {
			continue
		}

		if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			_ = os.RemoveAll(folder.Name())
		}
		folder.Close()
	}
}

// tidy keeps the clone about as large as the branch's history: it removes what failed
// fetches have left, joins packs, and drops what force pushes have replaced. It ignores
// errors, because an untidy clone works as well.
func (m *Mirror) tidy(ctx context.Context) {
	gitDir := filepath.Join(m.Dir(), ".git")
	packDir := filepath.Join(gitDir, "objects", "pack")

	unfinished, _ := filepath.Glob(filepath.Join(packDir, "tmp_*"))
	for _, file := range unfinished {
		_ = os.Remove(file)
	}

	packs, _ := filepath.Glob(filepath.Join(packDir, "*.pack"))
	if len(packs) > maxPacks {
		// Unlike go-git, git reuses the deltas that the packs have, and so needs little memory.
		_ = exec.CommandContext(ctx, "git", "--git-dir", gitDir, "repack", "-a", "-d", "-n", "-q").Run()
	}
}
