package hivetest

import (
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
)

// csv is one ClusterServiceVersion. Its version is the tag of its catalog image, without the v.
type csv struct {
	version      semver.Version
	hasSucceeded bool
}

// runOLM moves each Subscription one step towards its catalog's version, and never back. A
// new CSV has not succeeded for one round, and the old one stays until it has.
func (c *Cluster) runOLM() {
	for _, subscription := range c.List("Subscription") {
		olmPackage, _, _ := unstructured.NestedString(subscription.Object, "spec", "name")
		catalogRef := hive.RefOf(subscription)
		catalogRef.Kind = "CatalogSource"
		catalogRef.Name += "-catalog"

		catalog := c.Get(catalogRef)
		if catalog == nil {
			continue
		}
		image, _, _ := unstructured.NestedString(catalog.Object, "spec", "image")
		_, tag, _ := strings.Cut(image, ":v")

		c.upgrade(olmPackage, semver.MustParse(tag), c.shard.fleet.broken[image])
		c.reportInstallPlan(subscription)
	}
}

func (c *Cluster) upgrade(olmPackage string, wanted semver.Version, isBroken bool) {
	csvs := slices.Clone(c.csvs[olmPackage])
	isInstalled := len(csvs) > 0

	switch {
	case isInstalled && (c.HoldsUpgrades || c.AwaitsApproval):
	case !isInstalled || wanted.GT(csvs[len(csvs)-1].version):
		csvs = append(csvs, csv{version: wanted})
	case wanted.EQ(csvs[len(csvs)-1].version) && !isBroken:
		csvs = []csv{{version: wanted, hasSucceeded: true}}
	}
	c.csvs[olmPackage] = csvs
}

func (c *Cluster) reportInstallPlan(subscription hive.Object) {
	plan := newObject(hive.Ref{APIVersion: olmAPI, Kind: "InstallPlan", Namespace: subscription.GetNamespace(), Name: "install-1"})
	plan.Object["status"] = map[string]any{"phase": "Complete"}
	if c.AwaitsApproval {
		plan.Object["status"] = map[string]any{"phase": "RequiresApproval"}
	}
	c.Put(plan)

	subscription.Object["status"] = map[string]any{"installPlanRef": map[string]any{"name": plan.GetName()}}
	c.Put(subscription)
}
