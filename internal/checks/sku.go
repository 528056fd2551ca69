package checks

import (
	"errors"

	"scoper/internal/client/ocm"
	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "sku", Alias: "AM0011", Group: Remote, judge: sku,
		Summary: "ocmQuotaName has a SKU in OCM"})
}

func sku(a *audit) {
	const field = "ocmQuotaName"
	at, quota := a.Addon.Origin, a.meta.OCMQuotaName
	if !a.has(field) {
		return
	}
	if a.network.Offline {
		a.notAsked(at, field, offlineReason)
		return
	}
	site := ocm.Site{URL: a.OCM.URL, TokenURL: a.OCM.TokenURL, Credentials: a.network.Credentials}
	switch found, err := a.network.OCM.HasQuota(a.ctx, site, quota); {
	case errors.Is(err, ocm.ErrNoCredentials):
		a.notAsked(at, field, err.Error())
	case errors.Is(err, ocm.ErrNotAllowed):
		a.answer(finding.NotAllowed, at, field, "asking OCM about the quota %s is %v", quota, err)
	case err != nil:
		a.answer(finding.CouldNotAsk, at, field, "could not ask OCM about the quota %s: %v; try again, or pass --offline", quota, err)
	case !found:
		a.answer(finding.NotFound, at, field, "OCM has no SKU for the quota %s; have one created, or correct the name", quota)
	}
}
