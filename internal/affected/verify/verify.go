// Package verify shows that skipping was safe. It does all the work on two
// revisions, with none of the planner's shortcuts, and holds the plan to what
// really differs.
package verify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/run"
	"scoper/internal/snapshot"
	"scoper/internal/target"
)

// performed are the kinds whose work needs nothing but the repository. For the
// others, the inputs from the whole repository stand in for the output.
var performed = []string{target.Check, target.Unique, target.Render, target.Bundle, target.Index}

// Outputs identifies what each target of a revision gives.
type Outputs map[target.ID][sha256.Size]byte

// Perform does all the offline work of a revision, in a temporary folder.
func Perform(ctx context.Context, files *snapshot.Snapshot, addonsDir string, only affected.Narrowing) (Outputs, error) {
	c, err := target.LoadConfig(files, addonsDir)
	if err != nil {
		return nil, err
	}
	tree, outputs := target.NewTree(files, c), Outputs{}
	var work []target.Target
	for _, t := range tree.Targets(tree.Folders(), target.Kinds()...) {
		if !only.Keeps(t) {
			continue
		}
		if slices.Contains(performed, t.ID.Kind()) {
			t.Needs = nil // each is judged by itself, as when a job names it
			work = append(work, t)
		} else {
			outputs[t.ID] = sha256.Sum256([]byte(t.Digest()))
		}
	}
	dir, err := os.MkdirTemp("", "scoper-verify-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	output, err := run.OpenOutput(dir)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	runner := run.Runner{Run: &target.Run{Offline: true, Getenv: func(string) string { return "" }}, Output: output, ReadErr: files.Err}
	results, err := runner.Perform(ctx, work)
	for i := 0; i < len(results) && err == nil; i++ {
		outputs[results[i].ID], err = identify(results[i], os.DirFS(filepath.Join(dir, string(results[i].ID))))
	}
	return outputs, err
}

// identify hashes a result and its files. Lines are left out: a comment moves them.
func identify(result run.Result, files fs.FS) ([sha256.Size]byte, error) {
	result.Findings = slices.Clone(result.Findings)
	for i := range result.Findings {
		result.Findings[i].Line = 0
	}
	result.Findings = result.Findings.Sorted()
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(result); err != nil {
		return [sha256.Size]byte{}, err
	}
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." || name == run.ResultFile {
			return err
		}
		if d.IsDir() {
			if _, err := fs.Stat(files, name+"/"+run.ResultFile); err == nil {
				return fs.SkipDir // another target's
			}
			return nil
		}
		data, err := fs.ReadFile(files, name)
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(data))
		return err
	})
	return [sha256.Size]byte(h.Sum(nil)), err
}

// Verdict is how a plan stands against the outputs of its two revisions.
type Verdict struct {
	Base string `json:"base"`
	// Head is "" for the working tree.
	Head string `json:"head"`
	// Missed were skipped, and their output differs. Any is a fault in scoper.
	Missed []target.ID `json:"missed"`
	// Needless were selected, and their output is the same, as when a check passes twice.
	Needless []target.ID `json:"needless"`
	Selected int         `json:"selected"`
	Skipped  int         `json:"skipped"`
	// NotVerified says why the two could not be compared.
	NotVerified string `json:"notVerified,omitempty"`
}

// Compare holds a plan to the outputs of its base and head.
func Compare(plan *affected.Plan, before, after Outputs) Verdict {
	v := Verdict{Base: plan.Base, Head: plan.Head, Missed: []target.ID{}, Needless: []target.ID{}}
	if plan.Uncommitted {
		v.Head = ""
	}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		_, onHead := after[id]
		if plan.Find(id) != nil {
			v.Selected++
		}
		switch selected, differs := plan.Find(id) != nil, before[id] != after[id]; {
		case selected && !differs:
			v.Needless = append(v.Needless, id)
		case !selected && differs && (onHead || plan.Fallback == "" && !obstructed(plan, id)):
			v.Missed = append(v.Missed, id)
		case !selected && onHead:
			v.Skipped++
		}
	}
	return v
}

// obstructed reports whether a target is gone because its folder cannot be read.
// The plan then fails the folder's check, and does not call the target removed.
func obstructed(plan *affected.Plan, id target.ID) bool {
	return slices.ContainsFunc(strings.Split(string(id), "/"), func(folder string) bool { return plan.Find(target.NewID(target.Check, folder)) != nil })
}
