package config

import (
	"net"
	"net/url"
	"strings"
)

// CarriesToken reports whether a token may be sent to the URL: over HTTPS, or to this machine.
func (m Metrics) CarriesToken() bool {
	address, err := url.Parse(m.URL)
	if err != nil {
		return false
	}

	host := address.Hostname()

	return address.Scheme == "https" || strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
