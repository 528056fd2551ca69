package checks

import (
	"fmt"

	"scoper/internal/bundles"
	"scoper/internal/format/yamlfile"
)

// operator returns the bundles of the addon's operator, oldest first: those of
// this repository, else those of its package in the index image. If there
// should be some and they cannot be had, it records a skip.
func (a *audit) operator() []bundles.Facts {
	if !a.readsIndex() {
		return a.Bundles
	}
	index := a.pullIndex()
	if index.missing != "" {
		a.skip(index.missing)
		return nil
	}
	if !a.has("operatorName") {
		return nil
	}
	all := index.packages[a.meta.OperatorName]
	if len(all) == 0 {
		a.skip("the index image has no package " + a.meta.OperatorName)
	}
	return all
}

// readable returns the bundles whose CSV could be read, and records a skip for the others.
func (a *audit) readable(all []bundles.Facts) []bundles.Facts {
	var read []bundles.Facts
	for _, b := range all {
		if b.Name == "" {
			a.skip("the CSV in " + b.Folder + " cannot be read")
		} else {
			read = append(read, b)
		}
	}
	return read
}

// head returns the operator's bundle with the greatest version.
func (a *audit) head() (bundles.Facts, bool) {
	all := a.operator()
	head, ok := bundles.Head(all)
	if !ok && len(all) > 0 {
		a.readable([]bundles.Facts{head})
	}
	return head, ok
}

// headWorkload is head for the rules that read what it installs.
func (a *audit) headWorkload() (bundles.Facts, bool) {
	head, ok := a.head()
	if ok && head.Workload == nil {
		a.skip("the index image does not hold the whole CSV of " + head.Name)
	}
	return head, ok && head.Workload != nil
}

// bundleFault reports a fault in a bundle's file. If the bundle is in an index
// image, the only line that the author can edit is the one that names the image.
func (a *audit) bundleFault(b bundles.Facts, at yamlfile.Origin, field, format string, args ...any) {
	if at.Path != "" {
		a.fault(at, field, format, args...)
		return
	}
	a.fault(a.index.file.Origin, indexField, "in the index image, %s: %s", b.Name, fmt.Sprintf(format, args...))
}
