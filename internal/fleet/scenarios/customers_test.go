package scenarios

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/testutil/hivetest"
)

// customers keep data in each movable namespace that an addon delivers.
type customers struct {
	w     *world
	count int
	// givenUp has the data whose loss a person has confirmed.
	givenUp []hive.Ref
}

const dataKind = "PersistentVolumeClaim"

// storeData gives each such namespace data that nobody has given up, on the clusters that
// are up to date.
func (c *customers) storeData(shard *hivetest.Shard) {
	delivered := slices.Concat(c.w.deliveredNamespaces(shard, "oak"), c.w.deliveredNamespaces(shard, "elm"))

	c.w.fleet.Do(func() {
		for _, cluster := range shard.Clusters {
			for _, namespace := range movableNamespaces {
				isInUse := slices.Contains(delivered, namespace) && cluster.Get(hive.NamespaceRef(namespace)) != nil
				if isInUse && cluster.IsUpToDate() && len(c.dataIn(cluster, namespace)) == 0 {
					c.count++
					cluster.Put(parse(fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: claim-%d, namespace: %s}}",
						dataKind, c.count, namespace)))
				}
			}
		}
	})
}

// dataIn leaves out what has been given up.
func (c *customers) dataIn(cluster *hivetest.Cluster, namespace string) []hive.Ref {
	return slices.DeleteFunc(hive.RefsOf(cluster.List(dataKind)), func(ref hive.Ref) bool {
		return ref.Namespace != namespace || ref.In(c.givenUp)
	})
}

func (c *customers) giveUp(shard *hivetest.Shard, namespace string) {
	c.w.t.Logf("%s is given up on %s", namespace, shard.Name)

	c.w.fleet.Do(func() {
		for _, cluster := range shard.Clusters {
			c.givenUp = append(c.givenUp, c.dataIn(cluster, namespace)...)
		}
	})
}

func (c *customers) requireNoLoss(shard *hivetest.Shard) {
	for _, cluster := range shard.Clusters {
		for _, ref := range c.w.deleted(cluster) {
			isMovable := ref.Kind == "Namespace" && slices.Contains(movableNamespaces, ref.Name)
			mayGo := isMovable || isOperators(ref) || ref.In(c.givenUp)

			require.True(c.w.t, mayGo, "%s has lost %s", cluster.Name, ref)
		}
	}
}
