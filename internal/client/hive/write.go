package hive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
)

// Get returns an object, or nil if the shard serves its kind and has no such object.
func (s *Shard) Get(ctx context.Context, ref Ref) (*Object, error) {
	resource, err := s.resource(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ref, err)
	}
	object, err := resource.Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) { // a proxy's 404 page proves nothing
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ref, err)
	}
	return object, nil
}

// SelectorSyncSet returns the SelectorSyncSet of that name, or nil.
func (s *Shard) SelectorSyncSet(ctx context.Context, name string) (*SyncSet, error) {
	object, err := s.Get(ctx, SelectorSyncSetRef(name))
	if object == nil {
		return nil, err
	}
	return &SyncSet{*object}, nil
}

// Save creates an object that has no resourceVersion. One that has replaces
// exactly that version, or fails with a conflict.
func (s *Shard) Save(ctx context.Context, object Object) (Object, error) {
	return s.save(ctx, object, s.dryRun)
}

func (s *Shard) save(ctx context.Context, object Object, dryRun []string) (Object, error) {
	const strict = metav1.FieldValidationStrict
	return s.write(ctx, object, func(resource dynamic.ResourceInterface) (*Object, error) {
		if object.GetResourceVersion() == "" {
			return resource.Create(ctx, &object, metav1.CreateOptions{DryRun: dryRun, FieldManager: fieldManager, FieldValidation: strict})
		}
		return resource.Update(ctx, &object, metav1.UpdateOptions{DryRun: dryRun, FieldManager: fieldManager, FieldValidation: strict})
	})
}

// SaveStatus replaces the status of exactly that version of an object. A field
// that the shard's CRD would drop is an error.
func (s *Shard) SaveStatus(ctx context.Context, object Object) (Object, error) {
	return s.write(ctx, object, func(resource dynamic.ResourceInterface) (*Object, error) {
		return resource.UpdateStatus(ctx, &object, metav1.UpdateOptions{DryRun: s.dryRun, FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict})
	})
}

// Apply makes the shard hold want, and returns what it then holds. live is what
// the caller read and judged, or nil if there was nothing.
//
// A SelectorSyncSet is replaced whole, and only if it is still that version: a
// field left by an earlier owner would go on reaching clusters. Other objects
// have fields that controllers own, and are applied server-side.
func (s *Shard) Apply(ctx context.Context, live *Object, want Object) (Object, error) {
	return s.apply(ctx, live, want, s.dryRun)
}

// Preview returns what Apply would, and stores nothing.
func (s *Shard) Preview(ctx context.Context, live *Object, want Object) (Object, error) {
	return s.apply(ctx, live, want, []string{metav1.DryRunAll})
}

func (s *Shard) apply(ctx context.Context, live *Object, want Object, dryRun []string) (Object, error) {
	want = Bare(want)
	if !RefOf(want).IsSelectorSyncSet() {
		return s.write(ctx, want, func(resource dynamic.ResourceInterface) (*Object, error) {
			return resource.Apply(ctx, want.GetName(), &want, metav1.ApplyOptions{DryRun: dryRun, FieldManager: fieldManager, Force: true})
		})
	}
	if live != nil {
		want.SetUID(live.GetUID())
		want.SetResourceVersion(live.GetResourceVersion())
		want.SetFinalizers(live.GetFinalizers())
	}
	return s.save(ctx, want, dryRun)
}

// Delete deletes exactly that version of an object, or fails with a conflict.
func (s *Shard) Delete(ctx context.Context, object Object) error {
	uid, version := object.GetUID(), object.GetResourceVersion()
	resource, err := s.resource(ctx, RefOf(object))
	if err == nil {
		err = resource.Delete(ctx, object.GetName(), metav1.DeleteOptions{
			DryRun: s.dryRun, Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version},
		})
	}
	if err != nil {
		return fmt.Errorf("deleting %s: %w", RefOf(object), err)
	}
	return nil
}

func (s *Shard) write(ctx context.Context, object Object, send func(dynamic.ResourceInterface) (*Object, error)) (Object, error) {
	resource, err := s.resource(ctx, RefOf(object))
	var stored *Object
	if err == nil {
		stored, err = send(resource)
	}
	if err != nil {
		if HoldsSecrets(object) {
			err = withoutValues(err)
		}
		return Object{}, fmt.Errorf("writing %s: %w", RefOf(object), err)
	}
	return *stored, nil
}

// withoutValues keeps a rejection's reason and fields, and drops the server's
// wording, which can quote what was sent.
func withoutValues(err error) error {
	var rejected *apierrors.StatusError
	// Admission policies answer Forbidden too, and they have read the object.
	byRBAC := apierrors.IsForbidden(err) && strings.Contains(err.Error(), `is forbidden: User "`)
	if !errors.As(err, &rejected) || byRBAC || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return err
	}
	status := rejected.Status()
	words := []string{fmt.Sprintf("the server answered %d %s", status.Code, status.Reason)}
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			words = append(words, cause.Field)
		}
	}
	status.Message = strings.Join(words, ", ") + " (its message is hidden, as it may quote a Secret)"
	return &apierrors.StatusError{ErrStatus: status}
}
