// Package publish makes OCM hold what git says of an addon.
//
// [BodiesOf] turns an addon into the [Bodies] that one of OCM's services takes. A [Job]
// reads what the services have, and compares the two field by field. It then writes
// only what differs, and reads again to see that OCM has kept it.
//
// Nothing is ever deleted from OCM. [Job.Disable] is for an addon that git no longer has.
package publish
