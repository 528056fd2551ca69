package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"sync"

	"scoper/internal/run/artifact"
)

// replacingMarker is an empty file that marks a folder as a target's while the
// folder is being filled again, and so has no result.
const replacingMarker = ".replacing"

// WriteResult writes the result of a target that has no other files.
func (o *Output) WriteResult(result Result) error {
	partial, err := o.beginTarget()
	if err != nil {
		return err
	}

	return o.finishTarget(partial, result)
}

// beginTarget returns an empty scratch folder for a target to fill.
func (o *Output) beginTarget() (string, error) {
	partial := o.newScratchName()

	return partial, os.Mkdir(o.absolute(partial), folderMode)
}

// finishTarget adds the result to a folder from beginTarget, and moves the files to
// the path that is the target's id.
func (o *Output) finishTarget(partial string, result Result) error {
	data, err := Marshal(result)
	if err != nil {
		return err
	}

	resultFile := o.absolute(path.Join(partial, artifact.ResultFile))
	if err := os.WriteFile(resultFile, data, fileMode); err != nil {
		return err
	}

	dir := string(result.ID)
	unlock := o.lockFolder(dir)
	defer unlock()

	if err := o.makeParent(path.Dir(dir)); err != nil {
		return err
	}

	// One rename is enough, unless an earlier run or a nested target has made the folder.
	if err := os.Rename(o.absolute(partial), o.absolute(dir)); err == nil {
		return nil
	}

	return o.replaceFiles(partial, dir)
}

// lockFolder makes targets whose folders nest take turns, and lets all others go on in
// parallel. Otherwise the outer target could rename its folder over the empty parent
// that the inner one has just made, or take the inner one's folder for an old file of
// its own while that is being filled again.
//
// It takes a shared lock on each folder above dir, and an exclusive one on dir. Every
// target takes them from the top down, so none can deadlock.
func (o *Output) lockFolder(dir string) (unlock func()) {
	var above []*sync.RWMutex
	for i, char := range dir {
		if char == '/' {
			lock := o.lockOf(dir[:i])
			lock.RLock()
			above = append(above, lock)
		}
	}

	own := o.lockOf(dir)
	own.Lock()

	return func() {
		own.Unlock()
		for _, lock := range above {
			lock.RUnlock()
		}
	}
}

// lockOf returns the one lock of a folder.
func (o *Output) lockOf(dir string) *sync.RWMutex {
	lock, _ := o.locks.Get(dir, func() (*sync.RWMutex, error) { return new(sync.RWMutex), nil })

	return lock
}

// makeParent makes a folder and those above it, once in a run. If it succeeds, no
// link on that path leads out of the output. The functions of package os, which are
// cheaper than the methods of root, are then safe to use in the folder.
func (o *Output) makeParent(dir string) error {
	if dir == "." {
		return nil
	}

	_, err := o.made.Get(dir, func() (bool, error) {
		o.parents.Store(dir, true)

		err := o.makeParent(path.Dir(dir))
		if err == nil {
			err = os.Mkdir(o.absolute(dir), folderMode)
		}
		if err != nil {
			// Something may be there already. root accepts a folder, but no link that leads out.
			return true, o.root.MkdirAll(dir, folderMode)
		}

		return true, nil
	})

	return err
}

// isParent reports whether a folder lies on the way to that of a target of this run.
func (o *Output) isParent(dir string) bool {
	_, found := o.parents.Load(dir)

	return found
}

// replaceFiles moves a target's files from partial into dir, which exists. The old
// result is removed first and the new one arrives last, so that a result never lies
// beside the files of another run.
func (o *Output) replaceFiles(partial, dir string) error {
	if err := o.removeOldFiles(dir); err != nil {
		return err
	}

	entries, err := fs.ReadDir(o.root.FS(), partial)
	if err != nil {
		return err
	}

	move := func(name string) error {
		return o.root.Rename(path.Join(partial, name), path.Join(dir, name))
	}

	for _, entry := range entries {
		if entry.Name() != artifact.ResultFile {
			err = errors.Join(err, move(entry.Name()))
		}
	}
	if err != nil {
		return err
	}

	moveErr := move(artifact.ResultFile)
	unmarkErr := o.root.Remove(path.Join(dir, replacingMarker))

	return errors.Join(moveErr, unmarkErr)
}

// removeOldFiles removes a target's own files from its folder, and leaves the
// replacingMarker there. It refuses to remove files that no run wrote.
func (o *Output) removeOldFiles(dir string) error {
	old, err := o.ownFiles(dir)
	if err != nil {
		return err
	}
	if len(old) > 0 && !o.isTargetFolder(dir) {
		return fmt.Errorf("%s holds files that scoper did not write; choose another --out", o.absolute(dir))
	}

	markErr := o.root.WriteFile(path.Join(dir, replacingMarker), nil, fileMode)
	removeErr := o.root.RemoveAll(path.Join(dir, artifact.ResultFile))
	if err := errors.Join(markErr, removeErr); err != nil {
		return err
	}

	for _, name := range old {
		if err := o.root.RemoveAll(name); err != nil {
			return err
		}
	}

	return nil
}

// ownFiles returns the paths of the entries of a target's folder, apart from the
// replacingMarker and the folders that are, or lead to, those of nested targets.
func (o *Output) ownFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(o.root.FS(), dir)
	if err != nil {
		return nil, err
	}

	var own []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Name() == replacingMarker || o.isParent(name) || o.isTargetFolder(name) {
			continue
		}

		own = append(own, name)
	}

	return own, nil
}

// isTargetFolder reports whether some run has written a target's files to a folder.
func (o *Output) isTargetFolder(dir string) bool {
	return o.exists(path.Join(dir, artifact.ResultFile)) || o.exists(path.Join(dir, replacingMarker))
}

func (o *Output) exists(name string) bool {
	_, err := o.root.Stat(name)

	return err == nil
}
