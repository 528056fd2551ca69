package inspect

import (
	"fmt"
	"path"
	"regexp"
	"sync"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

// checkInstall looks for what passes OLM's validators and fails on a cluster. None of it
// keeps the bundle out of a catalog.
func (r *reader) checkInstall(files []bundles.File) error {
	r.checkWebhooks()
	r.checkMaxOpenShiftVersion()
	r.checkAPIsAreServed(files)
	r.checkSkipRangeEnd()
	r.checkFileNames(files)
	r.checkAnnotationsSize()

	for _, m := range r.manifests {
		if err := r.checkObjectSize(m); err != nil {
			return err
		}
	}
	return nil
}

// takeDeployments copies the names and selectors of the CSV's deployments to the bundle.
func (r *reader) takeDeployments() {
	if r.csv.typed == nil {
		return
	}

	for _, listed := range r.csv.typed.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		r.Deployments = append(r.Deployments, bundles.Deployment{Name: listed.Name, Selector: listed.Spec.Selector})
	}
}

// SelectorField locates, in Bundle.CSV, the selector of an item of Bundle.Deployments.
func SelectorField(index int) string {
	return fmt.Sprintf("%s[%d].spec.selector", deploymentsField, index)
}

const deploymentsField = "spec.install.spec.deployments"

// notInConfigMapKey matches a character that the key of a ConfigMap cannot hold.
var notInConfigMapKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^-._a-zA-Z0-9]`)
})

// checkFileNames warns of the names that OLM cannot use as they are. It unpacks a bundle's
// image into a ConfigMap, with a key for each file. A flat bundle has no image.
func (r *reader) checkFileNames(files []bundles.File) {
	if r.source.Flat {
		return
	}

	for _, file := range files {
		if character := notInConfigMapKey().FindString(path.Base(file.Path)); character != "" {
			r.report(finding.Warnf(bundles.RuleFileName, file.Path, 1,
				"the file's name holds %q, so OLM from before August 2025 cannot unpack the bundle; "+
					"use only letters, digits, '-', '_' and '.'", character))
		}
	}
}
