package rollout

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/client/hive"
)

// ErrOvertaken means that a record's phase or commit changed after it was read.
var ErrOvertaken = errors.New("another job has changed the record")

// Store reads and writes the records of one shard.
type Store struct {
	Shard     hive.Shard
	Namespace string
}

func recordRef(namespace, name string) hive.Ref {
	return hive.Ref{
		APIVersion: apiVersion,
		Kind:       kind,
		Namespace:  namespace,
		Name:       name,
	}
}

func blankRecord(namespace, name string, spec Spec) *Record {
	return &Record{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiVersion, Kind: kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       spec,
	}
}

// Get returns the record of an addon, or a blank one if the shard has none. It
// refuses a record that this scoper might misread.
func (s Store) Get(ctx context.Context, addon, environment string) (*Record, error) {
	name := objectName(addon, environment)
	object, err := s.Shard.Get(ctx, recordRef(s.Namespace, name))
	if err != nil {
		return nil, err
	}
	if object == nil {
		return blankRecord(s.Namespace, name, Spec{Addon: addon, Environment: environment}), nil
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
	var decodeErrs []error

	err := s.Shard.List(ctx, recordRef(s.Namespace, ""), func(object hive.Object) {
		record, err := decode(object)
		if err != nil {
			decodeErrs = append(decodeErrs, err)
		} else if record.Status.SchemaVersion > 0 {
			records = append(records, record)
		}
	})
	return records, errors.Join(append(decodeErrs, err)...)
}

// maxWriteAttempts is how often Update writes a record that others write too.
const maxWriteAttempts = 4

// Update changes the status of a record, and returns the record as it was saved.
// It creates the record if it must, and writes nothing if nothing changes.
// After a conflict it reads the record again
// and repeats the change, or returns ErrOvertaken.
func (s Store) Update(ctx context.Context, record *Record, change func(*Status)) (*Record, error) {
	saved, err := s.write(ctx, record, change)

	for attempt := 1; isWriteConflict(err) && attempt < maxWriteAttempts; attempt++ {
		var current *Record
		current, err = s.reread(ctx, record)
		if err != nil {
			return nil, err
		}
		saved, err = s.write(ctx, current, change)
	}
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
	changed, err := deepCopy(record)
	if err != nil {
		return nil, err
	}

	changed.changeStatus(change)
	if hive.Digest(changed.Status) == hive.Digest(record.Status) {
		return record, nil
	}

	if err := s.createIfMissing(ctx, changed); err != nil {
		return nil, err
	}

	saved, err := s.saveStatus(ctx, changed)
	isDropped := isUnknownField(err) || err == nil && changed.Status.hasLaterFields() && !saved.Status.hasLaterFields()
	if feature := changed.Status.featureInUse(); isDropped && feature != "" {
		return nil, refuseOldCRD(feature)
	}
	if !isUnknownField(err) {
		return saved, err
	}

	changed.Status.dropOptionalFields()
	return s.saveStatus(ctx, changed)
}

func (s Store) saveStatus(ctx context.Context, record *Record) (*Record, error) {
	object, err := encode(record)
	if err != nil {
		return nil, err
	}

	saved, err := s.Shard.SaveStatus(ctx, object)
	if err != nil {
		return nil, err
	}
	return decode(saved)
}

// createIfMissing creates a record that is not on the shard yet, and gives it the
// shard's metadata. Only an existing object can be given a status.
func (s Store) createIfMissing(ctx context.Context, record *Record) error {
	if record.ResourceVersion != "" {
		return nil
	}

	object, err := encode(record)
	if err != nil {
		return err
	}
	object, err = s.Shard.Save(ctx, hive.WithoutServerFields(object))
	if err != nil {
		return err
	}
	created, err := decode(object)
	if err != nil {
		return err
	}

	record.ObjectMeta = created.ObjectMeta
	record.changeStatus(func(*Status) {}) // for the generation
	return nil
}

func deepCopy(record *Record) (*Record, error) {
	object, err := encode(record)
	if err != nil {
		return nil, err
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

	record.Status.upgrade()
	return record, nil
}
