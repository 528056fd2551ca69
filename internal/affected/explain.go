package affected

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/snapshot"
)

// reasonsFor explains a target that differs between the revisions.
func (r revisions) reasonsFor(pair graph.Change) []Reason {
	before := sourcesOf(pair.Before)
	after := sourcesOf(pair.After)

	var reasons []Reason

	cameOrWent := pair.Before == nil || pair.After == nil
	if cameOrWent && configChanged(r.changed) {
		reasons = r.explainOneSided(before, after)
	} else {
		reasons = r.explain(before, after)
	}

	if len(reasons) == 0 {
		return r.nearestChanges(cmp.Or(pair.After, pair.Before).Addon)
	}

	return reasons
}

func sourcesOf(t *graph.Target) []graph.Source {
	if t == nil {
		return nil
	}

	return t.Inputs.Sources()
}

// nearestChanges explains what no source does: by the changes in the addon's
// folder, else in the configuration, else among all addons, else anywhere.
func (r revisions) nearestChanges(folder string) []Reason {
	var places []string
	if folder != "" {
		places = append(places, r.head.Addons.Path(folder))
	}
	places = append(places, config.Files()...)
	places = append(places, r.head.Config.AddonsDir, ".")

	for _, place := range places {
		var reasons []Reason
		for _, file := range sortedSet(r.changed.at(place), r.changed.below(place)) {
			reasons = append(reasons, newReason(file))
		}

		if len(reasons) > 0 {
			return reasons
		}
	}

	return nil
}

// sourcePair is one source on both revisions. One side may be nil.
type sourcePair struct {
	before *graph.Source
	after  *graph.Source
}

// latest returns the source on head or, if it is gone, on the base.
func (p sourcePair) latest() *graph.Source { return cmp.Or(p.after, p.before) }

// pairSources pairs the sources of two revisions, in an order that depends on nothing else.
func pairSources(before, after []graph.Source) []sourcePair {
	keyOf := func(s graph.Source) string {
		key := fmt.Sprint(s.Via, s.Role)
		if !s.Moves {
			key += "\x00" + s.Origin.Path
		}

		return key
	}

	byKey := map[string]sourcePair{}
	for i, source := range before {
		byKey[keyOf(source)] = sourcePair{before: &before[i]}
	}
	for i, source := range after {
		key := keyOf(source)
		byKey[key] = sourcePair{before: byKey[key].before, after: &after[i]}
	}

	var pairs []sourcePair
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		pairs = append(pairs, byKey[key])
	}

	return pairs
}

// explain gives a reason for each changed file behind a source that differs.
func (r revisions) explain(before, after []graph.Source) []Reason {
	var all []Reason

	for _, pair := range pairSources(before, after) {
		var reasons []Reason
		if pair.latest().Files != nil {
			reasons = r.explainFiles(pair)
		} else {
			reasons = r.explainValue(pair)
		}

		for _, reason := range reasons {
			reason.Via = append(reason.Via, pair.latest().Via...)
			all = append(all, reason)
		}
	}

	return mergeReasons(all)
}

// explainFiles explains a source whose bytes count, file by file.
func (r revisions) explainFiles(pair sourcePair) []Reason {
	before := filesByPath(pair.before)
	after := filesByPath(pair.after)

	var reasons []Reason
	for _, name := range keysOfEither(before, after) {
		if before[name] != after[name] {
			reasons = append(reasons, r.reasonsAt(name, noteOnly(r.existenceNote(name)))...)
		}
	}

	return reasons
}

func filesByPath(source *graph.Source) map[string]snapshot.File {
	if source == nil {
		return nil
	}

	files := make(map[string]snapshot.File, len(source.Files.Files))
	for _, file := range source.Files.Files {
		files[path.Join(source.Files.Path, file.Name)] = file
	}

	return files
}

// explainValue explains a parsed source by a change to its own file or, if there is
// none, to the other files that it depends on.
func (r revisions) explainValue(pair sourcePair) []Reason {
	reason, differs := describeSources(pair)
	if !differs {
		return nil
	}
	if source := pair.latest(); source.ByPresence && r.existenceNote(source.Origin.Path) == "" {
		return nil
	}

	var otherFiles []string
	for _, source := range []*graph.Source{pair.after, pair.before} {
		if source == nil {
			continue
		}

		reason.Note = cmp.Or(r.existenceNote(source.Origin.Path), reason.Note)
		if reasons := r.reasonsAt(source.Origin.Path, reason); len(reasons) > 0 {
			return append(reasons, r.companionReasons(source)...)
		}

		otherFiles = append(otherFiles, source.Also...)
	}

	verb := "reaches "
	if pair.after != nil && pair.after.Moves {
		verb = "chooses "
	}
	indirect := noteOnly(verb + path.Base(pair.latest().Origin.Path))

	var reasons []Reason
	for _, name := range otherFiles {
		reasons = append(reasons, r.reasonsAt(name, indirect)...)
	}

	return reasons
}

// companionReasons names the files that came or went with a source, such as its includes.
func (r revisions) companionReasons(source *graph.Source) []Reason {
	var reasons []Reason

	for _, name := range source.Also {
		if len(r.changed.at(name)) == 0 {
			continue
		}
		if note := r.existenceNote(name); note != "" {
			reasons = append(reasons, r.reasonsAt(name, noteOnly(note))...)
		}
	}

	return reasons
}

// reasonsAt returns a copy of a reason for each changed file that alters what is read at a path.
func (r revisions) reasonsAt(name string, reason Reason) []Reason {
	var reasons []Reason
	for _, file := range r.changed.at(name) {
		reason.Path = file
		reasons = append(reasons, reason)
	}

	return reasons
}

// existenceNote says whether a file is new or gone. It is "" if neither.
func (r revisions) existenceNote(name string) string {
	onBase := exists(r.base.Files, name)
	onHead := exists(r.head.Files, name)

	switch {
	case onHead && !onBase:
		return noteAdded
	case onBase && !onHead:
		return noteDeleted
	default:
		return ""
	}
}

// exists is also true of a file that cannot be read.
func exists(files *snapshot.Snapshot, name string) bool {
	_, err := files.Stat(name)

	return !errors.Is(err, fs.ErrNotExist)
}
