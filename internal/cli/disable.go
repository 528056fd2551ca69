package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
	"scoper/internal/output/explain"
	"scoper/internal/release/publish"
)

type disableOptions struct {
	head        string
	environment string
	apply       bool
}

func (a *app) disableCommand() *cobra.Command {
	var o disableOptions

	cmd := &cobra.Command{
		Use:   "disable ID --environment ENV",
		Short: "Stop OCM from offering an addon that was deleted from git",
		Long: `Disable the addon with this id in OCM, so that no more clusters can install it.
Clusters that have it keep it, and nothing is deleted. Without --apply, this only
shows what it would do.

It refuses an addon that is still in git. For that, write ` + "`enabled: false`" + ` in its
addon.yaml.`,
		Example: `  scoper disable ember --environment stage
  scoper disable ember --environment stage --apply`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.disable(cmd.Context(), o, args[0])
		},
	}

	addHeadFlag(cmd, &o.head)
	cmd.Flags().StringVar(&o.environment, "environment", "", "disable it in the environment `ENV` (required)")
	cmd.Flags().BoolVar(&o.apply, "apply", false, "really disable it")

	return cmd
}

func (a *app) disable(ctx context.Context, o disableOptions, id string) error {
	switch {
	case o.environment == "":
		return errors.New("disable needs --environment")
	case a.offline:
		return errors.New("this command contacts OCM, which --offline forbids")
	case o.apply && a.job.InCI && !a.job.OnDefaultBranch():
		return errors.New("in a pipeline, only the default branch may disable an addon")
	}

	head, err := a.loadHead(ctx, o.head)
	if err != nil {
		return err
	}

	publishing := head.Config.Environments[o.environment].OCM
	if publishing == nil {
		return fmt.Errorf("%s has no environments.%s.ocm", config.FileName, o.environment)
	}

	if err := a.requireRetired(ctx, head, o.environment, id); err != nil {
		a.printError(err.Error())

		return errFailed
	}

	job := publish.Job{
		Client: new(ocm.Client),
		Site:   ocm.SiteAt(publishing.URL, head.Config.Checks.OCM.TokenEndpoint(), a.getenv),
		Apply:  o.apply,
	}

	report, err := job.Disable(ctx, id, publishing.ServicesInOrder())
	for _, warning := range report.Warnings {
		a.warnf("%s", warning)
	}

	if err != nil {
		if o.apply && len(report.Writes) > 0 {
			a.warnf("%s", report.Done())
		}
		a.printError(fmt.Sprintf("could not disable %s: %v\n%s", id, err, explain.TryAgain))

		return errFailed
	}

	name := finding.Printable(id)

	switch {
	case len(report.Writes) == 0:
		return a.print(a.style().Message("Nothing to do: OCM has no enabled addon " + name + "."))
	case o.apply:
		return a.print(report.Diff() + a.style().Message(name+" is disabled in OCM. The clusters that have it keep it."))
	default:
		return a.print(report.Diff() + a.style().Message("Dry run: --apply would disable "+name+" in OCM."))
	}
}

// requireRetired fails unless git has no addon of that id. A manual job may be started
// long after the addon has come back, so on the default branch the tip counts too.
func (a *app) requireRetired(ctx context.Context, head *load.Tree, environment, id string) error {
	if err := requireAbsent(head, "head", environment, id); err != nil {
		return err
	}

	check := a.tipCheck(head)
	if check == nil {
		return nil
	}

	fetched, err := check.Fetch(ctx)
	if err != nil {
		return err
	}

	tip, err := fetched.Tree()
	if tip == nil {
		return err
	}

	return requireAbsent(tip, "the tip of "+check.Branch, environment, id)
}

// requireAbsent fails if a revision has the addon, or may have it. revision names it for people.
func requireAbsent(tree *load.Tree, revision, environment, id string) error {
	for _, folder := range tree.Folders() {
		if tree.Addons.Obstacle(folder) != nil {
			return fmt.Errorf("the folder %s of %s cannot be read, and may hold %s", folder, revision, id)
		}
	}

	for _, a := range tree.Narrow(tree.Folders()).AddonsIn(environment) {
		if a.ID() == id {
			return fmt.Errorf("%s has %s in %s; to disable it, write enabled: false in %s", revision, id, environment, a.Path)
		}
		if a.Metadata.ID == "" {
			return fmt.Errorf("%s gives no id on %s, and may be %s; correct it first", a.Path, revision, id)
		}
	}

	return tree.Err()
}
