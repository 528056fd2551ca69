package config

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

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
}

// Checks tunes the rules.
type Checks struct {
	Severity     map[string]string `json:"severity" enum:"error|warning|off" doc:"Gives a rule another severity, or turns it off."`
	Waivers      []Waiver          `json:"waivers" doc:"Rules that do not apply to one addon."`
	UniqueFields []string          `json:"uniqueFields" enum:"id|label|name|ocmQuotaName|operatorName|targetNamespace|quayRepo|testHarness" doc:"No two addons of an environment share a value of these fields. Default: id, label and name."`
	FailOnSkip   SkipPolicy        `json:"failOnSkip" enum:"never|online|always" doc:"Whether a network rule that is not asked fails: never (the default), online (unless --offline is given) or always."`
	OCM          OCM               `json:"ocm" doc:"Where the sku rule asks."`
}

// Unique lists the fields whose values an addon must have to itself, sorted.
func (c Checks) Unique() []string {
	if c.UniqueFields == nil {
		return []string{"id", "label", "name"}
	}
	return slices.Compact(slices.Sorted(slices.Values(c.UniqueFields)))
}

// Waiver turns one rule off for one addon.
type Waiver struct {
	Rule         string   `json:"rule" must:"fill" doc:"The rule's name or alias."`
	Addon        string   `json:"addon" must:"fill" doc:"The name of the addon's folder."`
	Environments []string `json:"environments" doc:"Default: all."`
	Reason       string   `json:"reason" must:"fill" doc:"Why the rule does not apply."`
}

// SkipPolicy says when a network rule that is not asked is a failure.
type SkipPolicy string

// Fails reports whether it is one in a run that is offline, or is not.
func (p SkipPolicy) Fails(offline bool) bool { return p == "always" || p == "online" && !offline }

// OCM locates OpenShift Cluster Manager.
type OCM struct {
	URL          string            `json:"url,omitempty" doc:"The API, for every environment. Default: Red Hat's integration, stage or production API, by the environment's name."`
	Environments map[string]string `json:"environments,omitempty" doc:"The API of single environments."`
	TokenURL     string            `json:"tokenURL,omitempty" doc:"The OpenID Connect token endpoint. Default: Red Hat's single sign-on."`
}

// In returns the two addresses that an environment uses.
func (o OCM) In(environment string) OCM {
	usual := "https://api.openshift.com"
	if environment == "integration" || environment == "stage" {
		usual = "https://api." + environment + ".openshift.com"
	}
	return OCM{
		URL:      cmp.Or(o.Environments[environment], o.URL, usual),
		TokenURL: cmp.Or(o.TokenURL, "https://sso.redhat.com/auth/realms/redhat-external/protocol/openid-connect/token"),
	}
}

func (c *Config) validateChecks() finding.List {
	var findings finding.List
	fault := func(field, format string, args ...any) {
		findings = append(findings, c.Origin.Errorf(rule, field, "%s "+format, append([]any{field}, args...)...))
	}
	p, ocm := c.Policy, c.Checks.OCM
	patterns := map[string]string{"quayRepoPattern": p.QuayRepoPattern, "testHarnessPattern": p.TestHarnessPattern, "indexImagePattern": p.IndexImagePattern}
	for name, pattern := range p.BundleParameters {
		patterns["bundleParameters."+name] = pattern
	}
	for key, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			fault("policy."+key, "is not a regular expression: %v", err)
		}
	}
	addresses := map[string]string{"url": ocm.URL, "tokenURL": ocm.TokenURL}
	for name, address := range ocm.Environments {
		addresses["environments."+name] = address
	}
	for key, address := range addresses {
		if address != "" && !mayCarrySecrets(address) {
			fault("checks.ocm."+key, "must be an https:// address without credentials; http:// is for this machine only")
		}
	}
	for i, waiver := range c.Checks.Waivers {
		if waiver.Environments != nil && len(waiver.Environments) == 0 {
			fault(yamlfile.Item("checks.waivers", i)+".environments", "is empty; name some, or leave the key out for all")
		}
	}
	return findings
}

func mayCarrySecrets(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.User != nil {
		return false
	}
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// ResolveRules replaces each rule that the configuration names by names[rule].
// One that names lacks gives an *Error.
func (c *Config) ResolveRules(names map[string]string) error {
	var findings finding.List
	resolve := func(field, given string) string {
		name, known := names[given]
		if !known {
			hint := cmp.Or(finding.DidYouMean(given, slices.Sorted(maps.Keys(names))), "; scoper check --list shows the rules")
			findings = append(findings, c.Origin.Errorf(rule, field, "there is no rule %s%s", yamlfile.Quote(given), hint))
		}
		return cmp.Or(name, given)
	}
	severity, spelling := map[string]string{}, map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(c.Checks.Severity)) {
		field := yamlfile.Child("checks.severity", given)
		name := resolve(field, given)
		if other, twice := spelling[name]; twice {
			findings = append(findings, c.Origin.Errorf(rule, field, "%s and %s are the same rule; keep one of the two", other, given))
		}
		severity[name], spelling[name] = c.Checks.Severity[given], given
	}
	c.Checks.Severity = severity
	for i := range c.Checks.Waivers {
		waiver := &c.Checks.Waivers[i]
		waiver.Rule = resolve(yamlfile.Item("checks.waivers", i)+".rule", waiver.Rule)
	}
	if len(findings) > 0 {
		return &Error{findings}
	}
	return nil
}
