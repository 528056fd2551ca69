// Package scenarios has only tests. They run deploys, migrations, rollbacks and the
// reconciler together on a fleet in memory, with a clock that only seems to pass.
//
// Every refusal and every destructive path has a test here. A property test adds random
// sequences of them, with crashes and sleeping clusters.
package scenarios
