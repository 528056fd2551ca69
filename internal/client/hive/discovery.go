package hive

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// resourceFor returns the API resource under which the shard serves the kind of
// ref. The error is ErrUnknownKind if there is none.
func (c *Client) resourceFor(ctx context.Context, ref Ref) (metav1.APIResource, error) {
	resources, err := c.discover(ctx, ref.APIVersion)
	if err != nil {
		return metav1.APIResource{}, err
	}

	for _, resource := range resources {
		isSubresource := strings.Contains(resource.Name, "/")
		if resource.Kind == ref.Kind && !isSubresource {
			return resource, nil
		}
	}
	return metav1.APIResource{}, fmt.Errorf("%s %s: %w", ref.APIVersion, ref.Kind, ErrUnknownKind)
}

// discover returns the resources of an API version, or none if the shard does not
// serve it. Only resources are cached. client-go's discovery package could do this,
// but it registers every built-in type each time scoper starts.
func (c *Client) discover(ctx context.Context, apiVersion string) ([]metav1.APIResource, error) {
	if cached, ok := c.discovered.Load(apiVersion); ok {
		return cached.([]metav1.APIResource), nil
	}

	var served metav1.APIResourceList
	err := decode(c.rest.Get().AbsPath(apiPath(apiVersion)).Do(ctx), &served)
	if apierrors.IsNotFound(err) {
		return nil, c.confirmNotServed(ctx, apiVersion)
	}
	if err != nil {
		return nil, err
	}

	isBlank := func(resource metav1.APIResource) bool { return resource.Name == "" || resource.Kind == "" }
	if served.APIResources == nil || slices.ContainsFunc(served.APIResources, isBlank) {
		return nil, fmt.Errorf("the resources of %s: %w", apiVersion, errIncomplete)
	}

	c.discovered.Store(apiVersion, served.APIResources)
	return served.APIResources, nil
}

// confirmNotServed returns nil if the shard's list of API groups lacks a version.
// The API server's 404 for such a version is plain text, just like a proxy's. An
// error is never a NotFound, since nothing has been shown to be absent.
func (c *Client) confirmNotServed(ctx context.Context, apiVersion string) error {
	unexplained := fmt.Errorf("%s is answered with 404, which may come from a proxy", apiPath(apiVersion))

	var list metav1.APIGroupList
	err := decode(c.rest.Get().AbsPath("/apis").Do(ctx), &list)
	if apierrors.IsNotFound(err) {
		return unexplained
	}
	if err != nil {
		return errors.Join(unexplained, err)
	}

	served := []string{"v1"} // the core group is not listed
	for _, group := range list.Groups {
		if len(group.Versions) == 0 {
			return unexplained
		}
		for _, version := range group.Versions {
			served = append(served, version.GroupVersion)
		}
	}

	isComplete := list.Groups != nil && !slices.Contains(served, "")
	if !isComplete || slices.Contains(served, apiVersion) {
		return unexplained
	}
	return nil
}

// apiPath returns the URL path of an API version. The core group, which has no
// name, has a prefix of its own.
func apiPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return path.Join("/apis", apiVersion)
	}
	return path.Join("/api", apiVersion)
}
