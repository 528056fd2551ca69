package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"scoper/internal/testutil/ocmtest"
	"scoper/internal/testutil/servertest"
)

// servers are an OCM, a metrics API and shards on loopback, none of which has an addon yet.
type servers struct {
	ocmURL     string
	metricsURL string
	kubeconfig string
}

func startServers(b *testing.B) servers {
	kubeconfig := fmt.Sprintf(`
clusters: [{name: empty, cluster: {server: %q}}]
contexts:
  - {name: hive-a, context: {cluster: empty}}
  - {name: hive-b, context: {cluster: empty}}
  - {name: hive-c, context: {cluster: empty}}
`, servertest.Start(b, serveEmptyShard))

	file := filepath.Join(b.TempDir(), "kubeconfig")
	require.NoError(b, os.WriteFile(file, []byte(kubeconfig), 0o600))

	return servers{
		ocmURL:     ocmtest.New(b).URL,
		metricsURL: servertest.Start(b, serveNoSamples),
		kubeconfig: file,
	}
}

// settings returns projectSettings with the addresses of the servers.
func (s servers) settings() string {
	return strings.NewReplacer("OCM_URL", s.ocmURL, "METRICS_URL", s.metricsURL).Replace(projectSettings)
}

// scoper returns a command that runs in a repository, and may contact the servers.
func (s servers) scoper(r benchRepo, args ...string) command {
	online := r.command(slices.Concat([]string{scoperBinary()}, args)...)

	return online.withEnv("KUBECONFIG="+s.kubeconfig, "OCM_CLIENT_ID="+ocmtest.ClientID, "OCM_CLIENT_SECRET="+ocmtest.ClientSecret)
}

var shardResources = []metav1.APIResource{
	{Name: "addonrollouts", Kind: "AddonRollout", Namespaced: true},
	{Name: "clusterdeployments", Kind: "ClusterDeployment", Namespaced: true},
	{Name: "clustersyncs", Kind: "ClusterSync", Namespaced: true},
	{Name: "leases", Kind: "Lease", Namespaced: true},
	{Name: "secrets", Kind: "Secret", Namespaced: true},
	{Name: "selectorsyncsets", Kind: "SelectorSyncSet"},
	{Name: "syncsets", Kind: "SyncSet", Namespaced: true},
}

// serveEmptyShard answers reads as an API server does that has the kinds, and no object.
func serveEmptyShard(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	reply := json.NewEncoder(w)

	parent, name := path.Split(r.URL.Path)
	i := slices.IndexFunc(shardResources, func(resource metav1.APIResource) bool { return resource.Name == name })

	switch {
	case name == "v1" || name == "v1alpha1":
		_ = reply.Encode(metav1.APIResourceList{APIResources: shardResources})

	case i >= 0:
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "%sList", "metadata": {"resourceVersion": "1"}, "items": []}`,
			shardResources[i].Kind)

	default:
		status := apierrors.NewNotFound(schema.GroupResource{Resource: path.Base(parent)}, name).Status()
		status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

		w.WriteHeader(http.StatusNotFound)
		_ = reply.Encode(status)
	}
}

func serveNoSamples(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"status": "success", "data": {"resultType": "vector", "result": []}}`)
}
