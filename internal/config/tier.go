package config

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Tier is a deployment tier of GitLab. A group protects its environments by it.
type Tier string

// Tiers are compared by [Strictest].
const (
	Production  Tier = "production"
	Staging     Tier = "staging"
	Testing     Tier = "testing"
	Development Tier = "development"
	OtherTier   Tier = "other"
)

// strictestFirst orders the tiers by the protection that they need.
var strictestFirst = []Tier{Production, Staging, Testing, Development, OtherTier}

// Strictest returns the tier that needs the most protection. Of none, that is Production.
func Strictest(tiers []Tier) Tier {
	for _, tier := range strictestFirst {
		if slices.Contains(tiers, tier) {
			return tier
		}
	}

	return Production
}

// InReleaseOrder sorts environments as a release goes through them, with production last.
func (f Fleet) InReleaseOrder(environments []string) []string {
	rank := func(environment string) int { return slices.Index(strictestFirst, f.TierOf(environment)) }

	return slices.SortedFunc(slices.Values(environments), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b))
	})
}

// TierOf returns the tier of an environment: the configured one, or else the
// strictest that a word of its name stands for. A name that says nothing, such as
// "", gives Production, so that a wrong guess asks for too much approval and not too little.
func (f Fleet) TierOf(environment string) Tier {
	if tier := f.Environments[environment].Tier; tier != "" {
		return tier
	}

	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }

	var tiers []Tier
	for _, word := range strings.FieldsFunc(strings.ToLower(environment), isSeparator) {
		switch word {
		case "production", "prod", "prd", "live":
			tiers = append(tiers, Production)
		case "staging", "stage", "stg", "preprod":
			tiers = append(tiers, Staging)
		case "testing", "test", "integration", "int", "qa":
			tiers = append(tiers, Testing)
		case "development", "dev":
			tiers = append(tiers, Development)
		}
	}

	return Strictest(tiers)
}
