//go:build e2e

package hive_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// gateway presents one spoke on loopback as an API server of its own, with the names that
// a real cluster would have. It serves discovery, and requests to get, list, watch, patch
// or delete.
type gateway struct {
	cluster *spoke
	token   string
	// upstream acts as the administrator of the shared API server.
	upstream http.RoundTripper
}

// serveGateway serves a spoke, and returns the server and a kubeconfig with inline
// credentials for it.
func serveGateway(cluster *spoke) (*httptest.Server, []byte) {
	g := gateway{
		cluster:  cluster,
		token:    "admin-of-" + cluster.name,
		upstream: must(rest.TransportFor(cluster.api.as(cluster.api.token).config())),
	}
	server := httptest.NewUnstartedServer(g)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	config := clientcmdapi.NewConfig()
	config.CurrentContext = "admin"
	config.Clusters[cluster.name] = &clientcmdapi.Cluster{Server: server.URL, CertificateAuthorityData: authority}
	config.AuthInfos["admin"] = &clientcmdapi.AuthInfo{Token: g.token}
	config.Contexts["admin"] = &clientcmdapi.Context{Cluster: cluster.name, AuthInfo: "admin"}

	return server, must(clientcmd.Write(*config))
}

// resourcePath is a request's path, split at the resource.
type resourcePath struct {
	// groupVersion is as in "/api/v1" or "/apis/apps/v1".
	groupVersion string
	// rest is what follows, as in namespaces, x, secrets, y. It is empty for discovery.
	rest []string
}

func splitPath(path string) resourcePath {
	segments := strings.Split(strings.Trim(path, "/"), "/")

	length := len(segments)
	switch segments[0] {
	case "api":
		length = min(length, 2)
	case "apis":
		length = min(length, 3)
	}
	return resourcePath{groupVersion: "/" + strings.Join(segments[:length], "/"), rest: segments[length:]}
}

// isNamespaced reports whether the path leads into a namespace.
func (p resourcePath) isNamespaced() bool { return len(p.rest) > 2 && p.rest[0] == "namespaces" }

// isCollection reports whether the path names no single object.
func (p resourcePath) isCollection() bool {
	return len(p.rest) == 1 || p.isNamespaced() && len(p.rest) == 3
}

func (g gateway) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	path := splitPath(request.URL.Path)
	changesOneObject := !path.isCollection() &&
		(request.Method == http.MethodPatch || request.Method == http.MethodDelete)

	switch {
	case g.cluster.asleep.Load():
		http.Error(w, errAsleep.Error(), http.StatusServiceUnavailable)
	case request.Header.Get("Authorization") != "Bearer "+g.token:
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
	case request.Method != http.MethodGet && !changesOneObject:
		http.Error(w, "the mock cluster does not serve this", http.StatusMethodNotAllowed)
	default:
		g.proxyFor(path).ServeHTTP(w, request)
	}
}

// proxyFor returns the proxy for one request. Discovery passes as it is.
func (g gateway) proxyFor(path resourcePath) *httputil.ReverseProxy {
	isDiscovery := len(path.rest) == 0

	return &httputil.ReverseProxy{
		Transport:     g.upstream,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(must(url.Parse(g.cluster.api.url)))
			r.Out.Header.Del("Authorization")
			if !isDiscovery {
				g.addPrefix(r.Out, path)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if !isDiscovery {
				g.removePrefix(response)
			}
			return nil
		},
	}
}

// addPrefix gives a request the names of the shared API server, and asks for plain JSON.
func (g gateway) addPrefix(request *http.Request, path resourcePath) {
	request.Header.Set("Accept", "application/json")
	request.Header.Del("Accept-Encoding")

	// The second segment is a namespace, or else the name of a cluster-scoped object.
	segments := slices.Clone(path.rest)
	if len(segments) > 1 {
		segments[1] = g.cluster.prefix() + segments[1]
	}
	request.URL.Path = path.groupVersion + "/" + strings.Join(segments, "/")
	request.URL.RawPath = ""

	// kubectl waits for an object by watching for its name.
	query := request.URL.Query()
	selector, err := fields.ParseSelector(query.Get("fieldSelector"))
	if err != nil || selector.Empty() || path.isNamespaced() {
		return
	}
	selector = must(selector.Transform(func(field, value string) (string, string, error) {
		if field == "metadata.name" {
			value = g.cluster.prefix() + value
		}
		return field, value, nil
	}))
	query.Set("fieldSelector", selector.String())
	request.URL.RawQuery = query.Encode()
}

// removePrefix makes a response show this spoke alone, as it arrives.
func (g gateway) removePrefix(response *http.Response) {
	if response.Header.Get("Content-Type") != "application/json" {
		return
	}

	original := response.Body
	reader, writer := io.Pipe()
	go func() {
		defer original.Close()
		writer.CloseWithError(g.copyOwnObjects(writer, original))
	}()

	response.Body = reader
	response.ContentLength = -1
	response.Header.Del("Content-Length")
}

// copyOwnObjects copies an object, a list or a watch's events, without the objects of other
// spokes and without the prefix. At the end of the response it returns io.EOF.
func (g gateway) copyOwnObjects(to io.Writer, from io.Reader) error {
	decoder := json.NewDecoder(from)
	decoder.UseNumber()

	for {
		var document object
		err := decoder.Decode(&document.Object)
		if err != nil {
			return err
		}

		if list, isList := document.Object["items"].([]any); isList {
			document.Object["items"] = slices.DeleteFunc(list, g.isForeign)
		}
		if g.isForeign(document.Object["object"]) {
			continue
		}

		_, err = fmt.Fprintln(to, g.cluster.unprefixed(asJSON(document.Object)))
		if err != nil {
			return err
		}
	}
}

// isForeign reports whether a value is an object that is not on this spoke. A watch's
// bookmarks and errors have no name, and are for everyone.
func (g gateway) isForeign(value any) bool {
	content, _ := value.(map[string]any)
	o := &object{Object: content}
	return o.GetName() != "" && !g.cluster.has(o)
}
