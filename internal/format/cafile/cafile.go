// Package cafile reads the certificates with which a GitLab runner trusts its
// server. They matter if a private certificate authority has signed for that server.
package cafile

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
)

// Variable is where the runner names the file.
const Variable = "CI_SERVER_TLS_CA_FILE"

// Read returns the file's certificates as PEM, without anything else that it
// holds, such as a key. It returns nil if Variable is not set.
func Read(getenv func(string) string) ([]byte, error) {
	file := getenv(Variable)
	if file == "" {
		return nil, nil
	}

	content, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", Variable, err)
	}

	var certificates []byte
	block, rest := pem.Decode(bytes.TrimPrefix(content, []byte("\ufeff")))
	for block != nil {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
		block, rest = pem.Decode(rest)
	}

	if certificates == nil {
		return nil, fmt.Errorf("%s names %s, which holds no certificate in PEM format", Variable, file)
	}
	return certificates, nil
}
