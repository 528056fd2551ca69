package affected

import (
	"path"
	"slices"
	"strings"

	"scoper/internal/graph"
	"scoper/internal/snapshot"
)

// The notes that only people get.
const (
	noteRenamed = "renamed"
	noteEdited  = "edited"
)

// ForPeople returns the plan as its text and the comment tell it. A target whose folder
// is renamed is one target, and not a removed and an added one. Reasons leave out the
// files that have only moved, unchanged settings, and the digests that change with a release.
//
// Its Work is the plan's own. It is not for JSON, whose meaning is fixed.
func (p *Plan) ForPeople() *Plan {
	isRetold := func(s Selected) bool { return s.ReleaseChange() != "" || s.hasUnchangedSettings() }
	if len(p.renames) == 0 && !slices.ContainsFunc(p.Targets, isRetold) {
		return p
	}

	targets := withoutDigestsOfReleases(p.joinRenamed())
	for i, s := range targets {
		targets[i].Reasons = s.Causes()
	}

	told := *p
	told.Targets = targets
	told.byID = indexByID(targets)

	return &told
}

// joinRenamed returns a copy of the targets, with the renames in their ids and reasons.
func (p *Plan) joinRenamed() []Selected {
	if len(p.renames) == 0 {
		return slices.Clone(p.Targets)
	}

	// Narrowing may have left one of the two out of the plan.
	differing := indexByID(p.differing)
	oldByNewID := map[graph.ID]Selected{}
	newIDByOld := map[graph.ID]graph.ID{}

	for _, s := range p.differing {
		if s.Change != Removed {
			continue
		}

		twin := differing[p.movedID(*s.Before)]
		if twin != nil && twin.Change == Added {
			oldByNewID[twin.ID] = s
			newIDByOld[s.ID] = twin.ID
		}
	}

	targets := filter(p.Targets, func(s Selected) bool { return p.Find(newIDByOld[s.ID]) == nil })
	for i := range targets {
		s := &targets[i]
		s.RenamedTo = newIDByOld[s.ID]

		if old, isRenamed := oldByNewID[s.ID]; isRenamed {
			s.Change = Renamed
			s.Before = old.Before
			s.Reasons = slices.Concat(s.Reasons, old.Reasons)
		}

		// To a target that is really new or gone, so are its files.
		if s.Change == Renamed || s.Change == Modified || s.RenamedTo != "" {
			s.Reasons = p.renames.retell(s.Reasons)
		}

		hasEditedFile := slices.ContainsFunc(s.Reasons, func(reason Reason) bool { return reason.Note == noteEdited })
		if hasEditedFile {
			s.Reasons = p.renames.withFields(*s)
		}
	}

	return targets
}

// movedID returns the id that a target has after the renames. From its addon on, an id
// reads like a path in the addons directory.
func (p *Plan) movedID(t graph.Target) graph.ID {
	if t.Addon == "" {
		return t.ID
	}

	parts := strings.Split(string(t.ID), "/")
	start := path.Join(parts[:t.Kind.AddonIndex()]...)
	rest := path.Join(parts[t.Kind.AddonIndex():]...)

	dir := p.Tree.Config.AddonsDir
	moved := p.renames.moved(path.Join(dir, rest))

	return graph.NewID(start, strings.TrimPrefix(moved, dir+"/"))
}

// retell puts a reason for each renamed folder in the place of the files that came and
// went with it. Those that have changed too are still named, if the target reads them itself.
func (all renames) retell(reasons []Reason) []Reason {
	var folders, others []Reason

	for _, reason := range reasons {
		r, isMoved := all.behind(reason)
		if !isMoved {
			others = append(others, reason)

			continue
		}

		folder := newReason(r.to.Path)
		folder.OldPath = r.from.Path
		folder.Note = noteRenamed
		folders = append(folders, folder)

		reason.Note = r.noteOn(reason)
		if reason.Note != "" && len(reason.Via) == 0 {
			others = append(others, reason)
		}
	}

	return slices.Concat(mergeReasons(folders), mergeReasons(others))
}

// withFields says of each parsed file that has moved and changed what differs for the
// target. It leaves out one whose changes the target does not read.
func (all renames) withFields(s Selected) []Reason {
	before := slices.Clone(sourcesOf(s.Before))
	for i := range before {
		before[i].Origin.Path = all.moved(before[i].Origin.Path)
	}

	byPath := map[string][]Reason{}
	for _, pair := range pairSources(before, sourcesOf(s.After)) {
		if pair.before == nil || pair.after == nil || pair.after.Files != nil {
			continue
		}

		name := pair.after.Origin.Path
		described := byPath[name]

		if reason, differs := describeSources(pair); differs {
			reason.Path = name
			described = append(described, reason)
		}
		byPath[name] = described
	}

	var reasons []Reason
	for _, reason := range s.Reasons {
		described, isParsed := byPath[reason.Path]
		if isParsed && reason.Note == noteEdited {
			reasons = append(reasons, mergeReasons(described)...)
		} else {
			reasons = append(reasons, reason)
		}
	}

	return reasons
}

// behind returns the rename with which the file of a reason came or went.
func (all renames) behind(reason Reason) (rename, bool) {
	for _, r := range all {
		came := reason.Note == noteAdded && snapshot.Within(reason.Path, r.to.Path)
		went := reason.Note == noteDeleted && snapshot.Within(reason.Path, r.from.Path)

		if came || went {
			return r, true
		}
	}

	return rename{}, false
}

// noteOn says what has become of a file beside moving, or returns "". An edit is told
// under the new name only.
func (r rename) noteOn(reason Reason) string {
	for _, old := range r.from.Files {
		file, isKept := r.successorOf(old)

		switch {
		case !isKept:
			continue
		case reason.Path == path.Join(r.from.Path, old.Name):
			return ""
		case reason.Path != path.Join(r.to.Path, file.Name):
			continue
		case old.ID == file.ID:
			return ""
		default:
			return noteEdited
		}
	}

	return reason.Note
}

// withoutDigestsOfReleases changes the targets in place. Where an addon gets another release,
// new digests go without saying. Where it does not, they are what a reviewer has to see.
func withoutDigestsOfReleases(targets []Selected) []Selected {
	type place struct{ addon, environment string }

	hasNewRelease := map[place]bool{}
	for _, s := range targets {
		if s.ReleaseChange() != "" {
			hasNewRelease[place{addon: s.Addon, environment: s.Environment}] = true
		}
	}

	for i, s := range targets {
		if !hasNewRelease[place{addon: s.Addon, environment: s.Environment}] {
			continue
		}

		reasons := slices.Clone(s.Reasons)
		for j, reason := range reasons {
			reasons[j] = reason.without(func(edit Edit) bool { return edit.onlyDigests })
		}
		targets[i].Reasons = reasons
	}

	return targets
}

// Causes returns the reasons without the settings that are the same on both revisions.
func (s Selected) Causes() []Reason {
	if !s.hasUnchangedSettings() {
		return s.Reasons
	}

	var causes []Reason
	for _, reason := range s.Reasons {
		cause := reason.without(isUnchanged)
		if len(cause.Fields) > 0 || len(reason.Fields) == 0 {
			causes = append(causes, cause)
		}
	}

	// The target came or went with a setting that it does not read itself.
	if len(causes) == 0 {
		return []Reason{newReason(s.Reasons[0].Path)}
	}

	return causes
}

func (s Selected) hasUnchangedSettings() bool {
	return slices.ContainsFunc(s.Reasons, func(r Reason) bool { return slices.ContainsFunc(r.Edits, isUnchanged) })
}

func isUnchanged(edit Edit) bool { return edit.isUnchanged }

// without returns the reason without some edits, and without their fields.
func (r Reason) without(isLeftOut func(Edit) bool) Reason {
	leftOut := map[string]bool{}
	for _, edit := range r.Edits {
		leftOut[edit.Field] = isLeftOut(edit)
	}

	r.Fields = filter(r.Fields, func(field string) bool { return !leftOut[field] })
	r.Edits = filter(r.Edits, func(edit Edit) bool { return !isLeftOut(edit) })

	return r
}
