package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/config"
)

func TestATokenGoesOnlyOverHTTPSOrLoopback(t *testing.T) {
	carriesToken := map[string]bool{
		"https://metrics.example.com":    true,
		"HTTPS://metrics.example.com":    true,
		"http://localhost:9090/thanos":   true,
		"http://127.0.0.2":               true,
		"http://[::1]:9090":              true,
		"http://metrics.example.com":     false,
		"http://localhost.example.com":   false,
		"http://127.0.0.1.example.com":   false,
		"http://localhost@m.example.com": false,
		"http://192.0.2.1":               false,
		"http://[":                       false,
	}

	for address, want := range carriesToken {
		assert.Equal(t, want, config.Metrics{URL: address}.CarriesToken(), address)
	}
}
