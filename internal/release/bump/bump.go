// Package bump works out an operator's next bundle from its newest.
//
// [Plan] takes a [Request] and returns a [Result], and writes nothing. For each
// operator it drafts a copy of the newest bundle, gives the CSV its new name and its
// place in the upgrade graph, and moves the images, annotations and labels that are
// surely on the old version. What only may be, it leaves and lists as a [Leftover].
package bump

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/release/worktree"
	"scoper/internal/snapshot"
)

// Request says what to bump.
type Request struct {
	// Files lists the working tree. Contents come from Disk, since git may hold other line ends.
	Files *snapshot.Snapshot
	Disk  fs.FS
	// Committed is the commit that is checked out. It is empty if there is none.
	Committed *snapshot.Snapshot

	// Dir is the addon's folder, and Addons holds the addon in each environment.
	Dir    string
	Addons []*addon.Addon
	// SingleBundle is the policy of that name.
	SingleBundle bool

	Version string
	// Operators names folders of Dir, or is AllOperators. Empty means the addon's own.
	Operators []string
	// Upstream, if it is set, has the manifests of the new bundle.
	Upstream *Upstream
	// Environments are those whose channels move to a new flat bundle.
	Environments []string
}

// Result is what a bump would write, and what it would leave.
type Result struct {
	Change  worktree.Change
	Bundles []Bundle
	// Images are those that the new bundles name and the old ones do not, each once.
	Images    []string
	Leftovers []Leftover
	// Notes are sentences on what else the user should know.
	Notes []string
}

// Bundle describes one new bundle.
type Bundle struct {
	Name         string
	PreviousName string
	Flat         bool
}

// Plan returns the bump, or says why there can be none.
func Plan(ctx context.Context, request Request) (*Result, error) {
	version, err := semver.Parse(strings.TrimPrefix(request.Version, "v"))
	if err != nil {
		return nil, fmt.Errorf("%q is not a version; write one such as 1.2.0", request.Version)
	}

	layout := bundles.Discover(request.Files, request.Dir)
	index := bundles.LoadIndex(request.Files, request.Dir, layout, "", "")
	if len(index.Problems) > 0 {
		return nil, fmt.Errorf("%s", index.Problems[0])
	}

	operators, err := request.chooseOperators(layout)
	if err != nil {
		return nil, err
	}

	var drafts []*draft
	for _, operator := range operators {
		draft, err := request.newDraft(ctx, operator, version, index.Graph)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, draft)
	}

	result := &Result{Change: worktree.Change{Folder: request.Dir}}
	for _, draft := range drafts {
		if err := request.finish(draft, drafts, result); err != nil {
			return nil, err
		}
	}
	result.Leftovers = append(result.Leftovers, request.leftoverDependencies(ctx, layout, drafts)...)

	if err := request.raiseRelease(index, drafts, result); err != nil {
		return nil, err
	}
	if err := request.raiseChannels(drafts, result); err != nil {
		return nil, err
	}

	slices.Sort(result.Images)
	result.Images = slices.Compact(result.Images)
	return result, nil
}

// finish edits one of the drafts, and adds it to the result.
func (r Request) finish(d *draft, all []*draft, result *Result) error {
	if err := d.moveValues(); err != nil {
		return err
	}
	if err := d.moveDependencies(all); err != nil {
		return err
	}
	if err := d.placeInGraph(); err != nil {
		return err
	}
	if err := d.placeInCatalogs(); err != nil {
		return err
	}

	for _, file := range d.files {
		result.Change.Created = append(result.Change.Created, file.in(d.folder))
	}
	if d.isSingle {
		removed, err := r.bundlesToRemove(d)
		if err != nil {
			return err
		}
		result.Change.Removed = append(result.Change.Removed, removed...)
	}

	result.Bundles = append(result.Bundles, Bundle{Name: d.name, PreviousName: d.old.Name, Flat: d.isFlat()})
	result.Images = append(result.Images, d.newImages()...)
	result.Leftovers = slices.Concat(result.Leftovers, d.leftovers(), r.leftoversOutside(d))
	result.Notes = append(result.Notes, d.notes...)
	return nil
}

// bundlesToRemove returns the bundles that make way for a single one. It refuses to
// remove another package, or work that neither git nor the new bundle holds.
func (r Request) bundlesToRemove(d *draft) ([]snapshot.Folder, error) {
	var removed []snapshot.Folder
	for _, bundle := range d.history {
		dir := bundle.Folder
		folder := r.Files.Folder(dir, nil)

		if other := packageOf(bundle); other != "" && other != packageOf(d.old) {
			return nil, fmt.Errorf("policy.singleBundle would remove %s, which is of another package, %s; "+
				"give each package a folder of its own first", dir, other)
		}

		isCopied := dir == d.old.Folder && r.Upstream == nil
		isCommitted := slices.Equal(folder.Files, r.Committed.Folder(dir, nil).Files)
		if !isCopied && !isCommitted {
			return nil, fmt.Errorf("policy.singleBundle would remove %s, which is not committed as it is; "+
				"commit or remove it first", dir)
		}
		removed = append(removed, folder)
	}
	return removed, nil
}

// packageOf returns "" if the bundle's annotations cannot be read.
func packageOf(bundle bundles.Facts) string {
	if bundle.Annotations == nil {
		return ""
	}
	return bundle.Annotations.Package
}
