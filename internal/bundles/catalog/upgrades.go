package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/crd"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci/spool"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// crdsField is where a CSV lists its CRDs.
const crdsField = "spec.customresourcedefinitions"

// Upgrade is one step that clusters take.
type Upgrade struct {
	From, To *inspect.Bundle
}

// Check finds what would break on clusters that take the upgrade, the CRD changes that
// the policy forbids, and the values that are still on the old version.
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

	return slices.Concat(findings, u.selectorChanges(), u.downgrade(), u.wayBack(), u.StaleVersions()), nil
}

// selectorChanges reports each Deployment that keeps its name and changes its selector.
func (u Upgrade) selectorChanges() finding.List {
	var findings finding.List
	for i, deployment := range u.To.Deployments {
		if change, isChanged := deployment.SelectorChange(u.From.Deployments); isChanged {
			findings = append(findings, u.To.CSV.Errorf(bundles.RuleSelector, inspect.SelectorField(i),
				"since %s, %s; "+bundles.SelectorAdvice, u.From.Name, change))
		}
	}
	return findings
}

// downgrade warns of a step to a lower version. OLM takes it like any other.
func (u Upgrade) downgrade() finding.List {
	if u.To.Version.GTE(u.From.Version) {
		return nil
	}

	return finding.List{u.To.CSV.Warnf(bundles.RuleGraph, "spec.version",
		"%s replaces %s, whose version is higher, so clusters go back; give it a version above %s",
		u.To.Name, u.From.Name, u.From.Version)}
}

// wayBack warns if the old bundle offers itself as an upgrade from the new one. That
// bundle has a warning of its own, but it is the new release that makes the harm real.
func (u Upgrade) wayBack() finding.List {
	if !u.To.Version.GT(u.From.Version) || !bundles.SkipRangeCovers(u.From.SkipRange, u.To.Version) {
		return nil
	}

	return finding.List{u.To.CSV.Warnf(bundles.RuleSkipRange, "spec.version",
		"%s lies in the olm.skipRange of the older %s, %s, so OLM may take clusters back to that; "+
			"choose a version outside the range, or take that bundle out of the channel",
		u.To.Version, u.From.Name, yamlfile.Quote(u.From.SkipRange))}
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

// CRDLosses warns of each CRD, served version and field that the upgrade takes away,
// and of each schema that it narrows.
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

		changes, err := breakingChanges(before, after)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			findings = append(findings, finding.Warnf(bundles.RuleCRDLoss, after.Path, 1,
				"since %s, the CRD %s %s; %s", u.From.Name, after.Name, change.Text, change.Advice))
		}
	}
	return findings, nil
}

// breakingChanges compares two releases of one CRD.
func breakingChanges(before, after inspect.CRD) ([]crd.Change, error) {
	if before.Sum == after.Sum {
		return nil, nil
	}

	old, oldErr := before.Object.Bytes()
	next, nextErr := after.Object.Bytes()
	if err := errors.Join(oldErr, nextErr); err != nil {
		return nil, err
	}
	return crd.Compare(old, next), nil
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
