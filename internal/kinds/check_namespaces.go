package kinds

// A check names, for each of its addon's namespaces, one other addon that lists it too.
// That is not a union of what each folder offers, as a narrowed tree requires. It is exact
// all the same, because namespaceReaders brings in every owner of a namespace whose
// owners change.

import (
	"maps"
	"slices"
	"sync/atomic"

	"scoper/internal/addon"
	"scoper/internal/checks"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// sharedNamespacesOf returns the addon's namespaces that another in the tree's scope lists too.
func sharedNamespacesOf(t *load.Tree, a *addon.Addon) []checks.SharedNamespace {
	namespaces := namespacesOf(a)
	if len(namespaces) == 0 {
		return nil
	}

	owners := namespaceOwners(t, a.Environment, namespaces)
	isOther := func(owner *addon.Addon) bool { return owner.Folder != a.Folder }

	var shared []checks.SharedNamespace
	for _, name := range namespaces {
		if i := slices.IndexFunc(owners[name], isOther); i >= 0 {
			other := owners[name][i]
			shared = append(shared, checks.SharedNamespace{Name: name, Folder: other.Folder, Other: other.Origin})
		}
	}

	return shared
}

// namespacesOf returns the namespaces that an addon creates, sorted, each once.
func namespacesOf(a *addon.Addon) []string {
	names := slices.Compact(slices.Sorted(slices.Values(a.Metadata.Namespaces)))

	// An item of the wrong type is read as empty.
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// namespaceOwners maps at least the given namespaces to the addons in the tree's scope
// that list them, in the order of their folders.
func namespaceOwners(t *load.Tree, environment string, namespaces []string) map[string][]*addon.Addon {
	type ownersKey struct{ environment string }

	searchIsQuicker := takeSearch(t, environment)
	if searchIsQuicker {
		candidates := t.Addons.MetadataMayMention(t.Scope(), environment, namespaces)

		return byNamespace(t.Narrow(candidates).AddonsIn(environment))
	}

	return load.CachedInScope(t, ownersKey{environment}, func() map[string][]*addon.Addon {
		return byNamespace(t.AddonsIn(environment))
	})
}

// takeSearch uses up one of an environment's searches, and reports whether there was one. A job
// for a few addons parses only the files that mention their namespaces. Beyond a few, whether
// they are loaded together or one by one, to parse all once is quicker.
func takeSearch(t *load.Tree, environment string) bool {
	const maxSearches = 4
	type searchesKey struct{ environment string }

	if t.Requested() > maxSearches {
		return false
	}

	searches := load.CachedInScope(t, searchesKey{environment}, func() *atomic.Int64 { return new(atomic.Int64) })

	return searches.Add(1) <= maxSearches
}

func byNamespace(addons []*addon.Addon) map[string][]*addon.Addon {
	owners := map[string][]*addon.Addon{}
	for _, a := range addons {
		for _, name := range namespacesOf(a) {
			owners[name] = append(owners[name], a)
		}
	}

	return owners
}

// namespaceReaders returns the folders that may list a namespace which a touched folder
// has gained or lost. It parses none of them.
func namespaceReaders(base, head *load.Tree, touched []string) []string {
	before := namespaceClaims(base, touched)
	after := namespaceClaims(head, touched)

	changed := map[string][]string{} // by environment
	for _, claim := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[claim] != after[claim] {
			changed[claim.environment] = append(changed[claim.environment], claim.namespace)
		}
	}

	// Touched folders are compared anyway.
	untouched := slices.DeleteFunc(slices.Clone(head.Folders()), func(folder string) bool {
		_, isTouched := slices.BinarySearch(touched, folder)

		return isTouched
	})

	var readers []string
	for environment, namespaces := range changed {
		readers = append(readers, head.Addons.MetadataMayMention(untouched, environment, namespaces)...)
	}

	return readers
}

// namespaceClaim says that the addon.yaml at a path lists a namespace.
type namespaceClaim struct {
	environment string
	namespace   string
	path        string
}

func namespaceClaims(t *load.Tree, folders []string) map[namespaceClaim]bool {
	claims := map[namespaceClaim]bool{}
	for _, a := range load.InParallel(folders, t.AddonsOf) {
		for _, name := range namespacesOf(a) {
			claims[namespaceClaim{environment: a.Environment, namespace: name, path: a.Path}] = true
		}
	}

	return claims
}

// namespaceSources gives the other owner of each shared namespace.
func (in checkInputs) namespaceSources() []graph.Source {
	var sources []graph.Source
	for _, shared := range in.SharedNamespaces {
		source := graph.FromValue(shared.Other, "namespaces", []string{shared.Name})
		source.Role = "shares " + shared.Name

		via := graph.NewID(Check, shared.Folder, in.Addon.Environment)
		sources = append(sources, graph.Through(via, source)...)
	}

	return sources
}
