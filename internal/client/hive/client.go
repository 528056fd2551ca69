package hive

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"scoper/internal/client/safehttp"
)

const (
	// fieldManager is the name under which the server records scoper's writes.
	fieldManager   = "scoper"
	requestTimeout = time.Minute
	// noRateLimit is the QPS that turns client-go's own rate limiter off.
	noRateLimit = -1
)

// ErrUnknownKind means that the shard does not serve a kind of object.
var ErrUnknownKind = errors.New("the shard does not serve this kind; is its CRD installed?")

// IsPermanent reports whether an error is permanent, so that a retry cannot help.
func IsPermanent(err error) bool {
	return apierrors.IsForbidden(err) ||
		apierrors.IsUnauthorized(err) ||
		errors.Is(err, ErrUnknownKind)
}

// Client is a connection to one API server: a Shard, or a Spoke. It is safe for
// concurrent use.
type Client struct {
	rest    rest.Interface
	dynamic dynamic.Interface
	// dryRun is the value of the API's dryRun option in every write.
	dryRun []string
	// discovered maps an API version to its []metav1.APIResource.
	discovered sync.Map
}

// Connect prepares a connection to the named context of the usual kubeconfig
// files. It never falls back to the current context, or to the cluster that
// scoper runs in. With dryRun the server validates each write and stores none.
func Connect(kubeContext string, dryRun bool) (*Client, error) {
	config, err := loadConfig(kubeContext)
	if err != nil {
		return nil, err
	}

	client, err := newClient(config, dryRun)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig context %q: %w", kubeContext, err)
	}
	return client, nil
}

func newClient(config *rest.Config, dryRun bool) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.UserAgent = fieldManager
	config.Timeout = requestTimeout
	config.WarningHandler = rest.NoWarnings{}
	// scoper sends few requests at a time, and the server has its own fairness limits.
	config.QPS = noRateLimit
	config.Wrap(safehttp.Wrap)

	restClient, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}

	client := &Client{rest: restClient, dynamic: dynamic.New(restClient)}
	if dryRun {
		client.dryRun = []string{metav1.DryRunAll}
	}
	return client, nil
}

// loadConfig reads the settings of exactly that context from the kubeconfig.
func loadConfig(kubeContext string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil // they would copy files in the user's home
	kubeconfig, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if kubeconfig.Contexts[kubeContext] == nil {
		return nil, fmt.Errorf("the kubeconfig has no context %q; set KUBECONFIG to a file that has one",
			kubeContext)
	}

	noOverrides := &clientcmd.ConfigOverrides{}
	loader := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, kubeContext, noOverrides, rules)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("kubeconfig context %q: %w", kubeContext, err)
	}
	return config, nil
}

// clientFor returns the client for the kind and namespace of ref. It is an error
// if ref lacks a namespace that its kind needs, or has one that its kind has not.
func (c *Client) clientFor(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	version, err := schema.ParseGroupVersion(ref.APIVersion)
	if err != nil {
		return nil, err
	}
	resource, err := c.resourceFor(ctx, ref)
	if err != nil {
		return nil, err
	}

	if resource.Namespaced && ref.Namespace == "" {
		return nil, errors.New("it needs metadata.namespace")
	}
	if !resource.Namespaced && ref.Namespace != "" {
		return nil, errors.New("its kind has no namespace; remove metadata.namespace")
	}
	return c.dynamic.Resource(version.WithResource(resource.Name)).Namespace(ref.Namespace), nil
}
