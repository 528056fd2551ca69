//go:build e2e

package hive_test

import (
	"context"
	"os"
	"path/filepath"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// background is the context of the harness's requests.
var background = context.Background()

// apiServer is a Kubernetes API server as one user sees it. It shares no code with
// scoper's client, so that a bug there cannot hide itself. Methods that return no error
// panic if a request fails.
type apiServer struct {
	url   string
	token string
	// authority is the path of the certificate that the server is verified with.
	authority string
	client    dynamic.Interface
}

// access is one context of a kubeconfig.
type access struct {
	url string
	// authority is the path of the certificate that the server is verified with.
	authority string
	token     string
}

// as returns the access to this server that a token gives.
func (a *apiServer) as(token string) access {
	return access{url: a.url, authority: a.authority, token: token}
}

// config returns the configuration of a client that has no rate limit, and prints no
// warnings.
func (a access) config() *rest.Config {
	return &rest.Config{
		Host:            a.url,
		BearerToken:     a.token,
		TLSClientConfig: rest.TLSClientConfig{CAFile: a.authority},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
}

// writeKubeconfig writes a kubeconfig with these contexts, by name. The name of the
// current one may be empty.
func writeKubeconfig(path string, contexts map[string]access, current string) {
	config := clientcmdapi.NewConfig()
	config.CurrentContext = current
	for name, a := range contexts {
		config.Clusters[name] = &clientcmdapi.Cluster{Server: a.url, CertificateAuthority: a.authority}
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: a.token}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}

	check(clientcmd.WriteToFile(*config, path))
}

// connect creates the client, and waits until the server is ready. Creating the client
// is retried too, because it needs the certificate that the server writes as it starts.
func (a *apiServer) connect() {
	check(poll(func() error {
		config := dynamic.ConfigFor(a.as(a.token).config())
		client, err := rest.UnversionedRESTClientFor(config)
		if err != nil {
			return err
		}

		a.client = dynamic.New(client)
		return client.Get().AbsPath("/readyz").Do(background).Error()
	}))
}

// user returns the same server as a service account of deploy/roles.yaml sees it.
func (a *apiServer) user(account string) *apiServer {
	request := parse(`
apiVersion: authentication.k8s.io/v1
kind: TokenRequest
metadata: {name: %s}
spec: {expirationSeconds: 7200}`, account)
	accounts := a.resource("ServiceAccount", "scoper")
	response := must(accounts.Create(background, request, metav1.CreateOptions{}, "token"))
	token := text(response, "status", "token")

	return &apiServer{
		url:       a.url,
		token:     token,
		authority: a.authority,
		client:    dynamic.NewForConfigOrDie(a.as(token).config()),
	}
}

// resource returns the client for one of the kinds in apiVersions. The namespace is empty for a
// cluster-scoped kind, and to list all namespaces.
func (a *apiServer) resource(kind, namespace string) dynamic.ResourceInterface {
	groupVersionKind := schema.FromAPIVersionAndKind(apiVersions[kind], kind)
	resource, _ := meta.UnsafeGuessKindToResource(groupVersionKind)
	return a.client.Resource(resource).Namespace(namespace)
}

// get returns an object, or nil if it does not exist.
func (a *apiServer) get(kind, namespace, name string) *object {
	found, err := a.resource(kind, namespace).Get(background, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return must(found, err)
}

// list returns the objects that match a label selector, which may be empty.
func (a *apiServer) list(kind, namespace, selector string) []object {
	options := metav1.ListOptions{LabelSelector: selector}
	return must(a.resource(kind, namespace).List(background, options)).Items
}

// create creates an object with its status, and returns what the server stored. The
// status takes a second request, because the server drops it from a new object.
func (a *apiServer) create(o *object) *object {
	resource := a.resource(o.GetKind(), o.GetNamespace())
	created := must(resource.Create(background, o, metav1.CreateOptions{}))

	status, hasStatus := o.Object["status"]
	if !hasStatus {
		return created
	}
	created.Object["status"] = status
	return must(resource.UpdateStatus(background, created, metav1.UpdateOptions{}))
}

// createIfMissing creates an object that parallel tests share.
func (a *apiServer) createIfMissing(o *object) {
	_, err := a.resource(o.GetKind(), o.GetNamespace()).Create(background, o, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		check(err)
	}
}

// patch applies a merge patch that is written in YAML.
func (a *apiServer) patch(kind, namespace, name, patch string, subresource ...string) error {
	// Without the document marker, ToJSON takes any text that starts with a brace for JSON.
	body := must(yaml.ToJSON([]byte("---\n" + patch)))

	resource := a.resource(kind, namespace)
	_, err := resource.Patch(background, name, types.MergePatchType, body, metav1.PatchOptions{}, subresource...)
	return err
}

// delete deletes an object, if it exists.
func (a *apiServer) delete(kind, namespace, name string) {
	err := a.resource(kind, namespace).Delete(background, name, metav1.DeleteOptions{})
	if !apierrors.IsNotFound(err) {
		check(err)
	}
}

// install creates the objects in YAML files, and waits until the server serves the CRDs
// among them. A CRD is replaced by the real one of its name, if SCOPER_E2E_CRDS has that.
func (a *apiServer) install(paths ...string) {
	upstream := upstreamCRDs()

	var newKinds []string
	for _, path := range paths {
		for _, o := range documents(path) {
			if o.GetKind() == "CustomResourceDefinition" {
				newKinds = append(newKinds, text(o, "spec", "names", "kind"))
				if crd, ok := upstream[o.GetName()]; ok {
					o = crd
				}
			}
			a.create(o)
		}
	}

	for _, kind := range newKinds {
		check(poll(func() error {
			_, err := a.resource(kind, "").List(background, metav1.ListOptions{})
			return err
		}))
	}
}

// upstreamCRDs returns the real CRDs in the folder that SCOPER_E2E_CRDS names, by name.
// There are none if it is not set.
func upstreamCRDs() map[string]*object {
	dir := os.Getenv("SCOPER_E2E_CRDS")
	if dir == "" {
		return nil
	}

	crds := map[string]*object{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.yaml"))) {
		for _, crd := range documents(path) {
			crds[crd.GetName()] = crd
		}
	}
	return crds
}
