package cli

import (
	"context"
	"errors"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"scoper/internal/cli/doctor"
	"scoper/internal/client/gitlab"
	"scoper/internal/output/checklist"
)

const defaultDoctorTimeout = 20 * time.Second

type doctorOptions struct {
	serverURL string
	project   string
	timeout   time.Duration
	format    string
}

func (a *app) doctorCommand() *cobra.Command {
	var o doctorOptions

	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the pipeline will work, before it first runs",
		Long: `Check the repository, the GitLab project and its tokens, and each registry, shard,
metrics API and OCM in the settings. A check that fails says how to fix it, and
gives exit status 1. One that cannot be done says what it needs.

The GitLab token comes from ` + gitlab.TokenVariable + `. Nothing is written, here or
on any server.`,
		Example: `  scoper doctor
  scoper doctor --gitlab-url https://gitlab.example.com
  scoper doctor --offline -o json`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.doctor(cmd.Context(), o)
		},
	}

	addFormatFlag(cmd, &o.format, formatText, formatJSON)

	flags := cmd.Flags()
	flags.StringVar(&o.serverURL, "gitlab-url", "",
		"the `URL` of your GitLab (default: $CI_SERVER_URL, or GitLab.com if the git remote is there)")
	flags.StringVar(&o.project, "project", "",
		"the project's `PATH` or id (default: this job's project, or that of the git remote)")
	flags.DurationVar(&o.timeout, "timeout", defaultDoctorTimeout, "give up on a server after `DURATION`")

	return cmd
}

func (a *app) doctor(ctx context.Context, o doctorOptions) error {
	if err := o.validate(); err != nil {
		return err
	}

	list, err := a.diagnose(ctx, o)
	if err != nil {
		return err
	}

	if o.format == formatJSON {
		err = a.printJSON(list)
	} else {
		err = a.print(a.style().Checklist(list))
	}
	if err != nil {
		return err
	}

	if list.Count(checklist.Failed) > 0 {
		return errFailed
	}

	return nil
}

func (o doctorOptions) validate() error {
	if o.timeout <= 0 {
		return errors.New("--timeout must be longer than 0s")
	}
	if o.serverURL == "" {
		return nil
	}

	server, err := url.Parse(o.serverURL)
	isWebAddress := err == nil && server.Host != "" && (server.Scheme == "https" || server.Scheme == "http")
	if !isWebAddress || server.User != nil {
		return errors.New("--gitlab-url must be an address such as https://gitlab.example.com, without credentials")
	}

	return nil
}

func (a *app) diagnose(ctx context.Context, o doctorOptions) (checklist.List, error) {
	if git := doctor.CheckGit(ctx); git.Count(checklist.Failed) > 0 {
		return git, ctx.Err()
	}

	// In a partial clone, git would fetch any file that is read.
	if err := os.Setenv("GIT_NO_LAZY_FETCH", "1"); err != nil {
		return checklist.List{}, err
	}
	if err := a.openRepository(ctx); err != nil {
		return checklist.List{}, err
	}

	return doctor.Run(ctx, doctor.Options{
		Repository: a.repository,
		AddonsDir:  a.addonsDir,
		Getenv:     a.getenv,
		Offline:    a.offline,
		ServerURL:  o.serverURL,
		Project:    o.project,
		Timeout:    o.timeout,
	})
}
