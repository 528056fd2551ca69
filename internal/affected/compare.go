package affected

import (
	"errors"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"scoper/internal/config"
	"scoper/internal/snapshot"
	"scoper/internal/target"
)

// difference is what separates head from one base.
type difference struct {
	base, head *snapshot.Snapshot
	// changed maps each path under which a change can be read to the changed files.
	changed map[string][]string
	// paths are the changed files that may turn out to affect nothing.
	paths    []string
	selected []Selected
	// unsure says why the selection cannot be relied on.
	unsure string
}

func compare(baseFiles *snapshot.Snapshot, head *target.Tree, addonsDir string) *difference {
	d := &difference{base: baseFiles, head: head.Files, paths: snapshot.Changed(baseFiles, head.Files)}
	if len(d.paths) == 0 {
		return d
	}
	var traced bool
	if d.changed, traced = head.Files.Aliases(d.paths); !traced {
		d.unsure = "symbolic links lead to the changed files in too many ways to follow"
		return d
	}
	baseConfig := head.Config
	reconfigured := slices.ContainsFunc(config.Files(), func(name string) bool { return len(d.behind(name)) > 0 })
	if reconfigured {
		if loaded, err := target.LoadConfig(baseFiles, addonsDir); err == nil {
			baseConfig = loaded
		} else if _, invalid := errors.AsType[*config.Error](err); invalid {
			d.unsure = "the configuration of the base is not valid"
		}
	}
	base := target.NewTree(baseFiles, baseConfig)
	everyFolder := func() []string { return sorted(slices.Concat(base.Folders(), head.Folders())) }
	touched, moved := d.touched(head)
	if baseConfig.AddonsDir != head.Config.AddonsDir {
		moved, d.paths = true, slices.DeleteFunc(d.paths, func(path string) bool { return path == config.FileName })
	}
	if moved {
		touched = everyFolder()
	}
	base.Addons.Borrow(head.Addons, func(folder string) bool { _, found := slices.BinarySearch(touched, folder); return !found })

	global := d.globalReasons(base.Global(), head.Global())
	for _, kind := range target.Kinds() {
		candidates, forced := touched, global
		if kind.IgnoresGlobal {
			forced = nil
		}
		if reconfigured || forced != nil {
			candidates = everyFolder()
		} else if kind.Readers != nil {
			candidates = sorted(slices.Concat(touched, kind.Readers(base, head, touched)))
		}
		d.selectFrom(base.Narrow(candidates).Targets(candidates, kind), head.Narrow(candidates).Targets(candidates, kind), forced, head)
	}
	// What a broken link hides is not known to be gone. Its folder's check fails instead.
	d.selected = slices.DeleteFunc(d.selected, func(s Selected) bool {
		return s.Change == Removed && s.Addon != "" && head.Addons.Obstacle(s.Addon) != nil && base.Addons.Obstacle(s.Addon) == nil
	})
	shareFields(d.selected)
	if err := baseFiles.Err(); err != nil {
		d.selected, d.unsure = nil, "the base cannot be read: "+err.Error()
	}
	return d
}

// touched returns the addon folders in which something changed, and whether the
// addons directory itself did, as when it is a link.
func (d *difference) touched(head *target.Tree) (folders []string, moved bool) {
	for alias := range d.changed {
		if folder := head.Addons.FolderOf(alias); folder != "" {
			folders = append(folders, folder)
		}
		moved = moved || snapshot.Within(head.Config.AddonsDir, alias)
	}
	return sorted(folders), moved
}

func (d *difference) globalReasons(before, after snapshot.Folder) []Reason {
	if slices.Equal(before.Files, after.Files) {
		return nil
	}
	reasons := d.explain([]target.Source{target.FromFolder(before)}, []target.Source{target.FromFolder(after)})
	if len(reasons) == 0 {
		reasons = []Reason{newReason(config.FileName)}
		reasons[0].Fields = []string{"global"}
	}
	for i := range reasons {
		reasons[i].Global = true
	}
	return reasons
}

// selectFrom adds the targets whose inputs differ or, with forced reasons, all.
func (d *difference) selectFrom(before, after []target.Target, forced []Reason, head *target.Tree) {
	pairs := map[target.ID]*target.Change{}
	for i, t := range before {
		pairs[t.ID] = &target.Change{Before: &before[i]}
	}
	for i, t := range after {
		if pairs[t.ID] == nil {
			pairs[t.ID] = new(target.Change)
		}
		pairs[t.ID].After = &after[i]
	}
	results := make([]Selected, len(pairs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pair := range slices.Collect(maps.Values(pairs)) {
		group.Go(func() error { results[i] = d.judge(*pair, forced, head); return nil })
	}
	_ = group.Wait() // judging cannot fail
	d.selected = append(d.selected, slices.DeleteFunc(results, func(s Selected) bool { return s.ID == "" })...)
}

// judge returns the zero value for a target that is not affected.
func (d *difference) judge(pair target.Change, forced []Reason, head *target.Tree) Selected {
	change := Modified
	switch {
	case pair.Before == nil:
		change = Added
	case pair.After == nil:
		change = Removed
	case pair.Before.Digest() != pair.After.Digest():
	case forced != nil:
		return selected(Modified, pair.Before, pair.After, slices.Clone(forced))
	default:
		return Selected{}
	}
	s := selected(change, pair.Before, pair.After, d.explain(sourcesOf(pair.Before), sourcesOf(pair.After)))
	if change != Modified && slices.ContainsFunc(s.Reasons, func(r Reason) bool { return r.cameOrWent() && !r.isConfig() }) {
		// It came or went with its files, whatever else the configuration has seen.
		s.Reasons = slices.DeleteFunc(s.Reasons, Reason.isConfig)
	}
	if len(s.Reasons) == 0 {
		s.Reasons = d.nearestChanges(s.Addon, head)
	}
	if change == Modified {
		s.Reasons = append(s.Reasons, forced...)
	}
	return s
}

func sourcesOf(t *target.Target) []target.Source {
	if t == nil {
		return nil
	}
	return t.Inputs.Sources()
}

// nearestChanges explains what no source does: by the changes in the addon's
// folder, else in the configuration, else among all addons.
func (d *difference) nearestChanges(folder string, head *target.Tree) []Reason {
	places := append(config.Files(), head.Config.AddonsDir, ".")
	if folder != "" {
		places = slices.Insert(places, 0, head.Addons.Path(folder))
	}
	for _, place := range places {
		files := slices.Clone(d.behind(place))
		for alias, behind := range d.changed {
			if snapshot.Within(alias, place) {
				files = append(files, behind...)
			}
		}
		var reasons []Reason
		for _, file := range sorted(files) {
			reasons = append(reasons, newReason(file))
		}
		if reasons != nil {
			return reasons
		}
	}
	return nil
}
