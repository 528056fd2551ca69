package config

import (
	"cmp"
	"net"
	"net/url"
)

const defaultOCMTokenURL = "https://sso.redhat.com/auth/realms/redhat-external/protocol/openid-connect/token"

// OCM locates OpenShift Cluster Manager.
type OCM struct {
	URL          string            `json:"url,omitempty" doc:"The API, for every environment. Default: Red Hat's integration, stage or production API, by the environment's name."`
	Environments map[string]string `json:"environments,omitempty" doc:"The API of single environments."`
	TokenURL     string            `json:"tokenURL,omitempty" doc:"The OpenID Connect token endpoint. Default: Red Hat's single sign-on."`
}

// ForEnvironment returns the URL and the TokenURL that an environment uses, with defaults filled in.
func (o OCM) ForEnvironment(environment string) OCM {
	return OCM{
		URL:      cmp.Or(o.Environments[environment], o.URL, defaultOCMURL(environment)),
		TokenURL: cmp.Or(o.TokenURL, defaultOCMTokenURL),
	}
}

// defaultOCMURL returns Red Hat's API for an environment. Any name but
// integration and stage gets the production API.
func defaultOCMURL(environment string) string {
	if environment == "integration" || environment == "stage" {
		return "https://api." + environment + ".openshift.com"
	}
	return "https://api.openshift.com"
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
