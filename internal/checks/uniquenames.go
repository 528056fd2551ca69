package checks

import (
	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:  "unique-names",
		Alias: "AM0016",
		Summary: "No two catalog sources, secrets, credentials requests or channels of a file share a name; " +
			"a repeated namespace or variable warns",
		check: checkUniqueNames,
	})
}

// namedList is a list in a file whose items should all have different names.
type namedList struct {
	field string
	names []string
	// itemsAreNames is set for a list of plain names. The items of any other list
	// have their name under the key "name".
	itemsAreNames bool
	// onlyWarns is set if a repeated name is not an error.
	onlyWarns bool
}

func checkUniqueNames(c *checker) {
	for _, list := range metadataLists(c.metadata) {
		checkNoRepeats(c, c.Addon.File, list)
	}

	for _, file := range c.valuesFiles() {
		for _, list := range overridableLists(file.Overrides) {
			checkNoRepeats(c, file.File, list)
		}
		checkOwnCatalogNameIsFree(c, file)
	}
}

// metadataLists returns the lists that only addon.yaml has.
func metadataLists(metadata *addon.Metadata) []namedList {
	return []namedList{
		{
			field: "credentialsRequests",
			names: namesOf(metadata.CredentialsRequests, func(r addon.CredentialsRequest) string { return r.Name }),
		},
		{
			field: "channels",
			names: namesOf(metadata.Channels, func(c addon.Channel) string { return c.Name }),
		},
		{
			field: "secrets",
			names: namesOf(metadata.Secrets, func(s addon.Secret) string { return s.Name }),
		},
		{
			field:         "namespaces",
			names:         metadata.Namespaces,
			itemsAreNames: true,
			onlyWarns:     true,
		},
	}
}

// overridableLists returns the lists that both addon.yaml and an imageset may have.
func overridableLists(values *addon.Overrides) []namedList {
	return []namedList{
		{
			field: "config.secrets",
			names: namesOf(values.Config.Secrets, func(s addon.Secret) string { return s.Name }),
		},
		{
			field:     "config.env",
			names:     namesOf(values.Config.Env, func(v addon.EnvVar) string { return v.Name }),
			onlyWarns: true,
		},
		{
			field: "additionalCatalogSources",
			names: namesOf(values.AdditionalCatalogSources, func(s addon.CatalogSource) string { return s.Name }),
		},
	}
}

func namesOf[T any](items []T, nameOf func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	return names
}

// checkNoRepeats reports each item of a list whose name an earlier item has.
func checkNoRepeats(c *checker, file addon.File, list namedList) {
	// The rule is incomplete if any item is invalid, but it checks the others.
	c.skipIfInvalid(file, list.field)

	seen := map[string]bool{}
	for i, name := range list.names {
		if !seen[name] {
			seen[name] = true
			continue
		}

		field := yamlfile.Item(list.field, i)
		if !list.itemsAreNames {
			field += ".name"
		}
		if c.skipIfInvalid(file, field) {
			continue
		}

		const message = "%s is in %s twice; rename or remove one"
		if list.onlyWarns {
			c.warn(file.Origin, field, message, name, list.field)
		} else {
			c.report(file.Origin, field, message, name, list.field)
		}
	}
}

// checkOwnCatalogNameIsFree checks that no additional catalog source takes the
// name of the one that is rendered for the addon's own catalog.
func checkOwnCatalogNameIsFree(c *checker, file valuesFile) {
	hasOwnCatalog := c.Addon.HasFlatBundles || c.Addon.IndexImage() != ""
	if !hasOwnCatalog {
		return
	}

	ownName := "addon-" + c.metadata.ID + "-catalog"
	for i, source := range file.AdditionalCatalogSources {
		if source.Name == ownName {
			c.report(file.Origin, itemField("additionalCatalogSources", i, "name"),
				"%s is the name of the addon's own catalog source; choose another", source.Name)
		}
	}
}
