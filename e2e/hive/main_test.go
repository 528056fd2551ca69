//go:build e2e

// Package hive_test runs the built scoper against two Hive shards. The API
// servers, their garbage collection and Prometheus are real. Hive and
// addon-operator are stood in for.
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

// shard is a Hive cluster.
type shard struct {
	name string
	*apiServer
	// pipeline is all the access that scoper gets in these tests.
	pipeline *apiServer
}

// The world that all tests share. Each has its own addons and clusters in it.
var (
	hiveA, hiveB *shard
	spokes       *apiServer
	operator     *operatorStandIn
	prometheus   string
)

func TestMain(m *testing.M) {
	check(flag.Set("test.parallel", "6")) // the tests mostly wait; the command line still decides
	flag.Parse()
	if os.Getenv("SCOPER_TOOLS") == "" || os.Getenv("SCOPER_BIN") == "" {
		fmt.Fprintln(os.Stderr, "SCOPER_TOOLS and SCOPER_BIN are not set; run make test-e2e")
		os.Exit(2)
	}
	os.Exit(runInWorld(m))
}

func runInWorld(m *testing.M) (code int) {
	s := &servers{dir: must(os.MkdirTemp("", "scoper-hive-")), bin: filepath.Join(os.Getenv("SCOPER_TOOLS"), "hive", "bin")}
	defer s.stop()
	s.startEtcd()
	hiveA, hiveB = &shard{name: "hive-a", apiServer: s.startAPIServer("hive-a")}, &shard{name: "hive-b", apiServer: s.startAPIServer("hive-b")}
	spokes = s.startAPIServer("spokes")
	operator = &operatorStandIn{spokes: spokes, reconciled: map[types.UID]int64{}, clusters: map[string]operatorState{}}
	exporter := httptest.NewServer(operator)
	defer exporter.Close()
	prometheus = s.startPrometheus(exporter.Listener.Addr().String())

	spokes.connect()
	spokes.install("testdata/crds/spoke.yaml")
	s.startCollector(spokes) // after the CRDs, which it would otherwise take a while to notice
	controllers := []func(){operator.reconcile}
	for _, shard := range []*shard{hiveA, hiveB} {
		shard.prepare()
		controllers = append(controllers, (&hiveStandIn{shard.apiServer, spokes, map[string][]syncEntry{}}).reconcile)
	}
	stop := keepRunning(controllers)
	code = m.Run()
	stop()
	if s.stop(); code == 0 {
		check(os.RemoveAll(s.dir))
	} else {
		fmt.Fprintln(os.Stderr, "the servers' logs are in", s.dir)
	}
	return code
}

func (s *shard) prepare() {
	s.connect()
	s.install("testdata/crds/hub.yaml", "../../deploy/crd.yaml", "../../deploy/roles.yaml")
	s.pipeline = s.user("scoper-pipeline")
	for _, namespace := range []string{clusterNamespace, "pagerduty-operator", "deadmanssnitch-operator"} {
		s.create(parse("{kind: Namespace, metadata: {name: %s}}", namespace))
	}
	s.create(parse("{kind: SelectorSyncSet, metadata: {name: addon-operator}, spec: {resourceApplyMode: Sync, clusterDeploymentSelector: {}}}"))
}

func keepRunning(controllers []func()) (stop func()) {
	done := make(chan struct{})
	var all sync.WaitGroup
	for _, reconcile := range controllers {
		all.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(200 * time.Millisecond):
					survive(reconcile)
				}
			}
		})
	}
	return func() { close(done); all.Wait() }
}

// survive lets a controller try again after a request has failed, as real ones do.
func survive(reconcile func()) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintln(os.Stderr, "a stand-in will try again:", fault)
		}
	}()
	reconcile()
}

func binary() string { return os.Getenv("SCOPER_BIN") }
