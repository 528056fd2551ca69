package addon

import "cmp"

// Merged returns addon.yaml with the Release's overrides in their places. Lists never merge.
//
// What is rendered falls back on addon.yaml where the imageset's value is empty. What only
// OCM reads is the imageset's even then.
func (a *Addon) Merged() Metadata {
	merged := a.Metadata
	merged.Icon = a.Icon()
	merged.IndexImage = a.IndexImage()
	merged.Config.Env = a.Metadata.Env()
	merged.SubscriptionConfig = nil

	if a.Release == nil {
		return merged
	}
	imageset := a.Release.Overrides

	merged.Parameters = unlessAbsent(imageset.Parameters, merged.Parameters)
	merged.Requirements = unlessAbsent(imageset.Requirements, merged.Requirements)
	merged.SubOperators = unlessAbsent(imageset.SubOperators, merged.SubOperators)

	merged.PullSecretName = cmp.Or(imageset.PullSecretName, merged.PullSecretName)
	merged.AdditionalCatalogSources = unlessEmpty(imageset.AdditionalCatalogSources, merged.AdditionalCatalogSources)
	merged.Config.Env = unlessEmpty(imageset.Env(), merged.Config.Env)
	merged.Config.Secrets = unlessEmpty(imageset.Config.Secrets, merged.Config.Secrets)

	return merged
}

func unlessAbsent[T any](override, fallback []T) []T {
	if override == nil {
		return fallback
	}

	return override
}

func unlessEmpty[T any](override, fallback []T) []T {
	if len(override) == 0 {
		return fallback
	}

	return override
}
