package hive

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"scoper/internal/format/redact"
)

// pageSize returns the number of objects that a list asks for at a time. A ClusterSync
// names every resource of every set on its cluster, so a page of those is most of scoper's memory.
func pageSize(kind string) string {
	if kind == clusterSyncKind {
		return "100"
	}
	return "500"
}

// Get returns an object, or nil if the shard serves its kind and has no such object.
func (c *Client) Get(ctx context.Context, ref Ref) (*Object, error) {
	client, err := c.clientFor(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ref, err)
	}

	object, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
	// Only the API server can say that an object is absent. A proxy's 404 page,
	// which counts as an unexpected server error, proves nothing.
	absent := apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err)
	if absent {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ref, redact.Error(err))
	}
	return object, nil
}

// List implements Shard.
func (c *Client) List(ctx context.Context, kind Ref, visit func(Object)) error {
	return list(ctx, c, kind, visit)
}

// list calls visit for every object of the kind that ref names, in its namespace
// or else in all. It reads a page at a time, from one snapshot of the shard, and
// decodes only the fields that T has.
func list[T any](ctx context.Context, c *Client, ref Ref, visit func(T)) error {
	resource, err := c.resourceFor(ctx, ref)
	if err != nil {
		return fmt.Errorf("listing %ss: %w", ref.Kind, err)
	}

	continueToken := ""
	for {
		request := c.rest.Get().
			AbsPath(apiPath(ref.APIVersion)).
			NamespaceIfScoped(ref.Namespace, ref.Namespace != "").
			Resource(resource.Name).
			Param("limit", pageSize(ref.Kind)).
			Param("continue", continueToken)

		page, err := decodePage[T](request.Do(ctx), ref.Kind)
		if err != nil {
			return fmt.Errorf("listing %ss: %w", ref.Kind, err)
		}

		for _, item := range page.Items {
			visit(*item)
		}

		continueToken = page.Metadata.value.Continue.value
		if continueToken == "" {
			return nil
		}
	}
}

// page is one reply to a request for a list.
type page[T any] struct {
	Kind     string `json:"kind"`
	Metadata notNull[struct {
		Continue notNull[string] `json:"continue"`
	}] `json:"metadata"`
	Items []*T `json:"items"`
}

// decodePage returns a page of objects of a kind, none of which is nil.
func decodePage[T any](result rest.Result, kind string) (page[T], error) {
	var p page[T]
	if err := decode(result, &p); err != nil {
		return page[T]{}, err
	}

	// Any other JSON object would pass for an empty list.
	if p.Kind != kind+"List" {
		return page[T]{}, fmt.Errorf("the answer is a %q, and no such list", redact.Excerpt(p.Kind))
	}
	if p.Items == nil || slices.Contains(p.Items, nil) {
		return page[T]{}, errIncomplete
	}
	return p, nil
}
