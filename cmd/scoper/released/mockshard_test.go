package released_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

type object = unstructured.Unstructured

// resources lists what a mockShard serves, in every API group.
var resources = []metav1.APIResource{
	{Name: "addonrollouts", Kind: "AddonRollout", Namespaced: true},
	{Name: "clusterdeployments", Kind: "ClusterDeployment", Namespaced: true},
	{Name: "clustersyncs", Kind: "ClusterSync", Namespaced: true},
	{Name: "leases", Kind: "Lease", Namespaced: true},
	{Name: "secrets", Kind: "Secret", Namespaced: true},
	{Name: "selectorsyncsets", Kind: "SelectorSyncSet"},
	{Name: "syncsets", Kind: "SyncSet", Namespaced: true},
}

// mockShard is an API server that only stores objects. It has no clusters, so no
// job waits. The tests in e2e/hive load the same objects onto a real one.
type mockShard struct {
	mu      sync.Mutex
	objects map[objectKey]*object
}

type objectKey struct{ kind, name string }

// serve makes the shard the context hive-a, until the test ends.
func (s *mockShard) serve(t *testing.T) {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)

	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf("contexts: [{name: hive-a, context: {cluster: a}}]\nclusters: [{name: a, cluster: {server: %q}}]\n", server.URL)
	require.NoError(t, os.WriteFile(kubeconfig, []byte(text), 0o600))
	t.Setenv("KUBECONFIG", kubeconfig)
}

// get returns nil for an object that does not exist.
func (s *mockShard) get(kind, name string) *object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.objects[objectKey{kind, name}].DeepCopy()
}

func (s *mockShard) list(kind string) []*object {
	s.mu.Lock()
	defer s.mu.Unlock()

	found := []*object{} // an API server never lists null
	for key, o := range s.objects {
		if key.kind == kind {
			found = append(found, o.DeepCopy())
		}
	}
	return found
}

func (s *mockShard) put(o *object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[objectKey{o.GetKind(), o.GetName()}] = o.DeepCopy()
}

func (s *mockShard) delete(kind, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.objects, objectKey{kind, name})
}

func (s *mockShard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, body := s.answer(r)

	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func (s *mockShard) answer(r *http.Request) (status int, body any) {
	kind, name := addressOf(r.URL.Path)
	switch {
	case kind == "":
		return http.StatusOK, metav1.APIResourceList{APIResources: resources}
	case r.Method == http.MethodPost || r.Method == http.MethodPut:
		return s.save(r)
	case name == "":
		return http.StatusOK, map[string]any{"kind": kind + "List", "items": s.list(kind)}
	}

	found := s.get(kind, name)
	if found == nil {
		return refusal(http.StatusNotFound, metav1.StatusReasonNotFound)
	}
	switch r.Method {
	case http.MethodGet:
		return http.StatusOK, found
	case http.MethodDelete:
		s.delete(kind, name)
		return http.StatusOK, found
	}
	return refusal(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed)
}

func (s *mockShard) save(r *http.Request) (status int, body any) {
	sent := new(object)
	data, err := io.ReadAll(r.Body)
	if err != nil || sent.UnmarshalJSON(data) != nil {
		return refusal(http.StatusBadRequest, metav1.StatusReasonBadRequest)
	}

	live := s.get(sent.GetKind(), sent.GetName())
	switch {
	case live == nil:
		sent.SetUID(types.UID(rand.Text()))
		sent.SetGeneration(1)
	case reflect.DeepEqual(live.Object["spec"], sent.Object["spec"]):
		sent.SetGeneration(live.GetGeneration())
	default:
		sent.SetGeneration(live.GetGeneration() + 1)
	}
	sent.SetResourceVersion(rand.Text())

	if !r.URL.Query().Has("dryRun") {
		s.put(sent)
	}
	return http.StatusOK, sent
}

// addressOf returns the kind and the name in a request's path. A list has no
// name, and a question about an API group has neither.
func addressOf(path string) (kind, name string) {
	for _, resource := range resources {
		_, rest, found := strings.Cut(path+"/", "/"+resource.Name+"/")
		if found {
			name, _, _ = strings.Cut(rest, "/")
			return resource.Kind, name
		}
	}
	return "", ""
}

func refusal(code int, reason metav1.StatusReason) (status int, body any) {
	return code, map[string]any{"apiVersion": "v1", "kind": "Status", "status": metav1.StatusFailure, "code": code, "reason": reason}
}
