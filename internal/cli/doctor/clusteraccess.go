package doctor

import (
	"context"
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/output/checklist"
)

// checkClusterAccess asks whether the clusters' admin kubeconfigs may be read. It reads
// none, and contacts no cluster.
func (d *doctor) checkClusterAccess(ctx context.Context, s shard) checklist.Line {
	const applyRole = "read deploy/cluster-access.yaml and apply it there, or turn clusterAccess off"

	isAllowedEverywhere, err := s.Allows(ctx, readSecretsIn(""))
	if err != nil {
		return d.shardNotRead(err)
	}
	if isAllowedEverywhere {
		return checklist.Pass("it lets the clusters' admin kubeconfigs be read")
	}

	// The role may be bound in each cluster's namespace instead.
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return d.shardNotRead(err)
	}

	needed := kubeconfigPermissions(clusters)
	if len(needed) == 0 {
		return checklist.Fail("it would not let a cluster's admin kubeconfig be read").WithFix(applyRole)
	}

	denied, err := deniedPermissions(ctx, s.Client, needed)
	if err != nil {
		return d.shardNotRead(err)
	}
	if len(denied) > 0 {
		return checklist.Fail("it does not let every cluster's admin kubeconfig be read").
			WithDetails(rollout.JoinFirstFew(describeDenied(denied))).
			WithFix(applyRole)
	}

	return checklist.Pass("it lets the admin kubeconfigs of its present clusters be read")
}

// kubeconfigPermissions has one permission for each namespace with a real, serving cluster.
func kubeconfigPermissions(clusters []hive.Cluster) []hive.Permission {
	var permissions []hive.Permission
	for _, cluster := range clusters {
		if cluster.Serving() && !cluster.Fake {
			namespace, _, _ := strings.Cut(cluster.Name, "/")
			permissions = append(permissions, readSecretsIn(namespace))
		}
	}

	return slices.Compact(permissions) // clusters are sorted by name
}

func readSecretsIn(namespace string) hive.Permission {
	return hive.Permission{Verb: "get", Resource: "secrets", Namespace: namespace}
}
