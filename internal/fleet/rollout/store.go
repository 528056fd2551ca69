package rollout

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"

	"scoper/internal/client/hive"
)

// ErrOvertaken means that a record's phase or commit changed after it was read.
var ErrOvertaken = errors.New("another job has changed the record")

// Store is the records of one shard.
type Store struct {
	Shard     *hive.Shard
	Namespace string
}

func (s Store) ref(name string) hive.Ref {
	return hive.Ref{APIVersion: apiVersion, Kind: kind, Namespace: s.Namespace, Name: name}
}

// Get returns the record of an addon, or a blank one if the shard has none.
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
		return nil, Refuse(UnreadableRecord, "record %s is about %s in %s", name, record.Spec.Addon, record.Spec.Environment)
	}
	return record, record.Readable()
}

// List returns every record that scoper has written a status to, Readable or not.
func (s Store) List(ctx context.Context) ([]*Record, error) {
	var records []*Record
	err := hive.List(ctx, s.Shard, s.ref(""), func(record *Record) {
		if record.Status.SchemaVersion > 0 {
			records = append(records, record)
		}
	})
	return records, err
}

// Update changes the status of a record, which it creates if it must. After a
// conflict it applies change to the fresh record, unless that was overtaken.
func (s Store) Update(ctx context.Context, record *Record, change func(*Status)) (*Record, error) {
	var saved *Record
	stale := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	base := record
	err := retry.OnError(retry.DefaultBackoff, stale, func() (err error) {
		if base == nil {
			if base, err = s.Get(ctx, record.Spec.Addon, record.Spec.Environment); err != nil {
				return err
			}
			if base.Status.Phase != record.Status.Phase || base.Status.Commit != record.Status.Commit {
				return ErrOvertaken
			}
		}
		saved, err = s.write(ctx, base, change)
		base = nil
		return err
	})
	return saved, err
}

func (s Store) write(ctx context.Context, record *Record, change func(*Status)) (*Record, error) {
	object, err := encode(record)
	if err == nil && record.ResourceVersion == "" {
		object, err = s.Shard.Save(ctx, hive.Bare(object))
	}
	if err != nil {
		return nil, err
	}
	next, err := decode(object)
	if err != nil {
		return nil, err
	}
	next.change(change)
	if object, err = encode(next); err != nil {
		return nil, err
	}
	if object, err = s.Shard.SaveStatus(ctx, object); err != nil {
		return nil, err
	}
	return decode(object)
}

// The types of a record's conditions.
const (
	conditionReady    = "Ready"
	conditionDeployed = "Deployed"
	conditionMigrated = "Migrated"
	conditionBlocked  = "Blocked"
)

// change alters the status, and brings what follows from it up to date.
func (r *Record) change(change func(*Status)) {
	status := &r.Status
	status.SchemaVersion, status.ObservedGeneration = schemaVersion, r.Generation
	change(status)
	if status.Health == "" {
		status.Health = Unknown
	}
	ready := truth(status.Health == Healthy)
	if status.Health == Unknown {
		ready = metav1.ConditionUnknown
	}
	status.setCondition(conditionReady, ready, string(status.Health), "")
	if status.Phase != "" {
		status.setCondition(conditionMigrated, truth(status.Phase.Switched()), string(status.Phase), "")
	}
}

// SetDeployed says whether the reachable clusters have synced the recorded commit.
func (s *Status) SetDeployed(deployed bool, reason string) {
	s.setCondition(conditionDeployed, truth(deployed), reason, "")
}

// Deployed reports whether the deploy of the recorded commit succeeded.
func (s Status) Deployed() bool { return meta.IsStatusConditionTrue(s.Conditions, conditionDeployed) }

// Blocked says why the last job stopped, or "" if it succeeded.
func (s Status) Blocked() string {
	if c := meta.FindStatusCondition(s.Conditions, conditionBlocked); c != nil && c.Status == metav1.ConditionTrue {
		return c.Message
	}
	return ""
}

func (s *Status) setCondition(name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&s.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: fmt.Sprintf("%.2000s", message), ObservedGeneration: s.ObservedGeneration,
	})
}

func truth(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func encode(record *Record) (hive.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(record)
	return hive.Object{Object: fields}, err
}

func decode(object hive.Object) (*Record, error) {
	record := new(Record)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, record); err != nil {
		return nil, Refuse(UnreadableRecord, "record %s: %v", object.GetName(), err)
	}
	return record, nil
}
