package checks

import (
	"cmp"
	"slices"

	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "pull-secret", Alias: "AM0017", judge: pullSecret,
		Summary: "pullSecretName names one of config.secrets, once an imageset has overridden either"})
}

func pullSecret(a *audit) {
	own, release := a.metadataLayer(), a.Addon.Release
	for _, l := range a.layers()[1:] {
		// addon.yaml's name is held against the imageset in force alone: older ones had an older addon.yaml.
		if l.PullSecretName != "" {
			secretIsListed(a, l, l)
		} else if l.imageset == release {
			secretIsListed(a, own, l)
		}
	}
	if a.meta.ImagesetPin.Text == "" {
		secretIsListed(a, own, own)
	} else if release == nil && own.PullSecretName != "" {
		a.skip("the imageset in force is not known")
	}
}

// secretIsListed looks for one file's pullSecretName among the secrets of
// another, or among those of addon.yaml if that has none.
func secretIsListed(a *audit, naming, listing layer) {
	name := naming.PullSecretName
	if !a.sound(naming.File, "pullSecretName") || name == "" || !a.sound(listing.File, "config") {
		return
	}
	secrets := listing.Config.Secrets
	if len(secrets) == 0 {
		if listing = a.metadataLayer(); !a.has("config", "secrets") {
			return
		}
		secrets = slices.Concat(a.meta.Config.Secrets, a.meta.Secrets)
	}
	var names []string
	for _, secret := range secrets {
		names = append(names, secret.Name, cmp.Or(secret.DestinationSecretName, secret.Name))
	}
	if slices.Contains(names, name) {
		return
	}
	list := "config.secrets"
	if listing.Path != naming.Path {
		list += " of " + listing.Path
	}
	a.fault(naming.Origin, "pullSecretName", "pullSecretName %s is not in %s%s", name, list, cmp.Or(finding.DidYouMean(name, names), "; add the secret there"))
}
