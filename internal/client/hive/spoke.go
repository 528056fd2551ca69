package hive

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"scoper/internal/format/redact"
)

// Spoke is the API of one managed cluster. Client's methods say what each of these promises.
type Spoke interface {
	Get(ctx context.Context, ref Ref) (*Object, error)
	Labelled(ctx context.Context, kind Ref, selector string) ([]Ref, error)
	Patch(ctx context.Context, ref Ref, mergePatch string) error
	Delete(ctx context.Context, object Object) error
	Orphan(ctx context.Context, object Object) error
}

// Reach prepares a connection to a cluster, with the admin kubeconfig that Hive
// keeps for it. That of a dry run stores nothing either.
func (c *Client) Reach(ctx context.Context, cluster Cluster) (Spoke, error) {
	secret, err := c.Get(ctx, cluster.kubeconfig)
	if err != nil {
		return nil, err
	}
	if secret == nil {
		return nil, fmt.Errorf("%s is missing", cluster.kubeconfig)
	}

	config, err := configIn(*secret)
	if err != nil {
		return nil, fmt.Errorf("%s %w", cluster.kubeconfig, err)
	}
	if cluster.server != "" {
		config.Host = cluster.server
	}

	isDryRun := len(c.dryRun) > 0
	return newClient(config, isDryRun)
}

// configIn reads the kubeconfig of a Secret. Its error is to follow the Secret's name,
// and quotes nothing.
func configIn(secret Object) (*rest.Config, error) {
	errUnusable := errors.New("has no usable kubeconfig")

	encoded, _, _ := unstructured.NestedString(secret.Object, "data", "kubeconfig")
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, errUnusable
	}
	kubeconfig, err := clientcmd.Load(text)
	if err != nil {
		return nil, errUnusable
	}

	// Whoever may write the Secret must not get to run programs here, or to be sent files.
	for _, user := range kubeconfig.AuthInfos {
		runsProgram := user.Exec != nil || user.AuthProvider != nil
		readsFile := user.TokenFile != "" || user.ClientKey != "" || user.ClientCertificate != ""
		if runsProgram || readsFile {
			return nil, errors.New("has a kubeconfig that names a program or a file for its credentials")
		}
	}

	config, err := clientcmd.NewDefaultClientConfig(*kubeconfig, nil).ClientConfig()
	if err != nil {
		return nil, errUnusable
	}
	return config, nil
}

// Labelled names the objects of a kind that a label selector matches, in the kind's
// namespace if it has one.
func (c *Client) Labelled(ctx context.Context, kind Ref, selector string) ([]Ref, error) {
	client, err := c.clientFor(ctx, kind)
	if err != nil {
		return nil, fmt.Errorf("listing %ss: %w", kind.Kind, err)
	}

	found, err := client.List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, fmt.Errorf("listing %ss: %w", kind.Kind, redact.Error(err))
	}
	return RefsOf(found.Items), nil
}

// Patch applies a JSON merge patch to an object.
func (c *Client) Patch(ctx context.Context, ref Ref, mergePatch string) error {
	client, err := c.clientFor(ctx, ref)
	if err != nil {
		return fmt.Errorf("patching %s: %w", ref, err)
	}

	options := metav1.PatchOptions{DryRun: c.dryRun, FieldManager: fieldManager}
	_, err = client.Patch(ctx, ref.Name, types.MergePatchType, []byte(mergePatch), options)
	if err != nil {
		return fmt.Errorf("patching %s: %w", ref, redact.Error(err))
	}
	return nil
}

// Orphan is Delete, but the objects that this one owns stay.
func (c *Client) Orphan(ctx context.Context, object Object) error {
	return c.delete(ctx, object, new(metav1.DeletePropagationOrphan))
}
