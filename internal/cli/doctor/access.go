package doctor

import (
	"context"
	"crypto/x509"
	"errors"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/cafile"
	"scoper/internal/output/checklist"
)

// apiScope lets a token write: comments, promotions, and requests to lint.
const apiScope = "api"

// access is what one token gives in one project.
type access struct {
	// obstacle is nil if the token opens the project. Otherwise it says why not, and
	// the other fields may be empty.
	obstacle *checklist.Line

	client *gitlab.Client
	// token is nil if GitLab cannot describe it.
	token    *gitlab.Token
	member   gitlab.Member
	settings gitlab.Settings
}

// tokenIn returns the token in an environment variable, or "".
func (d *doctor) tokenIn(variable string) string { return strings.TrimSpace(d.Getenv(variable)) }

// signInOnTime opens the project with GITLAB_TOKEN, within the timeout.
func (d *doctor) signInOnTime(ctx context.Context) access {
	if d.tokenIn(gitlab.TokenVariable) == "" {
		return access{obstacle: new(d.missingToken())}
	}

	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()

	return d.signIn(ctx, gitlab.TokenVariable, d.site.project)
}

func (d *doctor) missingToken() checklist.Line {
	const missing = gitlab.TokenVariable + " is not set"

	switch {
	case d.job.InFork():
		return checklist.Skip(missing + ", as in any fork").WithFix("run this in the project itself")
	case d.job.InCI:
		return checklist.Fail(missing + ", so there will be no comment").WithFix(storeCommentToken)
	default:
		return checklist.Skip(missing).
			WithFix("set %s to a token with the %s scope; a Maintainer's can check the most", gitlab.TokenVariable, apiScope)
	}
}

// signIn asks GitLab about the token in a variable, and about a project.
func (d *doctor) signIn(ctx context.Context, variable, project string) access {
	if d.Offline {
		return access{obstacle: new(offline())}
	}
	if unknown := d.site.unknown(); unknown != nil {
		return access{obstacle: unknown}
	}

	client, err := gitlab.ConnectWith(d.getenvForSite, variable, project)
	if err != nil {
		return access{obstacle: new(checklist.Fail("%v", err).WithFix("correct that variable"))}
	}
	a := access{client: client}

	token, err := client.Token(ctx)
	if err != nil && !errors.Is(err, gitlab.ErrNoAccessToken) {
		a.obstacle = new(d.tokenError(variable, err))
		return a
	}
	if err == nil {
		a.token = &token
	}

	a.settings, err = client.Settings(ctx)
	if err == nil {
		a.member, err = client.Member(ctx)
	}
	if err != nil {
		a.obstacle = new(d.projectError(variable, project, err))
	}

	return a
}

// getenvForSite leads the client to the located server, as a job's variables would.
func (d *doctor) getenvForSite(name string) string {
	if name == apiURLVariable {
		return d.site.apiURL
	}

	return d.Getenv(name)
}

func (d *doctor) tokenError(variable string, err error) checklist.Line {
	switch {
	case errors.Is(err, gitlab.ErrNotAllowed):
		return checklist.Fail("%s refuses %s: it is mistyped, expired or revoked", d.site.host(), variable).
			WithFix("create a new token with the %s scope", apiScope)
	case errors.Is(err, gitlab.ErrNotFound):
		return checklist.Fail("%s does not serve GitLab's API at that address", d.site.host()).
			WithFix("give the address of GitLab's front page as --gitlab-url")
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return checklist.Fail("an unknown authority has signed the certificate of %s", d.site.host()).
			WithFix("name the authority's PEM file in %s; a runner does so when it has tls-ca-file", cafile.Variable)
	default:
		return d.noAnswer(err)
	}
}

func (d *doctor) projectError(variable, project string, err error) checklist.Line {
	switch {
	case errors.Is(err, gitlab.ErrNotAllowed):
		return checklist.Fail("%s may not use the API", variable).
			WithFix("create a new token with the %s scope", apiScope)
	case errors.Is(err, gitlab.ErrNotFound):
		return checklist.Fail("%s has no project %s that %s may see", d.site.host(), project, variable).
			WithFix("make the token's user a member of it, or correct the project's name")
	default:
		return d.noAnswer(err)
	}
}

// lacksAPIScope reports whether the token is known to be unable to write.
func (a access) lacksAPIScope() bool {
	return a.token != nil && !slices.Contains(a.token.Scopes, apiScope)
}

// inProject returns a check that needs GITLAB_TOKEN to open the project. If it does
// not, only the token's own line is a failure.
func (d *doctor) inProject(name string, run func(context.Context) checklist.Line) check {
	obstacle := d.access.obstacle

	switch {
	case obstacle == nil:
		return check{name: name, run: run}
	case obstacle.Status == checklist.Failed:
		return settled(name, checklist.Skip("needs access to GitLab").WithFix("fix what the token's line reports"))
	default:
		return settled(name, checklist.Skip("needs access to GitLab").WithFix("%s", obstacle.Fix))
	}
}

// needsRole is the line of a check that GitLab allows only to a higher role.
func (d *doctor) needsRole(role gitlab.Role) checklist.Line {
	return checklist.Skip("GitLab allows this to a %s or higher", role).
		WithFix("run this once on your own machine, with a Maintainer's token in %s", gitlab.TokenVariable)
}

// requestError is the line for a request that takes a role, and has failed.
func (d *doctor) requestError(err error, role gitlab.Role) checklist.Line {
	if errors.Is(err, gitlab.ErrNotAllowed) {
		return d.needsRole(role)
	}

	return d.noAnswer(err)
}
