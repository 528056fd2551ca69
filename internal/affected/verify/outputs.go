package verify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// Outputs holds a hash of what each target of a revision gives.
type Outputs map[graph.ID]string

// Perform returns the outputs of a revision, each in the way that its kind declares.
// The work is done offline, in a temporary folder.
func Perform(ctx context.Context, tree *load.Tree, only affected.Narrowing) (Outputs, error) {
	outputs := Outputs{}
	var work []graph.Target

	targets := slices.DeleteFunc(tree.AllTargets(), func(t graph.Target) bool { return !only.Keeps(t) })
	for _, t := range targets {
		if t.Kind.Verify == graph.ByInputs {
			outputs[t.ID] = t.Digest()

			continue
		}

		// Each is performed whatever becomes of the others, as when a job names it.
		t.Needs = nil
		t.Follows = nil
		work = append(work, t)
	}

	dir, err := os.MkdirTemp("", "scoper-verify-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	results, err := performOffline(ctx, tree, work, dir)
	if err != nil {
		return nil, err
	}

	for _, result := range results {
		files := os.DirFS(filepath.Join(dir, string(result.ID)))

		outputs[result.ID], err = hashOutput(result, files)
		if err != nil {
			return nil, err
		}
	}

	// What is given the affected addons has to run when the output of any addon differs.
	ofAddons := hashOfAddons(targets, outputs)
	for _, t := range targets {
		if t.ReadsAffected {
			outputs[t.ID] += ofAddons
		}
	}

	return outputs, nil
}

// hashOfAddons hashes the outputs of those targets that are about an addon.
func hashOfAddons(targets []graph.Target, outputs Outputs) string {
	hash := sha256.New()
	for _, t := range targets {
		if t.Addon != "" {
			fmt.Fprintf(hash, "%q %q\n", t.ID, outputs[t.ID])
		}
	}

	return string(hash.Sum(nil))
}

// performOffline runs targets into dir, with no network and no environment variables.
func performOffline(ctx context.Context, tree *load.Tree, targets []graph.Target, dir string) ([]run.Result, error) {
	output, err := run.OpenOutput(dir)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	options := graph.Options{
		Offline: true,
		Getenv:  func(string) string { return "" },
	}
	runner := run.Runner{
		Run:     &graph.Run{Options: options},
		Output:  output,
		ReadErr: tree.Files.Err,
	}

	return runner.Perform(ctx, targets)
}

// hashOutput hashes a result and its files. The lines of findings are left out,
// since a comment moves them.
func hashOutput(result run.Result, files fs.FS) (string, error) {
	findings := slices.Clone(result.Findings)
	for i := range findings {
		findings[i].Line = 0
	}
	result.Findings = findings.Sorted()

	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(result); err != nil {
		return "", err
	}
	if err := listFiles(hash, files); err != nil {
		return "", err
	}

	return string(hash.Sum(nil)), nil
}

// listFiles writes the name and hash of each file in a target's folder, apart from
// its result and the folders of other targets.
func listFiles(out io.Writer, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == "." || name == artifact.ResultFile {
			return nil
		}

		if entry.IsDir() {
			if _, err := fs.Stat(files, path.Join(name, artifact.ResultFile)); err == nil {
				return fs.SkipDir
			}

			return nil
		}

		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "%q %x\n", name, sha256.Sum256(data))

		return err
	})
}
