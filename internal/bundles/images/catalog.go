package images

import (
	"errors"
	"fmt"

	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

var errNoBundles = errors.New("the index has no bundles")

// checkCatalog checks a catalog and its upgrades, and reports what it finds along
// with the findings from building the catalog. An upgrade can fail the target only
// if it leads to a gated bundle.
//
// It returns true if opm would serve the catalog. Otherwise the target has
// failed, by a finding or by the error.
func (j *Job) checkCatalog(
	c catalog.Catalog, findings finding.List, gated map[*inspect.Bundle]bool,
) (bool, error) {
	findings = append(findings, c.Check()...)
	if err := c.Servable(); err != nil {
		cause := fmt.Errorf("opm would not serve this catalog: %w", err)
		return false, j.reportFatal(findings, cause)
	}

	unmet, err := c.UnmetDependencies()
	if err != nil {
		return false, err
	}
	findings = append(findings, unmet...)
	j.report(findings...)

	for _, upgrade := range c.Upgrades() {
		problems, err := upgrade.Check(j.Policy)
		if err != nil {
			return false, err
		}
		j.reportGated(problems, gated[upgrade.To])
	}
	return true, nil
}
