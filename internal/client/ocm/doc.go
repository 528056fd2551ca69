// Package ocm speaks to OpenShift Cluster Manager (OCM): it asks for quota rules, and
// reads and writes addons.
//
// A [Site] is one OCM, such as stage or production, with the [Credentials] for it.
// A [Client] signs in to each Site once. [Client.Addons] opens one of the two
// services that keep addons, whose bodies are [Addon] and [Version].
//
// No error of this package quotes a secret or a request.
package ocm
