package config

import (
	"cmp"
	"net"
	"net/url"
	"slices"

	"scoper/internal/format/yamlfile"
)

const defaultOCMTokenURL = "https://sso.redhat.com/auth/realms/redhat-external/protocol/openid-connect/token"

// OCM says where the sku rule asks, and how to sign in to OpenShift Cluster Manager.
type OCM struct {
	URL          string            `json:"url,omitempty" doc:"The API, for every environment. Default: the environment's ocm.url, else Red Hat's API for integration, stage or production."`
	Environments map[string]string `json:"environments,omitempty" doc:"The API of single environments."`
	TokenURL     string            `json:"tokenURL,omitempty" doc:"The OpenID Connect token endpoint. Default: Red Hat's single sign-on."`
}

// TokenEndpoint returns where credentials are exchanged for a token.
func (o OCM) TokenEndpoint() string { return cmp.Or(o.TokenURL, defaultOCMTokenURL) }

// Publishing is the OCM to which the addons of one environment are published.
type Publishing struct {
	URL      string       `json:"url" must:"fill" example:"https://api.stage.openshift.com" doc:"The API. It has no default. Sign-in is as for checks.ocm."`
	Services []OCMService `json:"services,omitempty" enum:"clusters|addons" doc:"The services that get the addons. Default: clusters."`
}

// HasStatus reports whether the environment has shards or an OCM, which `scoper status` reads.
func (e Environment) HasStatus() bool { return len(e.Shards) > 0 || e.OCM != nil }

// OCMService is one of the two services of OCM that keep addons.
type OCMService string

// The addons service is the newer one.
const (
	ClustersService OCMService = "clusters"
	AddonsService   OCMService = "addons"
)

// ServicesInOrder returns the services, each once, the clusters service first.
func (p Publishing) ServicesInOrder() []OCMService {
	if len(p.Services) == 0 {
		return []OCMService{ClustersService}
	}

	all := []OCMService{ClustersService, AddonsService}

	return slices.DeleteFunc(all, func(service OCMService) bool { return !slices.Contains(p.Services, service) })
}

// QuotaOCM returns where the sku rule asks about an environment's addons, and the key that
// says so. The URL is empty if nothing does, since a guess would send credentials to production.
func (c *Config) QuotaOCM(environment string) (ocm OCM, key string) {
	settings := c.Checks.OCM
	publishing := c.Environments[environment].OCM

	ocm = OCM{URL: cmp.Or(settings.URL, redHatOCMs[environment]), TokenURL: settings.TokenEndpoint()}
	key = "checks.ocm.url"

	switch {
	case settings.Environments[environment] != "":
		ocm.URL = settings.Environments[environment]
		key = yamlfile.Child("checks.ocm.environments", environment)
	case settings.URL == "" && publishing != nil:
		ocm.URL = publishing.URL
		key = yamlfile.Child("environments", environment) + ".ocm.url"
	}

	return ocm, key
}

// redHatOCMs are only ever read from. Publishing has no default.
var redHatOCMs = map[string]string{
	"integration": "https://api.integration.openshift.com",
	"stage":       "https://api.stage.openshift.com",
	"production":  "https://api.openshift.com",
}

func (v *validator) checkPublishing(field string, publishing Publishing) {
	v.checkOCMAddress(field+".url", publishing.URL)

	if publishing.Services != nil && len(publishing.Services) == 0 {
		v.errorf(field+".services", "services is empty; name clusters, addons or both, or remove %s", field)
	}
}

// checkOCM checks every address of OCM, since tokens are sent to them.
func (v *validator) checkOCM(ocm OCM) {
	v.checkOCMAddress("checks.ocm.url", ocm.URL)
	v.checkOCMAddress("checks.ocm.tokenURL", ocm.TokenURL)
	for name, address := range ocm.Environments {
		v.checkOCMAddress("checks.ocm.environments."+name, address)
	}
}

func (v *validator) checkOCMAddress(field, address string) {
	if address != "" && !isSafeForSecrets(address) {
		v.errorf(field, "%s must be an https:// address without credentials; http:// is for this machine only", field)
	}
}

// isSafeForSecrets reports whether requests to an address are encrypted or stay
// on this machine, and the address itself holds no credentials.
func isSafeForSecrets(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return false
	}

	switch parsed.Scheme {
	case "https":
		return true
	case "http":
		host := parsed.Hostname()
		return host == "localhost" || net.ParseIP(host).IsLoopback()
	default:
		return false
	}
}
