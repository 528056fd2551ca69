// Package deploy holds what an administrator installs on each shard.
package deploy

import _ "embed" // for the files below

// CRD defines the AddonRollout.
//
//go:embed crd.yaml
var CRD []byte

// Roles is the namespace, the service accounts and their roles.
//
//go:embed roles.yaml
var Roles []byte
