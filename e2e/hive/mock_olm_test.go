//go:build e2e

package hive_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
)

// olmMock is the mock of OLM on every spoke. It writes the status of CatalogSources and
// Subscriptions, and makes InstallPlans. CSVs exist only in the mock and in its metrics.
// Its keys are the names that namespaces have on the shared API server.
//
// A catalog offers one version, which its image's tag gives. As on a real cluster, an
// operator is never downgraded, so a failed CSV stays when its catalog goes back.
type olmMock struct {
	controller

	mu sync.Mutex
	// installs has the operators of each key, by their Subscription's name. An inner map
	// is replaced, and never changed.
	installs map[string]map[string]install
	// faults has what tests have broken, by key.
	faults map[string]olmFaults
}

// olmFaults is what goes wrong in one addon's namespace on one cluster.
type olmFaults struct {
	// brokenImages are catalog images whose CSV fails. The CSV before it keeps running.
	brokenImages []string
	// stuck says that OLM notices no new version.
	stuck bool
	// catalogDown says that OLM cannot connect to the catalogs.
	catalogDown bool
}

// install is the operator of one Subscription.
type install struct {
	packageName string
	// version and image are those of the newest CSV.
	version string
	image   string
	failed  bool
	// previous is the version that still runs because the newest has failed, if any does.
	previous string
}

// csv returns the name of the CSV of a version.
func (i install) csv(version string) string { return i.packageName + ".v" + version }

// subscriptionStatus is the part of a Subscription's status that the mock writes.
type subscriptionStatus struct {
	State          string    `json:"state"`
	CurrentCSV     string    `json:"currentCSV"`
	InstalledCSV   string    `json:"installedCSV"`
	InstallPlanRef reference `json:"installPlanRef"`
}

const (
	catalogReady     = "READY"
	requiresApproval = "RequiresApproval"
	// untaggedVersion is what a catalog offers whose tag is not of the form v1.2.3.
	untaggedVersion = "0.0.1"
)

var versionTag = regexp.MustCompile(`:v(\d+\.\d+\.\d+)$`)

// versionIn returns the version that a catalog image offers.
func versionIn(image string) string {
	match := versionTag.FindStringSubmatch(image)
	if match == nil {
		return untaggedVersion
	}
	return match[1]
}

func connectionState(catalog *object) string {
	return text(catalog, "status", "connectionState", "lastObservedState")
}

// watchSubscriptions returns a mock OLM that has begun to watch the spokes.
func watchSubscriptions(ctx context.Context, api *apiServer) *olmMock {
	o := &olmMock{
		controller: newController(),
		installs:   map[string]map[string]install{},
		faults:     map[string]olmFaults{},
	}

	for _, kind := range []string{"CatalogSource", "InstallPlan", "Subscription"} {
		api.watch(ctx, kind, "", func(changed *object) { o.queue.Add(changed.GetNamespace()) })
	}
	return o
}

// reconcile connects to the catalogs of a namespace, and upgrades its Subscriptions.
func (o *olmMock) reconcile(key string) error {
	cluster, namespace := spokeOf(key)
	if cluster == nil {
		return nil
	}
	if cluster.asleep.Load() {
		return errAsleep
	}

	o.mu.Lock()
	before := o.installs[key]
	pass := olmPass{cluster: cluster, namespace: namespace, faults: o.faults[key]}
	o.mu.Unlock()

	images, err := pass.connectCatalogs()
	if err != nil {
		return err
	}

	subscriptions := cluster.api.list("Subscription", key, "")
	after := map[string]install{}
	for _, subscription := range subscriptions {
		name := subscription.GetName()
		upgraded, err := pass.upgrade(&subscription, before[name], images[text(&subscription, "spec", "source")])
		if err != nil {
			return err
		}
		if upgraded.version != "" {
			after[name] = upgraded
		}
	}

	o.mu.Lock()
	o.installs[key] = after
	o.mu.Unlock()

	// This stands for the event of a CSV.
	if !maps.Equal(before, after) {
		for _, subscription := range subscriptions {
			operator.queueOwner(&subscription)
		}
	}
	return nil
}

// hasSucceeded reports whether the newest CSV of some Subscription has this name, and works.
func (o *olmMock) hasSucceeded(cluster *spoke, namespace, csv string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()

	for _, i := range o.installs[cluster.prefix()+namespace] {
		if i.csv(i.version) == csv {
			return !i.failed
		}
	}
	return false
}

// olmPass is one pass of OLM over a namespace.
type olmPass struct {
	cluster   *spoke
	namespace string
	faults    olmFaults
}

func (p olmPass) reference(kind, name string) reference {
	return reference{APIVersion: apiVersions[kind], Kind: kind, Namespace: p.namespace, Name: name}
}

// connectCatalogs writes each catalog's state, and returns the images by the catalogs'
// names. It returns none while OLM can learn nothing new from them.
func (p olmPass) connectCatalogs() (map[string]string, error) {
	state := catalogReady
	if p.faults.catalogDown {
		state = "TRANSIENT_FAILURE"
	}

	images := map[string]string{}
	for _, catalog := range p.cluster.api.list("CatalogSource", p.cluster.prefix()+p.namespace, "") {
		images[catalog.GetName()] = text(&catalog, "spec", "image")
		if connectionState(&catalog) == state {
			continue
		}

		patch := fmt.Sprintf("status: {connectionState: {lastObservedState: %s}}", state)
		err := p.cluster.merge(p.reference("CatalogSource", catalog.GetName()), patch, "status")
		if err != nil {
			return nil, err
		}
	}

	if p.faults.catalogDown || p.faults.stuck {
		return nil, nil
	}
	return images, nil
}

// upgrade takes a Subscription as far as it can go with a catalog image, which may be
// empty, and returns what is installed then.
func (p olmPass) upgrade(subscription *object, installed install, image string) (install, error) {
	installed.packageName = text(subscription, "spec", "name")
	offered := versionIn(image)
	isFirst := installed.version == ""

	wanted := installed.version
	if image != "" && (isFirst || version.MustParse(offered).GreaterThan(version.MustParse(wanted))) {
		wanted = offered
	}
	if wanted == "" {
		return installed, nil
	}

	// Somebody has approved the first install, or the cluster would not have the addon.
	isManual := text(subscription, "spec", "installPlanApproval") == "Manual"
	needsApproval := isManual && !isFirst && wanted != installed.version
	plan := p.reference("InstallPlan", "install-"+installed.csv(wanted))
	approved, err := p.ensurePlan(plan, installed.csv(wanted), needsApproval)
	if err != nil {
		return install{}, err
	}

	if approved && image != "" && offered == wanted {
		installed = installed.replacedBy(offered, image)
	}
	installed.failed = slices.Contains(p.faults.brokenImages, installed.image)
	if !installed.failed {
		installed.previous = ""
	}

	status := subscriptionStatus{
		State:          "AtLatestKnown",
		CurrentCSV:     installed.csv(wanted),
		InstalledCSV:   installed.csv(installed.version),
		InstallPlanRef: plan,
	}
	if !approved {
		status.State = "UpgradePending"
	}
	if reflect.DeepEqual(status, decode[subscriptionStatus](subscription, "status")) {
		return installed, nil
	}
	ref := p.reference("Subscription", subscription.GetName())
	return installed, p.cluster.merge(ref, "status: "+asJSON(status), "status")
}

// replacedBy returns the install with another CSV as its newest.
func (i install) replacedBy(version, image string) install {
	if version != i.version && !i.failed {
		i.previous = i.version
	}
	i.version = version
	i.image = image
	return i
}

// ensurePlan keeps the InstallPlan of a CSV, and reports whether it is approved.
func (p olmPass) ensurePlan(ref reference, csv string, needsApproval bool) (bool, error) {
	plan := p.cluster.get(ref)
	if plan == nil {
		approval := "Automatic"
		if needsApproval {
			approval = "Manual"
		}
		plan = parse(`
kind: InstallPlan
metadata: {namespace: %q, name: %q}
spec: {clusterServiceVersionNames: [%q], approval: %s, approved: %t}`,
			ref.Namespace, ref.Name, csv, approval, !needsApproval)

		err := p.cluster.create(plan)
		if err != nil {
			return false, err
		}
	}

	approved := field(plan, "spec", "approved") == true
	phase := requiresApproval
	if approved {
		phase = "Complete"
	}
	if text(plan, "status", "phase") == phase {
		return approved, nil
	}
	return approved, p.cluster.merge(ref, "status: {phase: "+phase+"}", "status")
}

// setOLM replaces what goes wrong with the addon on this cluster. The zero value mends it.
func (c *cluster) setOLM(faults olmFaults) {
	key := c.prefix() + c.subscription().Namespace

	olm.mu.Lock()
	olm.faults[key] = faults
	olm.mu.Unlock()

	olm.queue.Add(key)
}

// requireApproval does what an administrator of the cluster may: it makes every later
// version of the addon wait in an InstallPlan. Neither Hive nor addon-operator undoes that.
func (c *cluster) requireApproval() {
	c.awaitInstalled()
	check(c.merge(c.subscription(), "spec: {installPlanApproval: Manual}"))
}

// awaitInstalled waits until OLM has installed some version of the addon.
func (c *cluster) awaitInstalled() {
	c.repo.eventually("OLM has installed the addon", func() bool {
		return text(c.get(c.subscription()), "status", "installedCSV") != ""
	})
}

// awaitPendingPlan waits until an InstallPlan of the addon requires approval, and names it.
func (c *cluster) awaitPendingPlan() reference {
	var status subscriptionStatus
	c.repo.eventually("an InstallPlan requires approval", func() bool {
		status = decode[subscriptionStatus](c.get(c.subscription()), "status")
		return status.State == "UpgradePending"
	})
	return status.InstallPlanRef
}

// approve approves the addon's pending InstallPlan, and waits until OLM has carried it out.
func (c *cluster) approve() {
	plan := c.awaitPendingPlan()
	check(c.merge(plan, "spec: {approved: true}"))

	c.repo.eventually("the upgrade is done", func() bool {
		return text(c.get(c.subscription()), "status", "state") == "AtLatestKnown"
	})
}
