package config

import "regexp"

// Policy holds the conventions of one site: the organization that owns the repository.
type Policy struct {
	AddonPolicy
	BundlePolicy
}

// AddonPolicy holds a site's rules about addon metadata.
type AddonPolicy struct {
	NamespacePrefix     string            `json:"namespacePrefix,omitempty" doc:"Every namespace begins with this."`
	NamespaceExceptions []string          `json:"namespaceExceptions,omitempty" doc:"Namespaces that need not have the prefix."`
	Channels            []string          `json:"channels,omitempty" doc:"The values that defaultChannel may have."`
	ContactDomains      []string          `json:"contactDomains,omitempty" doc:"Owners and notifications are written Name <user@domain>, with one of these domains."`
	QuayRepoPattern     string            `json:"quayRepoPattern,omitempty" doc:"A regular expression that quayRepo must match."`
	TestHarnessPattern  string            `json:"testHarnessPattern,omitempty" doc:"A regular expression that testHarness must match."`
	IndexImagePattern   string            `json:"indexImagePattern,omitempty" doc:"A regular expression that indexImage and packageImage must match."`
	LatestImagesetOnly  bool              `json:"latestImagesetOnly,omitempty" doc:"addonImageSetVersion is latest or null, never a version."`
	BundleParameters    map[string]string `json:"bundleParameters,omitempty" doc:"The only bundleParameters that addons may set, each with a regular expression for its value."`
	PromoteFrom         map[string]string `json:"promoteFrom,omitempty" doc:"For an environment, the one in which a release must have been first, as in production: stage."`
}

// BundlePolicy is the part of policy about bundles and indexes.
type BundlePolicy struct {
	SingleBundle       bool `json:"singleBundle" doc:"Each operator has one bundle, which skips all earlier versions by olm.skipRange alone."`
	RelatedImagesExist bool `json:"relatedImagesExist" doc:"The images that a CSV names must exist."`
	ForbidCRDChanges   bool `json:"forbidCRDChanges" doc:"No upgrade may add, remove or alter a CRD."`

	Validators []Validator     `json:"validators,omitempty" enum:"operatorhubv2|capabilities|categories|good-practices|objects" doc:"The optional validators of operator-framework/api that bundles must pass."`
	Scorecard  []ScorecardTest `json:"scorecard,omitempty" enum:"basic-check-spec|olm-crds-have-validation|olm-crds-have-resources|olm-spec-descriptors|olm-status-descriptors" doc:"The tests of operator-sdk's scorecard that bundles must pass."`
}

// Validator names an optional validator of operator-framework/api.
type Validator string

// These need nothing but a bundle's files.
const (
	OperatorHubValidator   Validator = "operatorhubv2"
	CapabilitiesValidator  Validator = "capabilities"
	CategoriesValidator    Validator = "categories"
	GoodPracticesValidator Validator = "good-practices"
	ObjectsValidator       Validator = "objects"
)

// ScorecardTest names a test of operator-sdk's scorecard.
type ScorecardTest string

// These need no cluster.
const (
	ExamplesHaveSpec   ScorecardTest = "basic-check-spec"
	CRDsHaveValidation ScorecardTest = "olm-crds-have-validation"
	CRDsHaveResources  ScorecardTest = "olm-crds-have-resources"
	SpecDescriptors    ScorecardTest = "olm-spec-descriptors"
	StatusDescriptors  ScorecardTest = "olm-status-descriptors"
)

// checkPolicy checks that the policy's regular expressions compile, and that it can be met.
func (v *validator) checkPolicy(policy AddonPolicy) {
	v.checkRegexp("policy.quayRepoPattern", policy.QuayRepoPattern)
	v.checkRegexp("policy.testHarnessPattern", policy.TestHarnessPattern)
	v.checkRegexp("policy.indexImagePattern", policy.IndexImagePattern)
	for name, pattern := range policy.BundleParameters {
		v.checkRegexp("policy.bundleParameters."+name, pattern)
	}
	v.checkPromoteFrom(policy.PromoteFrom)
}

// checkPromoteFrom checks that each chain of environments starts somewhere.
func (v *validator) checkPromoteFrom(promoteFrom map[string]string) {
	for environment, earlier := range promoteFrom {
		field := "policy.promoteFrom." + environment
		if earlier == "" {
			v.errorf(field, "%s must name the environment that comes before", field)
		}

		for range len(promoteFrom) {
			if earlier == environment {
				v.errorf(field, "%s leads back to %s, so no release could ever get there", field, environment)
				break
			}
			earlier = promoteFrom[earlier]
		}
	}
}

func (v *validator) checkRegexp(field, pattern string) {
	if _, err := regexp.Compile(pattern); err != nil {
		v.errorf(field, "%s is not a regular expression: %v", field, err)
	}
}
