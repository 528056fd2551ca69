// Package worktree writes what the commands new, bump and promote have worked out.
// They return a [Change], which is made in full or not at all.
package worktree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"scoper/internal/snapshot"
)

// Change is a set of edits within one addon's folder. Paths are from the repository's root.
type Change struct {
	// Folder is the addon's. No file is written through a symbolic link below it,
	// since what a link shares is not one environment's or one addon's to change.
	Folder string
	// Created are files that must not exist yet.
	Created []File
	Edited  []Edit
	// Removed are folders with the files that git sees in them. Any others stay.
	Removed []snapshot.Folder
}

// File is a new file.
type File struct {
	Path       string
	Content    []byte
	Executable bool
}

// Edit is new content for a file, which must still hold what it was made from.
type Edit struct {
	Path   string
	Before []byte
	After  []byte
}

// IsEmpty reports whether there is nothing to write.
func (c Change) IsEmpty() bool {
	return len(c.Created)+len(c.Edited)+len(c.Removed) == 0
}

// Apply makes the change below root. If a step fails, it undoes the ones before.
func (c Change) Apply(root *os.Root) error {
	w := &writer{root: root, folder: c.Folder}

	err := w.write(c)
	if err == nil {
		return nil
	}

	var undoErrors []error
	for _, undo := range slices.Backward(w.undo) {
		undoErrors = append(undoErrors, undo())
	}
	if undoErr := errors.Join(undoErrors...); undoErr != nil {
		return fmt.Errorf("%w; undoing the rest failed too, so see `git status`: %w", err, undoErr)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

// writer changes files, and remembers how to undo each step.
type writer struct {
	root   *os.Root
	folder string
	undo   []func() error
}

func (w *writer) write(change Change) error {
	for _, file := range change.Created {
		if err := w.create(file); err != nil {
			return err
		}
	}
	for _, edit := range change.Edited {
		if err := w.edit(edit); err != nil {
			return err
		}
	}
	for _, folder := range change.Removed {
		if err := w.remove(folder.Path, folder); err != nil {
			return err
		}
	}
	return nil
}

// refuseLinks fails if a path, or a folder between it and the addon's, is a symbolic link.
func (w *writer) refuseLinks(name string) error {
	for ; strings.HasPrefix(name, w.folder+"/"); name = path.Dir(name) {
		info, err := w.root.Lstat(name)
		if err == nil && info.Mode().Type() == fs.ModeSymlink {
			return fmt.Errorf("%s is a symbolic link, and others may share what it leads to; replace it with a copy", name)
		}
	}
	return nil
}

func (w *writer) create(file File) error {
	if err := w.refuseLinks(file.Path); err != nil {
		return err
	}
	if err := w.makeFolder(path.Dir(file.Path)); err != nil {
		return err
	}

	mode := fs.FileMode(0o666)
	if file.Executable {
		mode = 0o777
	}
	return w.writeNew(file.Path, file.Content, mode)
}

// writeNew writes a file that does not exist.
func (w *writer) writeNew(name string, content []byte, mode fs.FileMode) error {
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten", name)
	}
	if err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { return w.root.RemoveAll(name) })

	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (w *writer) makeFolder(name string) error {
	if _, err := w.root.Stat(name); err == nil {
		return nil
	}
	if err := w.makeFolder(path.Dir(name)); err != nil {
		return err
	}

	if err := w.root.Mkdir(name, 0o777); err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { return w.root.Remove(name) })
	return nil
}

// edit writes beside the file and renames, so that a full disk does not truncate it.
func (w *writer) edit(edit Edit) error {
	if err := w.refuseLinks(edit.Path); err != nil {
		return err
	}

	current, mode, err := w.read(edit.Path)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, edit.Before) {
		return fmt.Errorf("%s has changed since it was read", edit.Path)
	}

	temporary := path.Join(path.Dir(edit.Path), "."+path.Base(edit.Path)+".scoper")
	if err := w.writeNew(temporary, edit.After, mode); err != nil {
		return err
	}
	if err := w.root.Chmod(temporary, mode); err != nil {
		return err
	}
	if err := w.root.Rename(temporary, edit.Path); err != nil {
		return err
	}

	w.undo = append(w.undo, func() error { return w.root.WriteFile(edit.Path, current, mode) })
	return nil
}

func (w *writer) read(name string) ([]byte, fs.FileMode, error) {
	info, err := w.root.Stat(name)
	if err != nil {
		return nil, 0, err
	}

	content, err := w.root.ReadFile(name)
	return content, info.Mode().Perm(), err
}

// remove takes away name, which is the folder or lies in it. Of a symbolic link it
// removes the link, and never what that leads to.
func (w *writer) remove(name string, folder snapshot.Folder) error {
	info, err := w.root.Lstat(name)
	if err != nil {
		return err
	}

	var restore func() error
	switch {
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := w.root.Readlink(name)
		if err != nil {
			return err
		}
		restore = func() error { return w.root.Symlink(target, name) }

	case info.IsDir():
		isEmpty, err := w.removeEntries(name, folder)
		if err != nil || !isEmpty {
			return err
		}
		restore = func() error { return w.root.Mkdir(name, info.Mode().Perm()) }

	default:
		if _, err := folder.Stat(strings.TrimPrefix(name, folder.Path+"/")); errors.Is(err, fs.ErrNotExist) {
			return nil // git ignores the file, so it has no copy
		}
		content, mode, err := w.read(name)
		if err != nil {
			return err
		}
		restore = func() error { return w.root.WriteFile(name, content, mode) }
	}

	if err := w.root.Remove(name); err != nil {
		return err
	}
	w.undo = append(w.undo, restore)
	return nil
}

// removeEntries removes what is in dir, and reports whether that has left it empty.
func (w *writer) removeEntries(dir string, folder snapshot.Folder) (bool, error) {
	entries, err := fs.ReadDir(w.root.FS(), dir)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		if err := w.remove(path.Join(dir, entry.Name()), folder); err != nil {
			return false, err
		}
	}

	left, err := fs.ReadDir(w.root.FS(), dir)
	return len(left) == 0, err
}
