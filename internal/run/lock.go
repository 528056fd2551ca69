package run

// Runs that share an output folder take turns through flock(2) on the folders
// themselves. That needs no file, and the kernel ends a lock with its process.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"strconv"
	"syscall"
)

// scratchPrefix starts the name of each run's scratch folder.
const scratchPrefix = ".partial-"

// whileLocked calls change while no other target, of any run, moves its files into
// place. The lock is never held while a target works, so a task may call scoper.
func (o *Output) whileLocked(change func() error) error {
	// The goroutines of a run share its flock, and so need a lock of their own.
	o.mu.Lock()
	defer o.mu.Unlock()

	if err := syscall.Flock(int(o.top.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("locking %s: %w", o.root.Name(), err)
	}

	changeErr := change()
	unlockErr := syscall.Flock(int(o.top.Fd()), syscall.LOCK_UN)

	return errors.Join(changeErr, unlockErr)
}

// claimScratch makes the run's scratch folder, and locks it until Close. The caller
// must be within whileLocked, or another run could take the folder for abandoned.
func (o *Output) claimScratch() error {
	o.removeAbandonedScratch()

	o.scratch = uniqueName(scratchPrefix)
	if err := o.root.Mkdir(o.scratch, folderMode); err != nil {
		return err
	}

	claim, err := o.root.Open(o.scratch)
	if err != nil {
		return err
	}
	o.claim = claim

	return syscall.Flock(int(claim.Fd()), syscall.LOCK_EX)
}

// removeAbandonedScratch removes the scratch folders of runs that were killed. One
// that cannot be removed, such as another user's, does no harm.
func (o *Output) removeAbandonedScratch() {
	names, _ := o.namesIn(".")

	for _, name := range names {
		if isScratch, _ := path.Match(scratchPrefix+"[0-9]*[0-9]", name); !isScratch {
			continue
		}

		folder, err := o.root.Open(name)
		if err != nil {
			continue
		}

		if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			_ = o.root.RemoveAll(name)
		}
		folder.Close()
	}
}

// uniqueName is for folders that os.MkdirTemp cannot make, because it ignores the umask.
func uniqueName(prefix string) string {
	return prefix + strconv.FormatUint(rand.Uint64(), 10)
}
