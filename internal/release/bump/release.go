package bump

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/format/yamledit"
	"scoper/internal/release/worktree"
)

// raiseRelease moves the VERSION file along with the addon's own operator. Where the
// index keeps its version it says so, because an imageset is never overwritten.
func (r Request) raiseRelease(index bundles.Index, drafts []*draft, result *Result) error {
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return !d.isFlat() }) {
		return nil
	}

	name := path.Join(r.Dir, bundles.VersionFile)
	version := drafts[0].version
	bumpsOwn := slices.ContainsFunc(drafts, func(d *draft) bool { return !isDependency(d.operator) && !d.isFlat() })

	switch {
	case index.Release() == "", bumpsOwn && index.Version == "":
		return nil

	case !bumpsOwn || bundles.CompareVersions(version, index.Version) <= 0:
		result.Notes = append(result.Notes, fmt.Sprintf("The index is still released as %s. "+
			"If an imageset has that version already, write a higher one in %s.", index.Release(), name))
		return nil
	}

	before, err := fs.ReadFile(r.Disk, name)
	if err != nil {
		return err
	}

	after := bytes.Replace(before, []byte(index.Version), []byte(version), 1)
	result.Change.Edited = append(result.Change.Edited, worktree.Edit{Path: name, Before: before, After: after})
	return nil
}

// raiseChannels points the channels of the request's environments at a new flat bundle.
func (r Request) raiseChannels(drafts []*draft, result *Result) error {
	flat := slices.IndexFunc(drafts, (*draft).isFlat)
	if flat < 0 && len(r.Environments) > 0 {
		return errors.New("--environment is for flat bundles; any other reaches an environment once its index is published")
	}

	for _, environment := range slices.Compact(slices.Sorted(slices.Values(r.Environments))) {
		i := slices.IndexFunc(r.Addons, func(a *addon.Addon) bool { return a.Environment == environment })
		if i < 0 || !r.Addons[i].HasFlatBundles {
			return fmt.Errorf("%s has no addon.yaml for %q that uses its flat bundles", r.Dir, environment)
		}

		edit, err := r.raiseChannelsOf(r.Addons[i], drafts[flat])
		if err != nil {
			return err
		}
		result.Change.Edited = append(result.Change.Edited, edit)
	}
	return nil
}

// raiseChannelsOf moves the default channel, and any other that has the old bundle.
func (r Request) raiseChannelsOf(a *addon.Addon, d *draft) (worktree.Edit, error) {
	before, err := fs.ReadFile(r.Disk, a.Path)
	if err != nil {
		return worktree.Edit{}, err
	}
	metadata, err := yamledit.Open(a.Path, before)
	if err != nil {
		return worktree.Edit{}, err
	}

	// An alias comes after its anchor, and must be replaced before that is.
	for i, channel := range slices.Backward(a.Metadata.Channels) {
		if channel.Name != a.Metadata.DefaultChannel && channel.CurrentCSV != d.old.Name {
			continue
		}
		if err := metadata.Set(d.name, "channels", strconv.Itoa(i), "currentCSV"); err != nil {
			return worktree.Edit{}, err
		}
	}

	if bytes.Equal(before, metadata.Bytes()) {
		return worktree.Edit{}, fmt.Errorf("%s lists no default channel under channels; add it first", a.Path)
	}
	return worktree.Edit{Path: a.Path, Before: before, After: metadata.Bytes()}, nil
}
