// Package oci builds container images without a daemon, and is the only package
// that speaks to registries.
//
// To build an image, archive its Files into a Layer, and put the Layer in a
// Recipe. The same files always give the same digest. The bytes of layers are
// kept in a spool.Spool, a temporary file, and not in memory.
//
// A Client does the rest. Lookup asks whether an image exists, Pull and Base
// download one, and Publish uploads one unless its tag exists. The errors of a
// Client are worded for users, and StatusOf tells "the image does not exist"
// from "access is denied" and "the registry could not be asked".
//
// A Client finds its logins in the credentials file of docker or podman, in
// AuthVariable, and for reading alone in ReadAuthVariable.
package oci
