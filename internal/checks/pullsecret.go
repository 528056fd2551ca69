package checks

import (
	"cmp"
	"slices"

	"scoper/internal/addon"
)

func init() {
	register(Rule{
		Name:    "pull-secret",
		Alias:   "AM0017",
		Summary: "pullSecretName names one of config.secrets, once an imageset has overridden either",
		check:   checkPullSecret,
	})
}

// checkPullSecret pairs each pullSecretName with the secrets that it is used
// with. An imageset may override the name, the secrets, or both.
func checkPullSecret(c *checker) {
	metadata := c.metadataFile()
	release := c.Addon.Release

	for _, file := range c.valuesFiles() {
		if file.imageset == nil {
			continue
		}

		switch {
		case file.PullSecretName != "":
			checkPullSecretIsListed(c, file, file)
		case file.imageset == release:
			// Only the imageset in force is paired with the name in addon.yaml.
			// Older ones were used with an older addon.yaml.
			checkPullSecretIsListed(c, metadata, file)
		}
	}

	usesImagesets := c.metadata.ImagesetPin.Text != ""
	if !usesImagesets {
		checkPullSecretIsListed(c, metadata, metadata)
		return
	}
	if release == nil && metadata.PullSecretName != "" {
		c.skipAfterError("the imageset in force is not known")
	}
}

// checkPullSecretIsListed looks for the pullSecretName of nameFile among the secrets
// of secretsFile, or among those of addon.yaml if secretsFile has none.
func checkPullSecretIsListed(c *checker, nameFile, secretsFile valuesFile) {
	const field = "pullSecretName"
	if c.skipIfInvalid(nameFile.File, field) {
		return
	}
	name := nameFile.PullSecretName
	if name == "" {
		return
	}

	if c.skipIfInvalid(secretsFile.File, "config") {
		return
	}
	secrets := secretsFile.Config.Secrets
	secretsPath := secretsFile.Path
	if len(secrets) == 0 {
		if c.skipIfInvalid(c.Addon.File, "config", "secrets") {
			return
		}
		secrets = slices.Concat(c.metadata.Config.Secrets, c.metadata.Secrets)
		secretsPath = c.Addon.Path
	}

	names := secretNames(secrets)
	if slices.Contains(names, name) {
		return
	}

	list := "config.secrets"
	if secretsPath != nameFile.Path {
		list += " of " + secretsPath
	}
	hint := didYouMeanOr(name, names, "add the secret there")
	c.report(nameFile.Origin, field, "pullSecretName %s is not in %s%s", name, list, hint)
}

// secretNames lists each secret's own name, and the one that it has on a cluster.
func secretNames(secrets []addon.Secret) []string {
	var names []string
	for _, secret := range secrets {
		nameOnCluster := cmp.Or(secret.DestinationSecretName, secret.Name)
		names = append(names, secret.Name, nameOnCluster)
	}
	return names
}
