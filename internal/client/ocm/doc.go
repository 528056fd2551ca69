// Package ocm asks OpenShift Cluster Manager (OCM) whether it has a quota rule of
// some name.
//
// A [Site] is one OCM, such as stage or production, with the [Credentials] for it.
// A [Client] signs in to each Site once, and keeps a session that caches the
// results. No error of this package quotes a secret.
package ocm
