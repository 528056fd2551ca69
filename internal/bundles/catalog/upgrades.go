package catalog

import (
	"bytes"
	"encoding/json"
	"errors"

	"scoper/internal/bundles"
	"scoper/internal/bundles/crd"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci/spool"
	"scoper/internal/config"
	"scoper/internal/finding"
)

// crdsField is where a CSV lists its CRDs.
const crdsField = "spec.customresourcedefinitions"

// Upgrade is one step that clusters take.
type Upgrade struct {
	From, To *inspect.Bundle
}

// Check finds what the upgrade takes from the CRDs, the CRD changes that the policy
// forbids, and the values that are still on the old version.
func (u Upgrade) Check(policy config.BundlePolicy) (finding.List, error) {
	findings, err := u.CRDLosses()
	if err != nil {
		return nil, err
	}

	if policy.ForbidCRDChanges {
		changes, err := u.CRDChanges()
		if err != nil {
			return nil, err
		}
		findings = append(findings, changes...)
	}

	return append(findings, u.StaleVersions()...), nil
}

// StaleVersions warns of the images and annotations of the new bundle that are
// still on the old one's version. A bundle with spec.replaces knows that version,
// and has been checked when it was read, so this checks only one without.
func (u Upgrade) StaleVersions() finding.List {
	if u.To.Replaces != "" {
		return nil
	}
	return u.To.StaleVersions(u.From.Version.String())
}

// CRDLosses warns of each CRD, served version and field that the upgrade takes away.
func (u Upgrade) CRDLosses() (finding.List, error) {
	var findings finding.List
	for _, before := range u.From.CRDs {
		after, kept := findCRD(u.To, before.Name)
		if !kept {
			findings = append(findings, u.To.CSV.Warnf(bundles.RuleCRDLoss, crdsField,
				"the CRD %s of %s is no longer shipped; nothing will look after its objects on clusters that upgrade",
				before.Name, u.From.Name))
			continue
		}

		losses, err := lossesBetween(before, after)
		if err != nil {
			return nil, err
		}
		for _, loss := range losses {
			findings = append(findings, finding.Warnf(bundles.RuleCRDLoss, after.Path, 1,
				"since %s, the CRD %s %s; restore it, or migrate the objects that use it first",
				u.From.Name, after.Name, loss))
		}
	}
	return findings, nil
}

// lossesBetween describes the served versions and fields that before has and after lacks.
func lossesBetween(before, after inspect.CRD) ([]string, error) {
	if before.Sum == after.Sum {
		return nil, nil
	}

	var oldObject, newObject map[string]any
	oldErr := decodeBlob(before.Object, &oldObject)
	newErr := decodeBlob(after.Object, &newObject)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	return crd.Losses(crd.ShapeOf(oldObject), crd.ShapeOf(newObject)), nil
}

// CRDChanges reports each CRD that the upgrade adds, removes or alters.
func (u Upgrade) CRDChanges() (finding.List, error) {
	const advice = "and policy.forbidCRDChanges allows no change; undo it, or waive this rule for the addon"

	var findings finding.List
	for _, after := range u.To.CRDs {
		before, existed := findCRD(u.From, after.Name)
		if !existed {
			findings = append(findings, finding.Errorf(bundles.RuleCRDChange, after.Path, 1,
				"the CRD %s is new since %s, %s", after.Name, u.From.Name, advice))
			continue
		}

		same, err := sameSpec(before, after)
		if err != nil {
			return nil, err
		}
		if !same {
			findings = append(findings, finding.Errorf(bundles.RuleCRDChange, after.Path, 1,
				"the CRD %s differs from that of %s, %s", after.Name, u.From.Name, advice))
		}
	}

	for _, before := range u.From.CRDs {
		if _, kept := findCRD(u.To, before.Name); !kept {
			findings = append(findings, u.To.CSV.Errorf(bundles.RuleCRDChange, crdsField,
				"the CRD %s of %s is gone, %s", before.Name, u.From.Name, advice))
		}
	}
	return findings, nil
}

// sameSpec reports whether two CRDs have the same spec. It ignores their
// metadata, in which generators record their own version.
func sameSpec(a, b inspect.CRD) (bool, error) {
	if a.Sum == b.Sum {
		return true, nil
	}

	var objectA, objectB struct {
		Spec json.RawMessage `json:"spec"`
	}
	errA := decodeBlob(a.Object, &objectA)
	errB := decodeBlob(b.Object, &objectB)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	return bytes.Equal(objectA.Spec, objectB.Spec), nil
}

// decodeBlob decodes the JSON in a blob.
func decodeBlob(blob spool.Blob, into any) error {
	return json.NewDecoder(blob.Reader()).Decode(into)
}

func findCRD(bundle *inspect.Bundle, name string) (inspect.CRD, bool) {
	for _, definition := range bundle.CRDs {
		if definition.Name == name {
			return definition, true
		}
	}
	return inspect.CRD{}, false
}
