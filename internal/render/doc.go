// Package render builds the objects that a Hive shard holds for an addon. Together
// they are the addon's "render". They are built as values, never by pasting text, so
// no field can break out of its place.
//
// [SpecOf] picks a [Spec] from an addon: all that the render depends on, so that
// comparing two Specs tells whether a render can differ. [Spec.Objects] builds the render.
//
// The other functions work on renders. [YAML] and [JSON] print one, [Masked] hides its
// secrets, [Diff] shows how two differ, and [Losses] lists what is deleted when one
// takes the place of another.
//
// The main object of a render is a SelectorSyncSet, which tells Hive to copy resources to
// each cluster whose labels match. In Sync mode Hive deletes a resource from the clusters
// when it leaves the set. In Upsert mode Hive never deletes.
package render
