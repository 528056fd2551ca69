package rollout

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"

	"scoper/internal/client/hive"
)

// ErrOvertaken means that a record's phase or commit changed after it was read.
var ErrOvertaken = errors.New("another job has changed the record")

// Store reads and writes the records of one shard.
type Store struct {
	Shard     *hive.Shard
	Namespace string
}

func (s Store) ref(name string) hive.Ref {
	return hive.Ref{
		APIVersion: apiVersion,
		Kind:       kind,
		Namespace:  s.Namespace,
		Name:       name,
	}
}

// Get returns the record of an addon, or a blank one if the shard has none. It
// refuses a record that this scoper might misread.
func (s Store) Get(ctx context.Context, addon, environment string) (*Record, error) {
	name := objectName(addon, environment)
	object, err := s.Shard.Get(ctx, s.ref(name))
	if err != nil {
		return nil, err
	}
	if object == nil {
		return &Record{
			TypeMeta:   metav1.TypeMeta{APIVersion: apiVersion, Kind: kind},
			ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name},
			Spec:       Spec{Addon: addon, Environment: environment},
		}, nil
	}

	record, err := decode(*object)
	if err != nil {
		return nil, err
	}
	if record.Spec.Addon != addon || record.Spec.Environment != environment {
		return nil, Refuse(UnreadableRecord,
			"record %s is about %s in %s", name, record.Spec.Addon, record.Spec.Environment)
	}
	return record, record.CheckReadable()
}

// List returns every record that scoper has written a status to, including
// those that CheckReadable refuses.
func (s Store) List(ctx context.Context) ([]*Record, error) {
	var records []*Record
	err := hive.List(ctx, s.Shard, s.ref(""), func(record *Record) {
		if record.Status.SchemaVersion > 0 {
			records = append(records, record)
		}
	})
	return records, err
}

// Update changes the status of a record, and returns the record as it was saved.
// It creates the record if it must. After a conflict it reads the record again
// and repeats the change, or returns ErrOvertaken.
func (s Store) Update(ctx context.Context, record *Record, change func(*Status)) (*Record, error) {
	var saved *Record
	isRetry := false

	err := retry.OnError(retry.DefaultBackoff, isWriteConflict, func() error {
		var err error
		current := record
		if isRetry {
			current, err = s.reread(ctx, record)
			if err != nil {
				return err
			}
		}
		isRetry = true

		saved, err = s.write(ctx, current, change)
		return err
	})
	return saved, err
}

func isWriteConflict(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// reread returns the shard's present copy of a record, or ErrOvertaken if that
// has another phase or commit.
func (s Store) reread(ctx context.Context, old *Record) (*Record, error) {
	current, err := s.Get(ctx, old.Spec.Addon, old.Spec.Environment)
	if err != nil {
		return nil, err
	}

	if current.Status.Phase != old.Status.Phase || current.Status.Commit != old.Status.Commit {
		return nil, ErrOvertaken
	}
	return current, nil
}

// write makes one attempt to save a changed status. It leaves record as it is.
func (s Store) write(ctx context.Context, record *Record, change func(*Status)) (*Record, error) {
	changed, err := s.copyOrCreate(ctx, record)
	if err != nil {
		return nil, err
	}
	changed.changeStatus(change)

	object, err := encode(changed)
	if err != nil {
		return nil, err
	}
	saved, err := s.Shard.SaveStatus(ctx, object)
	if err != nil {
		return nil, err
	}
	return decode(saved)
}

// copyOrCreate returns a deep copy of a record. It first creates one that is not
// on the shard yet, because only an existing object can be given a status.
func (s Store) copyOrCreate(ctx context.Context, record *Record) (*Record, error) {
	object, err := encode(record)
	if err != nil {
		return nil, err
	}

	if record.ResourceVersion == "" {
		object, err = s.Shard.Save(ctx, hive.WithoutServerFields(object))
		if err != nil {
			return nil, err
		}
	}
	return decode(object)
}

func encode(record *Record) (hive.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(record)
	return hive.Object{Object: fields}, err
}

func decode(object hive.Object) (*Record, error) {
	record := new(Record)
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, record)
	if err != nil {
		return nil, Refuse(UnreadableRecord, "record %s: %v", object.GetName(), err)
	}
	return record, nil
}
