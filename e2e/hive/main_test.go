//go:build e2e

package hive_test

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// reconcileInterval is the pause between two rounds of a mock controller.
const reconcileInterval = 200 * time.Millisecond

// shard is a Hive cluster. Its own methods act as an administrator.
type shard struct {
	name string
	*apiServer
	// pipeline is the same server with the pipeline's role, which is all the access that
	// scoper gets in these tests.
	pipeline *apiServer
}

// All tests share these. Each test has its own addons and clusters in them.
var (
	hiveA, hiveB *shard
	// spokes holds the objects of every managed cluster.
	spokes *apiServer
	// operator is the mock addon-operator of every managed cluster.
	operator *operatorMock
	// prometheus is the URL of the Prometheus that scrapes operator.
	prometheus string
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more of them can run at once than there are cores.
	// -parallel on the command line still wins.
	check(flag.Set("test.parallel", "6"))
	flag.Parse()

	if os.Getenv("SCOPER_TOOLS") == "" || os.Getenv("SCOPER_BIN") == "" {
		fmt.Fprintln(os.Stderr, "SCOPER_TOOLS and SCOPER_BIN are not set; run make test-e2e")
		os.Exit(2)
	}
	os.Exit(runWithServers(m))
}

// runWithServers starts the servers and the mocks, runs the tests, and returns their exit
// code. It keeps the servers' logs if a test fails.
func runWithServers(m *testing.M) int {
	s := &servers{
		dir: must(os.MkdirTemp("", "scoper-hive-")),
		bin: filepath.Join(os.Getenv("SCOPER_TOOLS"), "hive", "bin"),
	}
	defer s.stop() // in case the setup panics

	s.startEtcd()
	hiveA = &shard{name: "hive-a", apiServer: s.startAPIServer("hive-a")}
	hiveB = &shard{name: "hive-b", apiServer: s.startAPIServer("hive-b")}
	spokes = s.startAPIServer("spokes")

	operator = &operatorMock{
		spokes:     spokes,
		reconciled: map[types.UID]int64{},
		clusters:   map[string]operatorState{},
	}
	exporter := httptest.NewServer(operator)
	defer exporter.Close()
	prometheus = s.startPrometheus(exporter.Listener.Addr().String())

	// The garbage collector starts after the CRDs exist, or it would take a while to
	// notice them.
	spokes.connect()
	spokes.install("testdata/crds/spoke.yaml")
	s.startCollector(spokes)

	controllers := []func(){operator.reconcile}
	for _, shard := range []*shard{hiveA, hiveB} {
		shard.prepare()
		mockHive := &hiveMock{
			hub:     shard.apiServer,
			spokes:  spokes,
			entries: map[string][]syncEntry{},
		}
		controllers = append(controllers, mockHive.reconcile)
	}

	stopControllers := keepRunning(controllers)
	code := m.Run()
	stopControllers()
	s.stop()

	if code != 0 {
		fmt.Fprintln(os.Stderr, "the servers' logs are in", s.dir)
		return code
	}
	check(os.RemoveAll(s.dir))
	return 0
}

// prepare waits for the shard's API server, and gives it what a shard has before scoper
// first runs: CRDs, scoper's roles, namespaces, and the set that installs addon-operator.
func (s *shard) prepare() {
	s.connect()
	s.install("testdata/crds/hub.yaml", "../../deploy/crd.yaml", "../../deploy/roles.yaml")
	s.pipeline = s.user("scoper-pipeline")

	namespaces := []string{clusterNamespace, "pagerduty-operator", "deadmanssnitch-operator"}
	for _, namespace := range namespaces {
		s.create(parse("{kind: Namespace, metadata: {name: %s}}", namespace))
	}

	s.create(parse(`
kind: SelectorSyncSet
metadata: {name: addon-operator}
spec: {resourceApplyMode: Sync, clusterDeploymentSelector: {}}`))
}

// keepRunning calls each controller again and again, in a goroutine of its own. The
// function that it returns stops them, and waits until they have stopped.
func keepRunning(controllers []func()) (stop func()) {
	done := make(chan struct{})
	var loops sync.WaitGroup
	for _, reconcile := range controllers {
		loops.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(reconcileInterval):
					reconcileAndRecover(reconcile)
				}
			}
		})
	}

	return func() {
		close(done)
		loops.Wait()
	}
}

// reconcileAndRecover runs one round of a controller, and recovers from the panic of a failed
// request, so that the controller tries again as a real one does.
func reconcileAndRecover(reconcile func()) {
	defer func() {
		if problem := recover(); problem != nil {
			fmt.Fprintln(os.Stderr, "a mock will try again:", problem)
		}
	}()
	reconcile()
}

// binary returns the path of the scoper under test.
func binary() string { return os.Getenv("SCOPER_BIN") }
