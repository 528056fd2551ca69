package hive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const accessReviewsPath = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"

// Permission is one verb on one resource, in a namespace or else in all.
type Permission struct {
	Verb        string `json:"verb"`
	Group       string `json:"group"`
	Resource    string `json:"resource"`
	Subresource string `json:"subresource,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
}

// Object names what the permission is about, as in "leases.coordination.k8s.io in scoper".
func (p Permission) Object() string {
	resource := schema.GroupResource{Group: p.Group, Resource: p.Resource}
	object := path.Join(resource.String(), p.Subresource)
	if p.Namespace != "" {
		object += " in " + p.Namespace
	}
	return object
}

// accessReview is a SelfSubjectAccessReview.
type accessReview struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		ResourceAttributes Permission `json:"resourceAttributes"`
	} `json:"spec"`
	Status *struct {
		Allowed bool `json:"allowed"`
	} `json:"status,omitempty"`
}

// Allows asks whether the connection's user has a permission. The shard stores nothing.
func (c *Client) Allows(ctx context.Context, permission Permission) (bool, error) {
	question := accessReview{APIVersion: "authorization.k8s.io/v1", Kind: "SelfSubjectAccessReview"}
	question.Spec.ResourceAttributes = permission
	body, _ := json.Marshal(question) // it holds only strings

	request := c.rest.Post().AbsPath(accessReviewsPath).SetHeader("Content-Type", "application/json").Body(body)

	var answer accessReview
	if err := decode(request.Do(ctx), &answer); err != nil {
		return false, fmt.Errorf("asking for permissions: %w", err)
	}
	if answer.Status == nil {
		return false, errors.New("asking for permissions: the answer is no access review")
	}
	return answer.Status.Allowed, nil
}

// Serves reports whether the shard has the kind that ref names.
func (c *Client) Serves(ctx context.Context, ref Ref) (bool, error) {
	_, err := c.resourceFor(ctx, ref)
	if errors.Is(err, ErrUnknownKind) {
		return false, nil
	}
	return err == nil, err
}

// Kinds lists the kinds of Hive that scoper reads or writes.
func Kinds() []Ref {
	return []Ref{
		SelectorSyncSetRef(""),
		SyncSetKind(),
		{APIVersion: hiveAPI, Kind: "ClusterDeployment"},
		{APIVersion: hiveInternalAPI, Kind: "ClusterSync"},
	}
}
