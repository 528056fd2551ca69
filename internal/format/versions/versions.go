// Package versions finds the version in the name of an imageset, a CSV or a file.
package versions

import (
	"strings"

	"github.com/blang/semver/v4"
)

// InName returns the version that ends a name, such as 1.2.0 for cedar.v1.2.0, or "" if
// there is none. It reads from the left, since a version such as 2.0.0-rc.v2 holds
// separators too.
func InName(name string) string {
	unusual := ""
	for i, r := range name {
		if r != '.' && r != '-' {
			continue
		}

		version := strings.TrimPrefix(name[i+1:], "v")
		if _, err := semver.Parse(version); err != nil {
			continue
		}

		// The usual separator wins over a version that is part of the operator's name.
		if strings.HasPrefix(name[i:], ".v") {
			return version
		}
		if unusual == "" {
			unusual = version
		}
	}
	return unusual
}
