// Package bundlestest writes small, valid bundles, which tests then edit or break.
//
// A [Bundle] describes one bundle, and [In] turns bundles into [Files]. Files has
// methods that return an edited copy, and that write the files to disk.
package bundlestest

import (
	"cmp"
	"fmt"
	"strings"
)

// Bundle describes a bundle. Its CSV is named <Package>.v<Version>.
type Bundle struct {
	Package string
	Version string
	// Replaces and Skips hold versions, which become names of the same package.
	Replaces  string
	Skips     []string
	SkipRange string
	// Channels has commas between names, and defaults to stable. The first is the
	// default channel.
	Channels string
	// Fields, unless nil, makes the bundle own a CRD whose spec has these fields.
	Fields []string
}

// In returns the files of registry+v1 bundles, each in the folder dir/<version>.
func In(dir string, bundles ...Bundle) Files {
	files := Files{}
	for _, b := range bundles {
		folder := dir + "/" + b.Version
		files[folder+"/metadata/annotations.yaml"] = b.annotations()
		files[folder+"/manifests/csv.yaml"] = b.CSV()
		if b.Fields != nil {
			files[folder+"/manifests/widgets.yaml"] = CRD(b.Fields...)
		}
	}
	return files
}

// annotations returns the text of the bundle's annotations.yaml.
func (b Bundle) annotations() string {
	channels := cmp.Or(b.Channels, "stable")
	defaultChannel, _, _ := strings.Cut(channels, ",")
	return fmt.Sprintf(annotationsFormat, b.Package, channels, defaultChannel)
}

const annotationsFormat = `annotations:
  operators.operatorframework.io.bundle.mediatype.v1: registry+v1
  operators.operatorframework.io.bundle.manifests.v1: manifests/
  operators.operatorframework.io.bundle.metadata.v1: metadata/
  operators.operatorframework.io.bundle.package.v1: %s
  operators.operatorframework.io.bundle.channels.v1: %s
  operators.operatorframework.io.bundle.channel.default.v1: %s
`

// CSV returns the text of the bundle's ClusterServiceVersion.
func (b Bundle) CSV() string {
	annotations := ""
	if b.SkipRange != "" {
		annotations = fmt.Sprintf("    olm.skipRange: %q\n", b.SkipRange)
	}

	spec := ""
	namePrefix := b.Package + ".v"
	if b.Replaces != "" {
		spec += fmt.Sprintf("  replaces: %s\n", namePrefix+b.Replaces)
	}
	if b.Skips != nil {
		names := namePrefix + strings.Join(b.Skips, ", "+namePrefix)
		spec += fmt.Sprintf("  skips: [%s]\n", names)
	}

	examples := "[]"
	if b.Fields != nil {
		spec += "  customresourcedefinitions:\n" +
			"    owned:\n" +
			"      - {name: widgets.example.com, kind: Widget, version: v1}\n"
		examples = `[{"apiVersion": "example.com/v1", "kind": "Widget"}]`
	}

	return strings.NewReplacer(
		"PACKAGE", b.Package,
		"VERSION", b.Version,
		"ANNOTATIONS", annotations,
		"EXAMPLES", examples,
		"SPEC", spec,
	).Replace(csvTemplate)
}

// csvTemplate has placeholders in capitals. Tests assert its line numbers.
const csvTemplate = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: PACKAGE.vVERSION
  annotations:
ANNOTATIONS    alm-examples: 'EXAMPLES'
spec:
  version: VERSION
SPEC  displayName: The PACKAGE operator
  description: Looks after widgets.
  minKubeVersion: 1.28.0
  installModes:
    - type: OwnNamespace
      supported: true
    - type: AllNamespaces
      supported: false
  install:
    strategy: deployment
    spec:
      deployments:
        - name: PACKAGE
          spec:
            selector:
              matchLabels:
                name: PACKAGE
            template:
              metadata:
                labels:
                  name: PACKAGE
              spec:
                containers:
                  - name: operator
                    image: images.example/PACKAGE:vVERSION
`

// CRD returns the text of a CustomResourceDefinition whose spec has the given fields.
func CRD(fields ...string) string {
	var properties []string
	for _, field := range fields {
		properties = append(properties, field+": {type: string}")
	}
	return fmt.Sprintf(crdFormat, strings.Join(properties, ", "))
}

const crdFormat = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {%s}
`
