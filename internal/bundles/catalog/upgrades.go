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
	"scoper/internal/finding"
)

// Upgrade is one step that clusters take.
type Upgrade struct {
	From, To *inspect.Bundle
}

// Upgrades lists the step to each bundle of each channel, once: from the bundle
// that it replaces, else from the version before it.
func (c Catalog) Upgrades() []Upgrade {
	var upgrades []Upgrade
	for _, pkg := range c {
		for _, channel := range pkg.Channels {
			for i, entry := range channel.Entries {
				step := Upgrade{pkg.bundle(entry.Replaces), entry.Bundle}
				if step.From == nil && i > 0 {
					step.From = channel.Entries[i-1].Bundle
				}
				if step.From != nil && !slices.Contains(upgrades, step) {
					upgrades = append(upgrades, step)
				}
			}
		}
	}
	return upgrades
}

// Stale finds what is still on the previous version in a bundle that cannot
// tell by itself, since it replaces nothing.
func (u Upgrade) Stale() finding.List {
	if u.To.Replaces != "" {
		return nil
	}
	return u.To.Stale(u.From.Version.String())
}

// CRDLosses warns of each CRD, served version and field that the upgrade takes away.
func (u Upgrade) CRDLosses() (finding.List, error) {
	var findings finding.List
	for _, before := range u.From.CRDs {
		after, kept := findCRD(u.To, before.Name)
		if !kept {
			findings = append(findings, u.To.CSV.Warnf(bundles.RuleCRDLoss, "spec.customresourcedefinitions",
				"the CRD %s of %s is no longer shipped; nothing will look after its objects on clusters that upgrade", before.Name, u.From.Name))
			continue
		}
		if before.Sum == after.Sum {
			continue
		}
		var old, current crd.Shape
		if err := errors.Join(decode(before.Shape, &old), decode(after.Shape, &current)); err != nil {
			return nil, err
		}
		for _, loss := range crd.Losses(old, current) {
			findings = append(findings, finding.Warnf(bundles.RuleCRDLoss, after.Path, 1,
				"since %s, the CRD %s %s; restore it, or migrate the objects that use it first", u.From.Name, after.Name, loss))
		}
	}
	return findings, nil
}

// CRDChanges reports each CRD that the upgrade adds, removes or alters.
func (u Upgrade) CRDChanges() (finding.List, error) {
	const advice = "and policy.forbidCRDChanges allows no change; undo it, or waive this rule for the addon"
	var findings finding.List
	for _, after := range u.To.CRDs {
		if before, existed := findCRD(u.From, after.Name); !existed {
			findings = append(findings, finding.Errorf(bundles.RuleCRDChange, after.Path, 1, "the CRD %s is new since %s, %s", after.Name, u.From.Name, advice))
		} else if same, err := sameSpec(before, after); err != nil {
			return nil, err
		} else if !same {
			findings = append(findings, finding.Errorf(bundles.RuleCRDChange, after.Path, 1, "the CRD %s differs from that of %s, %s", after.Name, u.From.Name, advice))
		}
	}
	for _, before := range u.From.CRDs {
		if _, kept := findCRD(u.To, before.Name); !kept {
			findings = append(findings, u.To.CSV.Errorf(bundles.RuleCRDChange, "spec.customresourcedefinitions",
				"the CRD %s of %s is gone, %s", before.Name, u.From.Name, advice))
		}
	}
	return findings, nil
}

// sameSpec looks past metadata, in which generators record their own version.
func sameSpec(a, b inspect.CRD) (bool, error) {
	if a.Sum == b.Sum {
		return true, nil
	}
	var first, second struct {
		Spec json.RawMessage `json:"spec"`
	}
	err := errors.Join(decode(a.Object, &first), decode(b.Object, &second))
	return bytes.Equal(first.Spec, second.Spec), err
}

func decode(blob spool.Blob, into any) error { return json.NewDecoder(blob.Reader()).Decode(into) }

func findCRD(bundle *inspect.Bundle, name string) (inspect.CRD, bool) {
	if i := slices.IndexFunc(bundle.CRDs, func(c inspect.CRD) bool { return c.Name == name }); i >= 0 {
		return bundle.CRDs[i], true
	}
	return inspect.CRD{}, false
}
