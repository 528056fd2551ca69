//go:build e2e

package hive_test

import (
	"fmt"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// sceneryLabel is the YAML of the label that both objects of a scenery cluster need.
const sceneryLabel = unmanagedLabel + `: "true"`

// addScenery gives hive-a many clusters that the mock Hive ignores, and returns their names
// in order. build is called for several clusters at once.
func addScenery(count int, build func(i int, name string) (deployment, sync *object)) []string {
	var writers errgroup.Group
	writers.SetLimit(8)

	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("scenery-%04d", i)
		writers.Go(func() error {
			deployment, sync := build(i, names[i])
			hiveA.create(sync)
			hiveA.create(deployment)
			return nil
		})
	}
	check(writers.Wait())
	return names
}

// removeScenery undoes addScenery.
func removeScenery() {
	labelled := metav1.ListOptions{LabelSelector: unmanagedLabel}

	for _, kind := range []string{"ClusterDeployment", "ClusterSync"} {
		// On a busy machine the server gives up before it has deleted them all.
		check(poll(func() error {
			return hiveA.resource(kind, clusterNamespace).DeleteCollection(background, metav1.DeleteOptions{}, labelled)
		}))
	}
}
