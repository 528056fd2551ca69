// Package checks holds the rules about addons, one file each.
//
// Run checks one addon in one environment. Its Subject is all that the rules may
// know of the repository, and its Network is how they reach registries and OCM.
// Each Rule registers itself from its file, with a function that is given a
// checker: the Subject, and the methods by which to report. Unique is the one
// rule that compares the addons of an environment with each other. Rules lists
// them all for users, together with those that other packages report under.
//
// One mistake gives one finding. A value that loading has already reported is
// therefore not checked again: the rule calls skipIfInvalid before it reads a
// field, and is then reported as skipped. A skipped rule has not passed.
//
// Terms:
//
//   - An imageset is a file that describes one release of an addon, and may
//     override some keys of addon.yaml. The one in force is Addon.Release.
//   - A bundle is one version of the addon's operator, and its CSV
//     (ClusterServiceVersion) is the manifest that describes it. The rules read
//     bundles.Facts about it, from this repository or else from the addon's
//     index image.
//   - An addon with flat bundles keeps them in bundles/, and lists its channels
//     in addon.yaml.
//   - The policy is a site's own conventions, from .scoper.yaml.
package checks
