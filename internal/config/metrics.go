package config

import (
	"net"
	"net/url"
	"strings"
)

// CarriesToken reports whether the metrics token may be sent to the URL.
func (m Metrics) CarriesToken() bool {
	return CarriesToken(m.URL)
}

// CarriesToken reports whether a token may be sent to a URL: over HTTPS, or to this machine.
func CarriesToken(rawURL string) bool {
	address, err := url.Parse(rawURL)
	if err != nil {
		return false
	}

	host := address.Hostname()

	return address.Scheme == "https" || strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
