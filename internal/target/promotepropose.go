package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"scoper/internal/client/gitlab"
	"scoper/internal/release/promote"
)

// propose promotes a release in one environment. A dry run shows as much of the
// diff as it can see, since the token is withheld from merge requests and laptops.
func (in PromoteInputs) propose(ctx context.Context, w *Work, release promote.Release, environment string, addons []string) (promote.Outcome, error) {
	client, err := in.connect(w)
	if err == nil {
		promoter := promote.Promoter{Client: client, Branch: in.To.Branch, AddonsDir: in.To.AddonsDir, Job: w.Job, Apply: w.Apply}
		var outcome promote.Outcome
		if outcome, err = promoter.Promote(ctx, release, environment, addons); err == nil {
			return outcome, nil
		}
	}
	refused := errors.Is(err, gitlab.ErrNotConfigured) || errors.Is(err, gitlab.ErrNotAllowed) || errors.Is(err, gitlab.ErrNotFound)
	switch {
	case !refused:
		return promote.Outcome{}, err
	case w.Apply:
		return promote.Outcome{}, fmt.Errorf("%w; %s must hold a token of the receiving project, with the Developer role and the api scope", err, promote.TokenVariable)
	case in.To.Project == "" && in.To.Branch == "" && w.Checkout != "":
		w.Logf("%s: comparing with this checkout (%v)", environment, err)
		return promote.Preview(ctx, os.DirFS(w.Checkout), in.To.AddonsDir, release, environment, addons)
	}
	w.Logf("%s: showing imagesets, as the destination cannot be read (%v)", environment, err)
	return promote.Sketch(in.To.AddonsDir, release, environment, addons)
}

// connect lets a dry run read with the comment's token. Only the promotion's own may write.
func (in PromoteInputs) connect(w *Work) (*gitlab.Client, error) {
	if w.Offline {
		return nil, fmt.Errorf("%w: offline", gitlab.ErrNotConfigured)
	}
	variable := promote.TokenVariable
	if !w.Apply && w.Getenv(variable) == "" {
		variable = gitlab.TokenVariable
	}
	return gitlab.ConnectWith(w.Getenv, variable, cmp.Or(in.To.Project, w.Job.Project.ID))
}
