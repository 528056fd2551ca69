package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"scoper/internal/cli/setup"
	"scoper/internal/client/gitlab"
	"scoper/internal/format/cafile"
	"scoper/internal/format/words"
	"scoper/internal/output/checklist"
	"scoper/internal/release/promote"
)

const (
	storeCommentToken = "store a Reporter's token with the api scope in the CI/CD variable " +
		gitlab.TokenVariable + ": masked, and not protected"
	storePromoteToken = "store a token of the receiving project, with the Developer role and the api scope, " +
		"in the CI/CD variable " + promote.TokenVariable + ": masked and protected"
)

const versionVariable = "CI_SERVER_VERSION"

// accessChecks are about the server and the tokens.
func (d *doctor) accessChecks() []check {
	var checks []check

	if d.Getenv(cafile.Variable) != "" {
		checks = append(checks, settled("private CA", d.checkAuthority()))
	}

	checks = append(checks,
		settled("token", d.checkToken()),
		d.inProject("role", d.checkRole),
		d.versionCheck(),
	)

	if d.tree != nil && d.tree.Config.Promote != nil {
		checks = append(checks, check{name: "promote token", run: d.checkPromoteToken})
	}

	return checks
}

func (d *doctor) checkAuthority() checklist.Line {
	if _, err := cafile.Read(d.Getenv); err != nil {
		return checklist.Fail("%v", err).WithFix("point it at a PEM file; a runner does so when it has tls-ca-file")
	}

	return checklist.Pass("the certificates in %s are trusted", cafile.Variable)
}

func (d *doctor) checkToken() checklist.Line {
	a := d.access

	switch {
	case a.obstacle != nil:
		return *a.obstacle
	case a.token == nil:
		return checklist.Skip("%s accepts it, but does not tell its scopes", d.site.host()).
			WithFix("use a personal, project or group access token")
	case a.lacksAPIScope():
		return checklist.Fail("its scopes are %s, so it cannot comment", strings.Join(a.token.Scopes, ", ")).
			WithFix("create a new token with the %s scope", apiScope)
	default:
		return checklist.Pass("%s accepts it; %s scope, %s", d.site.host(), apiScope, expiry(*a.token))
	}
}

func expiry(token gitlab.Token) string {
	const day = 24 * time.Hour

	if token.Expires.IsZero() {
		return "never expires"
	}

	daysLeft := int(time.Until(token.Expires)/day) + 1

	return fmt.Sprintf("expires on %s (in %s)", token.Expires.Format(time.DateOnly), words.Count(daysLeft, "day"))
}

// checkRole wants a Reporter. A higher role is a fault only in the token that the
// pipelines get, and a person may well run this with their own.
func (d *doctor) checkRole(context.Context) checklist.Line {
	member := d.access.member
	who := d.access.describeMember()

	switch {
	case member.Role < gitlab.Reporter:
		return checklist.Fail("%s", who).WithFix("give it the Reporter role, to comment and to read pipelines")
	case member.Role < gitlab.Developer:
		return checklist.Pass("%s", who)
	}

	stored := d.variables().named(gitlab.TokenVariable)
	isStored := func(v gitlab.Variable) bool { return v.Contains(d.tokenIn(gitlab.TokenVariable)) }
	isHidden := func(v gitlab.Variable) bool { return v.Hidden }

	switch {
	case d.job.InCI || slices.ContainsFunc(stored, isStored):
		return checklist.Fail("%s, and anyone who can push a branch can read this token", who).WithFix(storeCommentToken)
	case len(stored) > 0 && !slices.ContainsFunc(stored, isHidden):
		return checklist.Pass("%s, and the pipelines get another token", who)
	default:
		return checklist.Skip("%s, which is too much if the pipelines get this token", who).
			WithFix("run this in a job, or with the token of the CI/CD variable")
	}
}

func (a access) describeMember() string {
	if a.member.Role == gitlab.NoRole {
		return fmt.Sprintf("%s is no member of %s", a.member.Username, a.settings.Path)
	}

	return fmt.Sprintf("%s is %s in %s", a.member.Username, a.member.Role, a.settings.Path)
}

func (d *doctor) versionCheck() check {
	const (
		name = "version"
		fix  = "upgrade GitLab"
	)

	// A job is told the version, and needs no token for it.
	if version := d.Getenv(versionVariable); version != "" && d.ServerURL == "" {
		return settled(name, checkVersion(version, setup.OldestGitLab, fix))
	}

	return d.inProject(name, func(ctx context.Context) checklist.Line {
		version, err := d.access.client.Version(ctx)
		if err != nil {
			return d.noAnswer(err)
		}

		return checkVersion(version, setup.OldestGitLab, fix)
	})
}

func (d *doctor) checkPromoteToken(ctx context.Context) checklist.Line {
	const variable = promote.TokenVariable

	isSet := d.tokenIn(variable) != ""

	switch {
	case !isSet && d.job.Kind == gitlab.DefaultBranch:
		return checklist.Fail("%s is not set, so promote jobs will fail", variable).WithFix(storePromoteToken)
	case !isSet:
		return checklist.Skip("%s is not set", variable).WithFix("set it, or run this in a job of the default branch")
	case d.job.InCI && d.Getenv("CI_COMMIT_REF_PROTECTED") == "false":
		return checklist.Fail("%s reaches this unprotected branch", variable).WithFix("protect the variable, and replace the token")
	}

	a := d.signIn(ctx, variable, cmp.Or(d.tree.Config.Promote.Project, d.site.project))

	switch {
	case a.obstacle != nil:
		return *a.obstacle
	case a.lacksAPIScope():
		return checklist.Fail("its scopes are %s, so it cannot commit", strings.Join(a.token.Scopes, ", ")).
			WithFix(storePromoteToken)
	case a.member.Role < gitlab.Developer:
		return checklist.Fail("%s, and so cannot push a branch", a.describeMember()).WithFix(storePromoteToken)
	case a.token == nil:
		return checklist.Pass("%s", a.describeMember())
	default:
		return checklist.Pass("%s; %s scope, %s", a.describeMember(), apiScope, expiry(*a.token))
	}
}
