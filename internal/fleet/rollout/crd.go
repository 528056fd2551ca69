package rollout

// The first CRD, that of release dc1cb5f, drops every status field that was added later.
// Deploys and migrations go on without those. The features that depend on them refuse.

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
)

// Kind names the kind of a Record, whose CRD every shard needs.
func Kind() hive.Ref { return hive.Ref{APIVersion: apiVersion, Kind: kind} }

// CheckCRD refuses if a shard has the first CRD. It stores nothing. An API server that
// does not validate fields passes, and the Store then finds out at its first write.
func CheckCRD(ctx context.Context, shards Shards, site Site, feature string) error {
	const dryRun = true
	shard, err := shards.Connect(site.Shard, dryRun)
	if err != nil {
		return err
	}

	// No addon has a record of this name, which lacks a dot.
	probe := blankRecord(site.Namespace, "crd-probe", Spec{Addon: "none", Environment: "none"})
	probe.Status.Handover = &Release{}
	object, err := encode(probe)
	if err != nil {
		return err
	}

	_, err = shard.Save(ctx, object)
	if isUnknownField(err) {
		return refuseOldCRD(feature)
	}
	return err
}

func refuseOldCRD(feature string) error {
	return Refuse(OldCRD, "the shard's AddonRollout CRD is too old for %s; "+
		"run `kubectl apply -f deploy/crd.yaml` there, from this release of scoper", feature)
}

// isUnknownField reports whether strict validation has refused a write.
func isUnknownField(err error) bool {
	isRejection := apierrors.IsBadRequest(err) || apierrors.IsInvalid(err)
	return isRejection && strings.Contains(err.Error(), "unknown field")
}

// featureInUse names a feature whose state the first CRD would drop, or is "" if the
// status has none.
func (s Status) featureInUse() string {
	switch {
	case s.Handover != nil:
		return "a handover to the reconciler"
	case s.Soak != nil || len(s.HealthyReleases) > 0 || len(s.Rejected) > 0:
		return "health gates"
	case s.Migration != nil && s.Migration.UIDsRecorded > 0:
		return "clusterAccess"
	}
	return ""
}

// hasLaterFields reports whether the first CRD would drop any of the status.
func (s Status) hasLaterFields() bool {
	hasIgnored := s.Migration != nil && len(s.Migration.Ignored) > 0
	return s.featureInUse() != "" || s.Version != "" || len(s.Pruned) > 0 || hasIgnored
}

// dropOptionalFields clears the later fields that only make reports better.
func (s *Status) dropOptionalFields() {
	s.Version = ""
	s.Pruned = nil
	if s.Migration != nil {
		s.Migration.Ignored = nil
	}
}
