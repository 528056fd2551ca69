package affected

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
	"scoper/internal/target"
)

// explain pairs the sources of two revisions, and gives a reason for each
// changed file behind a pair that differs.
func (d *difference) explain(before, after []target.Source) []Reason {
	pairs := map[string]*[2]*target.Source{}
	for side, sources := range [][]target.Source{before, after} {
		for i, s := range sources {
			key := fmt.Sprint(s.Via, s.Role)
			if !s.Moves {
				key += "\x00" + s.Origin.Path
			}
			if pairs[key] == nil {
				pairs[key] = new([2]*target.Source)
			}
			pairs[key][side] = &sources[i]
		}
	}
	var reasons []Reason
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		old, now := pairs[key][0], pairs[key][1]
		either := cmp.Or(now, old)
		found := d.explainValue
		if either.Files != nil {
			found = d.explainFiles
		}
		for _, reason := range found(old, now) {
			reason.Via = append(reason.Via, either.Via...)
			reasons = append(reasons, reason)
		}
	}
	return merge(reasons)
}

// behind returns the changed files that alter what is read at a path: the file
// itself, or a link on the way to it.
func (d *difference) behind(name string) []string {
	for ; name != "." && name != "/" && name != ""; name = path.Dir(name) {
		if files := d.changed[name]; files != nil {
			return files
		}
	}
	return nil
}

func (d *difference) reasonsAt(name string, like Reason) []Reason {
	var reasons []Reason
	for _, file := range d.behind(name) {
		like.Path = file
		reasons = append(reasons, like)
	}
	return reasons
}

func (d *difference) explainFiles(old, now *target.Source) []Reason {
	sides := map[string]*[2]snapshot.File{}
	for side, source := range []*target.Source{old, now} {
		for i := 0; source != nil && i < len(source.Files.Files); i++ {
			file := source.Files.Files[i]
			name := path.Join(source.Files.Path, file.Name)
			if sides[name] == nil {
				sides[name] = new([2]snapshot.File)
			}
			sides[name][side] = file
		}
	}
	var reasons []Reason
	for name, files := range sides {
		if files[0] != files[1] {
			reason := newReason("")
			reason.Note = d.existence(name)
			reasons = append(reasons, d.reasonsAt(name, reason)...)
		}
	}
	return reasons
}

// existence says whether a file is new or gone.
func (d *difference) existence(name string) string {
	_, before := d.base.Stat(name)
	_, after := d.head.Stat(name)
	switch missing := func(err error) bool { return errors.Is(err, fs.ErrNotExist) }; {
	case missing(before) && !missing(after):
		return noteAdded
	case missing(after) && !missing(before):
		return noteDeleted
	}
	return ""
}

func (d *difference) explainValue(old, now *target.Source) []Reason {
	reason, differs := describe(cmp.Or(old, new(target.Source)), cmp.Or(now, new(target.Source)))
	if !differs {
		return nil
	}
	var also []string
	for _, source := range []*target.Source{now, old} {
		if source == nil {
			continue
		}
		also = append(also, source.Also...)
		if note := d.existence(source.Origin.Path); note != "" {
			reason.Note = note
		}
		if reasons := d.reasonsAt(source.Origin.Path, reason); reasons != nil {
			return append(reasons, d.companions(source)...)
		}
	}
	var reasons []Reason
	for _, name := range also {
		indirect := newReason("")
		indirect.Note = "reaches " + path.Base(cmp.Or(now, old).Origin.Path)
		if now != nil && now.Moves {
			indirect.Note = "chooses " + path.Base(now.Origin.Path)
		}
		reasons = append(reasons, d.reasonsAt(name, indirect)...)
	}
	return reasons
}

// companions returns the files that came or went with a source, such as its includes.
func (d *difference) companions(source *target.Source) []Reason {
	var reasons []Reason
	for _, name := range source.Also {
		if reason := newReason(""); len(d.behind(name)) > 0 {
			if reason.Note = d.existence(name); reason.Note != "" {
				reasons = append(reasons, d.reasonsAt(name, reason)...)
			}
		}
	}
	return reasons
}

func describe(old, now *target.Source) (Reason, bool) {
	reason := newReason("")
	before, after := generic(old.Value), generic(now.Value)
	if !now.Opaque && before != nil && after != nil {
		reason.Edits = edits(now.Origin, now.Field, before, after)
	}
	// A part that only one revision has, such as a new shard, is named as a whole.
	if whole := cmp.Or(now.Field, old.Field); whole != "" && (before == nil) != (after == nil) {
		reason.Edits = []Edit{{Field: whole, Line: now.Origin.Line(whole)}}
	}
	for _, edit := range reason.Edits {
		reason.Fields = append(reason.Fields, edit.Field)
	}
	problems := !reflect.DeepEqual(generic(yamlfile.Problems(old.Problems)), generic(yamlfile.Problems(now.Problems)))
	switch {
	case now.Unparsed != "":
		reason.Note = "does not parse"
	case old.Unparsed != "":
		reason.Note = "did not parse before"
	case problems && reason.Edits == nil:
		reason.Note = "has other faults than before"
		if len(now.Problems) == 0 {
			reason.Note = "no longer has a fault"
		} else if len(old.Problems) == 0 {
			reason.Note = "has a fault"
		}
		for _, f := range slices.Concat(now.Problems.Where(notIn(old.Problems)), old.Problems.Where(notIn(now.Problems))) {
			if f.Field != "" && !slices.Contains(reason.Fields, f.Field) {
				reason.Fields = append(reason.Fields, f.Field)
			}
		}
	}
	values := !reflect.DeepEqual(before, after) && (before != nil && after != nil || !isEmpty(before) || !isEmpty(after))
	return reason, values || problems || old.Unparsed != now.Unparsed
}

func notIn(others finding.List) func(finding.Finding) bool {
	return func(f finding.Finding) bool {
		return !slices.ContainsFunc(others, func(other finding.Finding) bool { return other.Message == f.Message })
	}
}
