package hive

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"scoper/internal/format/redact"
)

// Save creates an object that has no resourceVersion. If it has one, Save
// replaces exactly that version, or fails with a conflict.
func (c *Client) Save(ctx context.Context, object Object) (Object, error) {
	return c.save(ctx, object, c.dryRun)
}

// save is Save with the given value for the API's dryRun option.
func (c *Client) save(ctx context.Context, object Object, dryRun []string) (Object, error) {
	return c.write(ctx, object, func(client dynamic.ResourceInterface) (*Object, error) {
		if object.GetResourceVersion() == "" {
			return client.Create(ctx, &object, metav1.CreateOptions{
				DryRun:          dryRun,
				FieldManager:    fieldManager,
				FieldValidation: metav1.FieldValidationStrict,
			})
		}
		return client.Update(ctx, &object, metav1.UpdateOptions{
			DryRun:          dryRun,
			FieldManager:    fieldManager,
			FieldValidation: metav1.FieldValidationStrict,
		})
	})
}

// SaveStatus replaces the status of exactly that version of an object. A field
// that the shard's CRD would drop is an error.
func (c *Client) SaveStatus(ctx context.Context, object Object) (Object, error) {
	return c.write(ctx, object, func(client dynamic.ResourceInterface) (*Object, error) {
		return client.UpdateStatus(ctx, &object, metav1.UpdateOptions{
			DryRun:          c.dryRun,
			FieldManager:    fieldManager,
			FieldValidation: metav1.FieldValidationStrict,
		})
	})
}

// Apply makes the shard hold want, and returns what it then holds. live is the
// version that the caller read and checked, or nil if there was none.
//
// A SelectorSyncSet is replaced entirely, because a field left by an earlier
// owner would go on reaching clusters, and only if it is still at the version of
// live. Other objects have fields that controllers own, so they are written with
// server-side apply.
func (c *Client) Apply(ctx context.Context, live *Object, want Object) (Object, error) {
	return c.apply(ctx, live, want, c.dryRun)
}

// Preview returns what Apply would, and stores nothing.
func (c *Client) Preview(ctx context.Context, live *Object, want Object) (Object, error) {
	return c.apply(ctx, live, want, []string{metav1.DryRunAll})
}

// apply is Apply with the given value for the API's dryRun option.
func (c *Client) apply(
	ctx context.Context, live *Object, want Object, dryRun []string,
) (Object, error) {
	want = WithoutServerFields(want)
	if !RefOf(want).IsSelectorSyncSet() {
		return c.applyServerSide(ctx, want, dryRun)
	}

	// With live's identity, save replaces that version. Without it, save creates.
	if live != nil {
		want.SetUID(live.GetUID())
		want.SetResourceVersion(live.GetResourceVersion())
		want.SetFinalizers(live.GetFinalizers())
	}
	return c.save(ctx, want, dryRun)
}

// applyServerSide sets the fields that object has, even those that another
// manager owns, and leaves other managers' remaining fields alone.
func (c *Client) applyServerSide(
	ctx context.Context, object Object, dryRun []string,
) (Object, error) {
	return c.write(ctx, object, func(client dynamic.ResourceInterface) (*Object, error) {
		return client.Apply(ctx, object.GetName(), &object, metav1.ApplyOptions{
			DryRun:       dryRun,
			FieldManager: fieldManager,
			Force:        true,
		})
	})
}

// Delete deletes exactly that version of an object, or fails with a conflict.
func (c *Client) Delete(ctx context.Context, object Object) error {
	return c.delete(ctx, object, nil)
}

// delete is Delete with a policy for the object's dependents, which may be nil.
func (c *Client) delete(ctx context.Context, object Object, dependents *metav1.DeletionPropagation) error {
	ref := RefOf(object)
	client, err := c.clientFor(ctx, ref)
	if err != nil {
		return fmt.Errorf("deleting %s: %w", ref, err)
	}

	options := metav1.DeleteOptions{
		DryRun:            c.dryRun,
		PropagationPolicy: dependents,
		Preconditions: &metav1.Preconditions{
			UID:             new(object.GetUID()),
			ResourceVersion: new(object.GetResourceVersion()),
		},
	}
	if err := client.Delete(ctx, ref.Name, options); err != nil {
		return fmt.Errorf("deleting %s: %w", ref, redact.Error(err))
	}
	return nil
}

// write calls send with the client for an object's kind and namespace, and
// returns what the server stored.
func (c *Client) write(
	ctx context.Context, object Object, send func(dynamic.ResourceInterface) (*Object, error),
) (Object, error) {
	client, err := c.clientFor(ctx, RefOf(object))
	if err != nil {
		return Object{}, writeError(object, err)
	}

	stored, err := send(client)
	if err != nil {
		return Object{}, writeError(object, err)
	}
	return *stored, nil
}

// writeError says which object could not be written, without quoting a Secret.
func writeError(object Object, err error) error {
	if HoldsSecrets(object) {
		err = withoutValues(err)
	}
	return fmt.Errorf("writing %s: %w", RefOf(object), redact.Error(err))
}
