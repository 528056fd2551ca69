package checks

import (
	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "unique-names", Alias: "AM0016", judge: uniqueNames,
		Summary: "No two catalog sources, secrets, credentials requests or channels of a file share a name; a repeated namespace or variable warns"})
}

func uniqueNames(a *audit) {
	own := a.Addon.File
	secretName := func(s addon.Secret) string { return s.Name }
	distinct(a, a.fault, own, "credentialsRequests", ".name", a.meta.CredentialsRequests, func(r addon.CredentialsRequest) string { return r.Name })
	distinct(a, a.fault, own, "channels", ".name", a.meta.Channels, func(c addon.Channel) string { return c.Name })
	distinct(a, a.fault, own, "secrets", ".name", a.meta.Secrets, secretName)
	distinct(a, a.warn, own, "namespaces", "", a.meta.Namespaces, func(name string) string { return name })
	for _, l := range a.layers() {
		const catalogs = "additionalCatalogSources"
		distinct(a, a.fault, l.File, "config.secrets", ".name", l.Config.Secrets, secretName)
		distinct(a, a.warn, l.File, "config.env", ".name", l.Config.Env, func(v addon.EnvVar) string { return v.Name })
		distinct(a, a.fault, l.File, catalogs, ".name", l.AdditionalCatalogSources, func(s addon.CatalogSource) string { return s.Name })
		for i, source := range l.AdditionalCatalogSources {
			if source.Name == "addon-"+a.meta.ID+"-catalog" && (a.Addon.Legacy || a.Addon.IndexImage() != "") {
				a.fault(l.Origin, item(catalogs, i, "name"), "%s is the name of the addon's own catalog source; choose another", source.Name)
			}
		}
	}
}

// distinct reports each element of a list whose name an earlier one has.
func distinct[T any](a *audit, report func(yamlfile.Origin, string, string, ...any), file addon.File, list, key string, elements []T, name func(T) string) {
	a.sound(file, list)
	seen := map[string]bool{}
	for i, element := range elements {
		if field := yamlfile.Item(list, i) + key; seen[name(element)] && a.sound(file, field) {
			report(file.Origin, field, "%s is in %s twice; rename or remove one", name(element), list)
		}
		seen[name(element)] = true
	}
}
