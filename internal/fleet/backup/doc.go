// Package backup keeps releases of an addon's legacy SelectorSyncSet on the shard.
package backup
