//go:build e2e

package hive_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// shard is a Hive cluster. Its own methods act as an administrator.
type shard struct {
	name string
	*apiServer
	// pipeline is the same server with the pipeline's role, which is all the access that
	// scoper gets in these tests.
	pipeline *apiServer
	hive     *hiveMock
}

// All tests share these. Each test has its own addons and clusters in them.
var (
	hiveA, hiveB *shard
	// spokes holds the objects of every managed cluster.
	spokes *apiServer
	// operator is the mock addon-operator of every managed cluster.
	operator *operatorMock
	// olm is the mock OLM of every managed cluster.
	olm *olmMock
	// prometheus is the URL of the Prometheus that scrapes operator and olm.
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
	_, err := os.Stat(filepath.Join(toolsDir(), "kubectl"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "run e2e/hive/install.sh:", err)
		os.Exit(2)
	}
	os.Exit(runWithServers(m))
}

// runWithServers starts the servers and the mocks, runs the tests, and returns their exit
// code. It keeps the servers' logs if a test fails.
func runWithServers(m *testing.M) int {
	s := &servers{
		dir: must(os.MkdirTemp("", "scoper-hive-")),
		bin: toolsDir(),
	}
	defer s.stop() // in case the setup panics

	s.startEtcd()
	hiveA = &shard{name: "hive-a", apiServer: s.startAPIServer("hive-a")}
	hiveB = &shard{name: "hive-b", apiServer: s.startAPIServer("hive-b")}
	spokes = s.startAPIServer("spokes")

	// The garbage collector starts after the CRDs exist, or it would take a while to
	// notice them.
	spokes.connect()
	spokes.install("testdata/crds/spoke.yaml")
	s.startCollector(spokes)

	hiveA.prepare()
	hiveB.prepare()
	stopMocks := startMocks()

	exporter := httptest.NewServer(http.HandlerFunc(serveMetrics))
	defer exporter.Close()
	prometheus = s.startPrometheus(exporter.Listener.Addr().String())

	code := m.Run()
	stopMocks()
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
	s.install("testdata/crds/hub.yaml", currentCRD, "../../deploy/roles.yaml")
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

// startMocks starts the mock controllers. The function that it returns stops them, and
// waits until they have stopped.
func startMocks() (stop func()) {
	ctx, cancel := context.WithCancel(background)

	operator = watchAddons(ctx, spokes)
	olm = watchSubscriptions(ctx, spokes)
	hiveA.hive = watchShard(ctx, hiveA.apiServer)
	hiveB.hive = watchShard(ctx, hiveB.apiServer)

	var mocks sync.WaitGroup
	mocks.Go(func() { operator.run(ctx, operator.reconcile) })
	mocks.Go(func() { olm.run(ctx, olm.reconcile) })
	mocks.Go(func() { hiveA.hive.run(ctx, hiveA.hive.reconcile) })
	mocks.Go(func() { hiveB.hive.run(ctx, hiveB.hive.reconcile) })

	return func() {
		cancel()
		mocks.Wait()
	}
}

// toolsDir returns the folder of the programs that install.sh installs.
func toolsDir() string { return filepath.Join(os.Getenv("SCOPER_TOOLS"), "hive", "bin") }

// binary returns the path of the scoper under test.
func binary() string { return os.Getenv("SCOPER_BIN") }
