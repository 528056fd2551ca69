// Package addonform derives an addon's Addon form from its legacy SelectorSyncSet.
// It contacts nothing.
//
// The legacy set delivers OLM resources: namespaces, catalogs, a Subscription and
// so on. The Addon form is a set that delivers one Addon instead, from which
// addon-operator makes the same resources.
//
// [Derive] returns that set as a [Form]. It claims each resource of the legacy
// set that the Addon replaces, and reads it through a fieldReader, which
// remembers what was read. Any resource or field that is left over would be lost,
// so Derive then returns [Unsupported].
//
// [Delivered], [ImmutableChanges] and [Ownership] tell what addon-operator would
// do with an Addon: which namespaces it keeps, which updates it rejects, and
// which objects it takes from other sets.
package addonform
