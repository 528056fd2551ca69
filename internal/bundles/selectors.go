package bundles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SelectorAdvice says what follows from a SelectorChange, and what to do.
const SelectorAdvice = "a selector is immutable, so the upgrade never finishes: restore it, or rename the Deployment"

// Deployment is what an upgrade must keep of one of a CSV's deployments.
type Deployment struct {
	Name     string
	Selector *metav1.LabelSelector
}

// SelectorChange describes how the deployment's selector differs from that of its
// namesake in an earlier release. It reports false if there is none, or they are equal.
func (d Deployment) SelectorChange(earlier []Deployment) (string, bool) {
	for _, old := range earlier {
		// A deployment without a selector was never created, or never will be.
		if old.Name != d.Name || old.Selector == nil || d.Selector == nil {
			continue
		}

		// The API server compares them so too: even the order of expressions counts.
		if !equality.Semantic.DeepEqual(old.Selector, d.Selector) {
			return fmt.Sprintf("the Deployment %s changes its selector from %q to %q",
				d.Name, describeSelector(old.Selector), describeSelector(d.Selector)), true
		}
	}
	return "", false
}

// describeSelector keeps the order of expressions, which Kubernetes' own form sorts away.
func describeSelector(selector *metav1.LabelSelector) string {
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		terms = append(terms, key+"="+selector.MatchLabels[key])
	}

	for _, expression := range selector.MatchExpressions {
		term := expression.Key + " " + string(expression.Operator)
		if len(expression.Values) > 0 {
			term += " (" + strings.Join(expression.Values, ", ") + ")"
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, ", ")
}
