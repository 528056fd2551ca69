package drawing

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
)

// versions holds the versions that the bundles of one package declare, by name. It may be nil.
type versions map[string]string

// declaredVersions returns the versions of each package.
func declaredVersions(all []declcfg.Bundle) map[string]versions {
	byPackage := map[string]versions{}

	for _, bundle := range all {
		if byPackage[bundle.Package] == nil {
			byPackage[bundle.Package] = versions{}
		}

		for _, p := range bundle.Properties {
			var declared property.Package
			if p.Type == property.TypePackage && json.Unmarshal(p.Value, &declared) == nil {
				byPackage[bundle.Package][bundle.Name] = declared.Version
			}
		}
	}

	return byPackage
}

// of returns "" for a bundle that declares no version, and has none in its name.
func (v versions) of(name string) string {
	if declared := v[name]; declared != "" {
		return declared
	}

	return bundles.VersionInName(name)
}

func (v versions) newestFirst(a, b string) int {
	return cmp.Or(bundles.CompareVersions(v.of(b), v.of(a)), strings.Compare(b, a))
}

// covers reports whether a skipRange holds a bundle. One that does not parse holds none.
func (v versions) covers(skipRange, name string) bool {
	version, err := semver.Parse(v.of(name))

	return err == nil && bundles.SkipRangeCovers(skipRange, version)
}
