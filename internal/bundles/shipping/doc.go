// Package shipping says which catalogs an operator ships, and what goes into each, in a
// repository that is laid out as Red Hat's are:
//
//	operators/OPERATOR/ci.yaml                      maps templates to versions of OpenShift
//	operators/OPERATOR/catalog-templates/FILE       a template
//	operators/OPERATOR/VERSION/                     a bundle, perhaps with release-config.yaml
//	catalogs/v4.NN/OPERATOR/                        a committed catalog
//
// It is part of planning, so it reads little and validates no bundle.
//
// [Open] lists a [Repository]. That gives an [Operator] for each folder, and an operator
// gives a [Catalog] for each version of OpenShift. A catalog holds only what can alter it,
// so that a change selects no other. A [Release] is a bundle that waits to join a template.
package shipping
