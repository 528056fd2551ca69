package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"scoper/internal/client/metrics"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
	"scoper/internal/output/checklist"
)

// skuRule is the one rule that asks OCM.
const skuRule = "sku"

const setCredentials = "set " + ocm.ClientIDVariable + " and " + ocm.ClientSecretVariable + ", or " + ocm.TokenVariable

// serviceChecks has a check for each server that the jobs will contact, and for no other.
func (d *doctor) serviceChecks() []check {
	if d.tree == nil {
		return []check{settled("services", needsConfiguration())}
	}

	checks := d.registryChecks()

	environments := d.tree.Config.Environments
	for _, name := range slices.Sorted(maps.Keys(environments)) {
		checks = append(checks, d.environmentChecks(name, environments[name])...)
	}

	return append(checks, d.ocmChecks()...)
}

func (d *doctor) environmentChecks(name string, environment config.Environment) []check {
	var checks []check

	for _, shard := range environment.Shards {
		site := rollout.SiteOf(name, environment, shard, environment.Shards)

		checks = append(checks, d.onShard("shard", site, d.checkShard))
		if environment.ClusterAccess {
			checks = append(checks, d.onShard("cluster access", site, d.checkClusterAccess))
		}
		if environment.Health != nil {
			checks = append(checks, d.onShard("health", site, d.checkHealthData))
		}
	}

	if environment.Metrics != nil {
		run := func(ctx context.Context) checklist.Line { return d.checkMetrics(ctx, name, *environment.Metrics) }
		checks = append(checks, d.inFleet("metrics "+name, run))
	}

	if environment.OCM != nil {
		run := func(ctx context.Context) checklist.Line { return d.checkPublishing(ctx, *environment.OCM) }
		checks = append(checks, d.inFleet("publishing "+name, run))
	}

	return checks
}

// inFleet returns a check of what no job of a merge request contacts.
func (d *doctor) inFleet(name string, run func(context.Context) checklist.Line) check {
	if d.job.InMergeRequest() {
		return settled(name, checklist.Skip("a merge request does not contact it").
			WithFix("run this in a job of the default branch, or on your own machine"))
	}

	return d.online(name, run)
}

func (d *doctor) checkMetrics(ctx context.Context, environment string, settings config.Metrics) checklist.Line {
	fixSettings := "correct environments." + environment + ".metrics in " + config.FileName
	variable := metrics.TokenVariable(settings)

	client, err := metrics.New(settings, d.Getenv)
	if err != nil {
		return checklist.Fail("%v", err).WithFix("%s", fixSettings)
	}

	clusters, err := client.Reporting(ctx)
	isMigrating := slices.ContainsFunc(d.tree.Config.Migrations, func(m config.Migration) bool {
		return m.Environment == environment
	})

	switch {
	case metrics.IsUnauthorized(err) && !settings.CarriesToken():
		return checklist.Fail("it wants a token, and none is sent over plain HTTP").
			WithFix("give environments.%s.metrics.url an https address", environment)
	case metrics.IsUnauthorized(err) && d.tokenIn(variable) == "":
		return checklist.Skip("it wants a token, and %s is not set", variable).WithFix("set it")
	case metrics.IsUnauthorized(err):
		return checklist.Fail("it refuses the token in %s", variable).WithFix("replace it with one that may query")
	case metrics.IsRefusal(err):
		return checklist.Fail("%v", err).WithFix("%s", fixSettings)
	case err != nil:
		return d.noAnswer(err)
	case clusters == 0 && isMigrating:
		return checklist.Fail("it answers, but no cluster's addon-operator reports to it, so no migration can start").
			WithFix("%s; see clusterLabel and queries", fixSettings)
	}

	line := checklist.Pass("it has addon-operator's metrics for %s", words.Count(clusters, "cluster"))
	if d.tokenIn(variable) != "" && !settings.CarriesToken() {
		return line.WithDetails("the token in " + variable + " is not sent, as the address is plain HTTP")
	}

	return line
}

// ocmChecks has a check for each OCM that the sku rule asks about some addon.
func (d *doctor) ocmChecks() []check {
	settings := d.tree.Config
	credentials := ocm.ReadCredentials(d.Getenv)

	var checks []check
	var seen []config.OCM

	for _, environment := range d.tree.Environments() {
		address, _ := settings.QuotaOCM(environment)
		isSeen := slices.ContainsFunc(seen, func(other config.OCM) bool { return other.URL == address.URL })
		if address.URL == "" || isSeen || settings.RuleSettings("", environment, []string{skuRule}).Off(skuRule) {
			continue
		}
		seen = append(seen, address)

		site := ocm.Site{URL: address.URL, TokenURL: address.TokenURL, Credentials: credentials}
		run := func(ctx context.Context) checklist.Line { return d.checkOCM(ctx, site) }
		checks = append(checks, d.online("OCM "+environment, run))
	}

	return checks
}

// checkOCM searches for a quota, as the sku rule does. Without credentials, it sends nothing.
func (d *doctor) checkOCM(ctx context.Context, site ocm.Site) checklist.Line {
	_, err := new(ocm.Client).HasQuota(ctx, site, "scoper-doctor")
	hasNoCredentials := errors.Is(err, ocm.ErrNoCredentials)

	switch {
	case hasNoCredentials && d.job.InCI && d.tree.Config.Checks.FailOnSkip.Fails(false):
		return checklist.Fail("there are no credentials, and checks.failOnSkip then fails every addon").WithFix(setCredentials)
	case hasNoCredentials:
		return checklist.Skip("there are no credentials, without which jobs skip the %s rule", skuRule).WithFix(setCredentials)
	case errors.Is(err, ocm.ErrNotAllowed):
		return checklist.Fail("%v", err).WithFix("%s, of an account that may read quota rules", setCredentials)
	case err != nil:
		return d.noAnswer(err)
	default:
		return checklist.Pass("%s lets these credentials read quota rules", site.URL)
	}
}

// checkPublishing reads an addon from each service. Only a write could show that the
// account may write.
func (d *doctor) checkPublishing(ctx context.Context, settings config.Publishing) checklist.Line {
	client := new(ocm.Client)
	site := ocm.SiteAt(settings.URL, d.tree.Config.Checks.OCM.TokenEndpoint(), d.Getenv)

	for _, service := range settings.ServicesInOrder() {
		addons, err := client.Addons(ctx, site, service)
		if err == nil {
			_, err = addons.Get(ctx, "scoper-doctor")
		}

		switch {
		case errors.Is(err, ocm.ErrNoCredentials):
			return checklist.Skip("there are no credentials here, and publishing fails without").WithFix(setCredentials)
		case errors.Is(err, ocm.ErrNotAllowed):
			return checklist.Fail("%v", err).WithFix("%s, of an account that may write addons", setCredentials)
		case err != nil:
			return d.noAnswer(err)
		}
	}

	return checklist.Pass("%s lets these credentials read addons", settings.URL)
}
