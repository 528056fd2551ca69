//go:build e2e

package hive_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// operatorState is what a cluster's metrics say about addon-operator itself. With the zero
// value, the cluster has no metrics at all.
type operatorState struct {
	// version is that of addon-operator.
	version string
	// paused says that addon-operator is paused.
	paused bool
	// unhealthy says that every Addon on the cluster is unhealthy, whatever OLM does.
	unhealthy bool
}

// running is the state of a cluster where all is well.
var running = operatorState{version: "1.15.0"}

// set changes a cluster's metrics from the next scrape on.
func (o *operatorMock) set(cluster string, state operatorState) {
	o.mu.Lock()
	defer o.mu.Unlock()

	o.states[cluster] = state
}

// serveMetrics serves the metrics of all clusters to Prometheus.
func serveMetrics(w http.ResponseWriter, _ *http.Request) {
	operator.mu.Lock()
	states := maps.Clone(operator.states)
	operator.mu.Unlock()

	for name, state := range states {
		if state.version == "" {
			continue
		}

		fmt.Fprintf(w, "addon_operator_paused{_id=%q} %d\n", clusterID(name), gaugeValue(state.paused))
		writeCSV(w, name, "openshift-addon-operator", install{packageName: "addon-operator"}, state.version, true)

		cluster := spokeNamed(name)
		if cluster != nil {
			operator.writeHealth(w, cluster, state)
			olm.writeCSVs(w, cluster)
		}
	}
}

// writeHealth writes a series for each Addon that a cluster has ever had.
func (o *operatorMock) writeHealth(w io.Writer, cluster *spoke, state operatorState) {
	o.mu.Lock()
	defer o.mu.Unlock()

	values := map[metav1.ConditionStatus]int{
		metav1.ConditionFalse:   0,
		metav1.ConditionTrue:    1,
		metav1.ConditionUnknown: 2,
	}
	for id, available := range o.health[cluster] {
		if state.unhealthy {
			available = metav1.Condition{Status: metav1.ConditionFalse, Reason: "UnreadyCSV"}
		}
		fmt.Fprintf(w, "addon_operator_addon_health_info{_id=%q,name=%q,version=\"0.0.0\",reason=%q} %d\n",
			clusterID(cluster.name), id, available.Reason, values[available.Status])
	}
}

// writeCSVs writes a series for each CSV of a cluster's addons.
func (o *olmMock) writeCSVs(w io.Writer, cluster *spoke) {
	o.mu.Lock()
	defer o.mu.Unlock()

	for key, installs := range o.installs {
		namespace, isOnCluster := strings.CutPrefix(key, cluster.prefix())
		if !isOnCluster {
			continue
		}

		for _, i := range installs {
			writeCSV(w, cluster.name, namespace, i, i.version, !i.failed)
			if i.previous != "" {
				writeCSV(w, cluster.name, namespace, i, i.previous, true)
			}
		}
	}
}

func writeCSV(w io.Writer, cluster, namespace string, of install, version string, succeeded bool) {
	fmt.Fprintf(w, "csv_succeeded{_id=%q,namespace=%q,name=%q,version=%q} %d\n",
		clusterID(cluster), namespace, of.csv(version), version, gaugeValue(succeeded))
}

// gaugeValue returns 1 for true and 0 for false.
func gaugeValue(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// clusterID returns the id by which the metrics know a cluster. It has characters that
// are special in a regular expression, so that scoper's queries must escape it.
func clusterID(cluster string) string { return "id.(" + cluster + ")" }

// report sets the cluster's metrics, and waits until Prometheus has the state's version
// of addon-operator. For the zero state it waits until Prometheus has none.
func (c *cluster) report(state operatorState) {
	operator.set(c.name, state)

	query := fmt.Sprintf(`csv_succeeded{_id=%q,name=~"addon-operator.v%s.*"}`, clusterID(c.name), state.version)
	hasMetrics := state.version != ""
	awaitSeries(query, hasMetrics)
}

// awaitHealth waits until Prometheus has the Addon's health with this reason.
func (c *cluster) awaitHealth(reason string) {
	c.repo.t.Helper()

	query := fmt.Sprintf("addon_operator_addon_health_info{_id=%q,name=%q,reason=%q} == %d",
		clusterID(c.name), c.repo.id, reason, gaugeValue(reason == fullyReconciled))
	require.NoError(c.repo.t, pollSeries(query, true))
}

// awaitCSV waits until Prometheus has the addon's CSV of this version, as succeeded or not.
func (c *cluster) awaitCSV(version string, succeeded bool) {
	c.repo.t.Helper()

	query := fmt.Sprintf("%s == %d", c.csvSeries(version), gaugeValue(succeeded))
	require.NoError(c.repo.t, pollSeries(query, true))
}

// csvSeries returns the selector of the series for the addon's CSV of a version.
func (c *cluster) csvSeries(version string) string {
	name := c.repo.metadata["operatorName"] + ".v" + version
	return fmt.Sprintf("csv_succeeded{_id=%q,name=%q,version=%q}", clusterID(c.name), name, version)
}

// awaitSeries waits until a Prometheus query finds a series or, if present is false,
// until it finds none.
func awaitSeries(query string, present bool) { check(pollSeries(query, present)) }

// pollSeries is awaitSeries, but returns the last answer as an error if it waits in vain.
func pollSeries(query string, present bool) error {
	return poll(func() error { return checkSeries(query, present) })
}

// checkSeries is pollSeries, but asks only once.
func checkSeries(query string, present bool) error {
	response, err := http.PostForm(prometheus+"/api/v1/query", url.Values{"query": {query}})
	if err != nil {
		return err
	}
	defer response.Body.Close()

	body := string(must(io.ReadAll(response.Body)))
	found := strings.Contains(body, `"metric"`)
	if response.StatusCode != http.StatusOK || found != present {
		return fmt.Errorf("%s gives %s", query, body)
	}
	return nil
}
