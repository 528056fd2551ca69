package checks

import (
	"errors"
	"fmt"

	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/finding"
)

func init() {
	register(Rule{
		Name:    "sku",
		Alias:   "AM0011",
		Group:   Remote,
		Summary: "ocmQuotaName has a SKU in OCM",
		check:   checkSKU,
	})
}

func checkSKU(c *checker) {
	const field = "ocmQuotaName"
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}
	file := c.Addon.Origin
	if c.network.Offline {
		c.skipNotAsked(file, field, offlineReason)
		return
	}
	if c.OCM.URL == "" {
		c.skipNotAsked(file, field, fmt.Sprintf("no OCM is known for this environment; set checks.ocm.environments.%s in %s",
			c.Addon.Environment, config.FileName))
		return
	}

	quota := c.metadata.OCMQuotaName
	site := ocm.Site{
		URL:         c.OCM.URL,
		TokenURL:    c.OCM.TokenURL,
		Credentials: c.network.Credentials,
	}
	found, err := c.network.OCM.HasQuota(c.ctx, site, quota)

	switch {
	case errors.Is(err, ocm.ErrNoCredentials):
		c.skipNotAsked(file, field, err.Error())
	case errors.Is(err, ocm.ErrNotAllowed):
		c.reportAnswer(finding.NotAllowed, file, field, "asking OCM about the quota %s is %v", quota, err)
	case err != nil:
		c.reportAnswer(finding.CouldNotAsk, file, field,
			"could not ask OCM about the quota %s: %v; try again, or pass --offline", quota, err)
	case !found:
		c.reportAnswer(finding.NotFound, file, field,
			"OCM has no SKU for the quota %s; have one created, or correct the name", quota)
	}
}
