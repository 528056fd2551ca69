package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/client/oci"
	"scoper/internal/format/words"
	"scoper/internal/graph/load"
	"scoper/internal/release/bump"
	"scoper/internal/snapshot"
)

type bumpOptions struct {
	from         string
	operators    []string
	environments []string
}

func (a *app) bumpCommand() *cobra.Command {
	var o bumpOptions

	cmd := &cobra.Command{
		Use:   "bump ADDON VERSION",
		Short: "Write the bundle for an addon's next version",
		Long: `Write a bundle for a new version of the addon's operator. VERSION is the new
version, such as 1.2.0, and must be higher than the newest.

The bundle is a copy of the newest one, with the new version in the CSV's name,
version, image tags and annotations, and with replaces or olm.skipRange moved on.
What may still belong to the old version, such as an image digest, is listed for
you to update. With policy.singleBundle, the older bundles are removed.

Push the new images first: if one is missing, nothing is written. With --offline,
they are not looked up.`,
		Example: `  scoper bump cedar 1.2.0
  scoper bump cedar 1.2.0 --from ../cedar-operator/bundle
  scoper bump cedar 0.4.0 --operator helper`,
		Args: exactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("from") && o.from == "" {
				return errors.New("--from is empty; give it the folder of an upstream bundle")
			}

			return a.bump(cmd.Context(), o, args[0], args[1])
		},
	}

	flags := cmd.Flags()
	flags.StringVar(&o.from, "from", "", "take the manifests from the upstream bundle in `DIR`")
	flags.Var((*nameList)(&o.operators), "operator",
		"bump the operator in the folder `NAME`, such as a dependency; may be repeated, and * means all (default: the addon's own)")
	flags.Var((*nameList)(&o.environments), "environment",
		"for flat bundles, also set currentCSV in the environment `NAME`; may be repeated")

	return cmd
}

func (a *app) bump(ctx context.Context, o bumpOptions, name, version string) error {
	tree, err := a.loadHead(ctx, "")
	if err != nil {
		return err
	}

	folder, err := addonFolder(tree, name)
	if err != nil {
		return err
	}

	root, err := os.OpenRoot(a.repository.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	request, err := a.bumpRequest(ctx, o, tree, folder)
	if err != nil {
		return err
	}
	request.Disk = root.FS()
	request.Version = version

	result, err := bump.Plan(ctx, request)
	if err := errors.Join(tree.Err(), err); err != nil {
		return err
	}

	if err := a.requireImages(ctx, result.Images); err != nil {
		return err
	}

	var upgrades []string
	for _, bundle := range result.Bundles {
		upgrades = append(upgrades, bundle.PreviousName+" → "+bundle.Name)
	}
	if err := a.applyChange(root, result.Change, "Bumped "+strings.Join(upgrades, ", ")+"."); err != nil {
		return err
	}

	a.printBumpDetails(result)

	return a.printNext(a.stepsAfterBump(o, result)...)
}

// bumpRequest returns the request, but for its Disk and Version.
func (a *app) bumpRequest(ctx context.Context, o bumpOptions, tree *load.Tree, folder string) (bump.Request, error) {
	request := bump.Request{
		Files:        tree.Files,
		Committed:    snapshot.Empty(),
		Dir:          tree.Addons.Path(folder),
		Addons:       tree.AddonsOf(folder),
		SingleBundle: tree.Config.Policy.SingleBundle,
		Operators:    o.operators,
		Environments: o.environments,
	}

	if o.from != "" {
		dir := o.from
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(a.dir, dir)
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return bump.Request{}, fmt.Errorf("--from %s is not a folder; give it that of an upstream bundle", o.from)
		}
		request.Upstream = &bump.Upstream{Name: o.from, Files: os.DirFS(dir)}
	}

	var err error
	if request.SingleBundle && tree.Files.Commit != "" {
		request.Committed, err = a.repository.Commit(ctx, tree.Files.Commit)
	}

	return request, err
}

// requireImages fails unless the registries have the images, or may not be asked.
func (a *app) requireImages(ctx context.Context, images []string) error {
	if a.offline {
		return nil
	}

	failures := bump.LookUp(ctx, new(oci.Client), images)
	if len(failures) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}

	for _, failure := range failures {
		a.warnf("%v", failure.Err)
	}

	isMissing := func(answer oci.Answer) bool { return answer.Status == oci.NotFound }
	if !slices.ContainsFunc(failures, isMissing) {
		return errors.New("nothing was written, since the new images could not be looked up; --offline does without")
	}
	a.warnf("nothing was written; push the new images first, or pass --offline")

	return errFailed
}

func (a *app) printBumpDetails(result *bump.Result) {
	if len(result.Images) > 0 {
		state := "found in the registry"
		if a.offline {
			state = "not looked up under --offline"
		}

		a.printLine("")
		a.printLine("%s, %s:", words.Count(len(result.Images), "new image"), state)
		for _, image := range result.Images {
			a.printLine("  %s", image)
		}
	}

	if len(result.Leftovers) > 0 {
		a.printLine("")
		a.printLine("Left unchanged:")
		a.printLeftovers(result.Leftovers)
	}

	a.printNotes(result.Notes)
}

// printLeftovers prints each text once, above all the lines that hold it.
func (a *app) printLeftovers(leftovers []bump.Leftover) {
	var headings []string
	places := map[string][]string{}
	for _, left := range leftovers {
		heading := left.Text + "  (" + left.Reason + ")"
		if places[heading] == nil {
			headings = append(headings, heading)
		}
		places[heading] = append(places[heading], fmt.Sprintf("%s:%d", left.Path, left.Line))
	}

	for _, heading := range headings {
		a.printLine("  %s", heading)
		for _, place := range places[heading] {
			a.printLine("      %s", place)
		}
	}
}

func (a *app) stepsAfterBump(o bumpOptions, result *bump.Result) []string {
	var steps []string

	if len(result.Leftovers) > 0 {
		steps = append(steps, "Update what was left unchanged, where it belongs to the old release.")
	}
	for _, bundle := range result.Bundles {
		if bundle.Flat && len(o.environments) == 0 {
			steps = append(steps, "Set currentCSV to "+bundle.Name+" in the addon.yaml of the first environment to get it.")
		}
	}

	return append(steps,
		"Run "+a.suggest("run", "--offline")+" to validate the bundle, and "+a.suggest("diff")+" to see the upgrade graph.",
		"Commit, and open a merge request.",
	)
}
