package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the linker, in a build by make.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show scoper's version, and the commit that it was built from",
		Example: "  scoper version",
		Args:    exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.print("scoper version " + cmd.Root().Version + "\n")
		},
	}
}

// buildVersion describes this program's build.
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}

	return describeBuild(version, info)
}

// describeBuild names the release and the commit, or whichever is known. linked is the
// version that the linker has set, or "". Like git describe, it marks uncommitted changes -dirty.
func describeBuild(linked string, info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}

	revision := settings["vcs.revision"]
	if revision == "" {
		return cmp.Or(linked, info.Main.Version, "unknown")
	}

	commit := fmt.Sprintf("%.8s", revision)
	if settings["vcs.modified"] == "true" {
		commit += "-dirty"
	}

	// For a commit without a tag, git and Go both make a version from at least this much of its id.
	abbreviation := fmt.Sprintf("%.7s", revision)
	isRelease := func(version string) bool {
		return version != "" && version != "(devel)" && !strings.Contains(version, abbreviation)
	}

	switch {
	case isRelease(linked):
		return linked + " (commit " + commit + ")"
	case linked != "":
		return linked
	case isRelease(info.Main.Version):
		return info.Main.Version + " (commit " + commit + ")"
	default:
		return commit
	}
}
