package rollout

import "scoper/internal/client/hive"

// Kind names the kind of a Record, whose CRD every shard needs.
func Kind() hive.Ref { return hive.Ref{APIVersion: apiVersion, Kind: kind} }
