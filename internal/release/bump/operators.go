package bump

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/bundles"
)

// AllOperators stands for every operator of an addon's index.
const AllOperators = "*"

// chooseOperators returns the operators that the request means. Flat bundles count
// as an operator named after their folder.
func (r Request) chooseOperators(layout bundles.Layout) ([]bundles.Operator, error) {
	all := slices.Concat(layout.Operators, []bundles.Operator{{Name: bundles.FlatDir, Bundles: layout.Flat}})
	all = slices.DeleteFunc(all, func(o bundles.Operator) bool { return len(o.Bundles) == 0 })
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no bundle to start from; bump copies the newest in main/, in bundles/ "+
			"or in the folder itself. Run it where the addon's bundles are kept, or copy a first one to main/VERSION", r.Dir)
	}

	names := r.Operators
	if len(names) == 0 {
		return r.ownOperator(all)
	}

	var chosen []bundles.Operator
	for _, operator := range all {
		isInIndex := operator.Name != bundles.FlatDir || len(all) == 1
		if slices.Contains(names, nameOf(operator)) || slices.Contains(names, AllOperators) && isInIndex {
			chosen = append(chosen, operator)
		}
	}
	for _, name := range names {
		if name != AllOperators && !slices.Contains(namesOf(all), name) {
			return nil, fmt.Errorf("%s has no operator named %q; it has %s", r.Dir, name, strings.Join(namesOf(all), ", "))
		}
	}

	if r.Upstream != nil && len(chosen) > 1 {
		return nil, errors.New("--from gives the manifests of one operator; name one with --operator")
	}
	return chosen, nil
}

// ownOperator returns the operator that is the addon itself, and no dependency.
func (r Request) ownOperator(all []bundles.Operator) ([]bundles.Operator, error) {
	if len(all) == 1 {
		return all, nil
	}

	// bundles/ may be left over from before the addon had main/.
	usesFlat := slices.ContainsFunc(r.Addons, func(a *addon.Addon) bool { return a.HasFlatBundles })
	own := slices.DeleteFunc(slices.Clone(all), func(o bundles.Operator) bool {
		return isDependency(o) || o.Name == bundles.FlatDir && !usesFlat
	})
	if len(own) != 1 {
		return nil, fmt.Errorf("%s has several operators; choose with --operator: %s", r.Dir, strings.Join(namesOf(all), ", "))
	}
	return own, nil
}

func isDependency(operator bundles.Operator) bool {
	return !slices.Contains([]string{"", bundles.MainDir, bundles.FlatDir}, operator.Name)
}

// nameOf returns an operator's folder, from the addon's.
func nameOf(operator bundles.Operator) string {
	if operator.Name == "" {
		return "."
	}
	return operator.Name
}

func namesOf(operators []bundles.Operator) []string {
	names := make([]string, len(operators))
	for i, operator := range operators {
		names[i] = nameOf(operator)
	}
	return names
}
