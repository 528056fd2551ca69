# Written by `scoper baseline`. These errors only warn; fix them, then run `scoper baseline --prune`.
version: 1
findings:
  - addon: atlas
    environment: stage
    check: image-location
    path: addons/atlas/addonimagesets/stage/atlas.v1.10.0.yaml
    field: indexImage
    message: indexImage is "quay.io/example/atlas-index@sha256:387763259956945c997b1d0dc2b40c3fae1f65330e2893dfab5696ab78f3606b", and policy.indexImagePattern requires ^quay\.io/osd-addons/; move the image
  - addon: atlas
    environment: stage
    check: label
    path: addons/atlas/metadata/stage/addon.yaml
    field: label
    message: label is "api.openshift.com/addon-cedar", and must follow the id; write api.openshift.com/addon-atlas
  - addon: atlas
    environment: stage
    check: namespaces
    path: addons/atlas/metadata/stage/addon.yaml
    field: namespaces[1]
    message: the namespace atlas-data does not begin with redhat-; rename it, or list it in policy.namespaceExceptions
  - addon: atlas
    environment: stage
    check: unique
    path: addons/atlas/metadata/stage/addon.yaml
    field: label
    message: label "api.openshift.com/addon-cedar" is also in addons/cedar/metadata/stage/addon.yaml; give each addon its own
  - addon: beacon
    environment: stage
    check: schema
    path: addons/beacon/metadata/stage/addon.yaml
    field: description
    message: required field description is missing; add it
  - addon: cedar
    check: single-bundle
    path: addons/cedar/main/1.1.0/manifests/cedar.v1.1.0.clusterserviceversion.yaml
    field: metadata.annotations.olm.skipRange
    message: under policy.singleBundle, the annotation olm.skipRange must be ">=0.0.1 <1.1.0"
  - addon: cedar
    check: single-bundle
    path: addons/cedar/main/1.1.0/manifests/cedar.v1.1.0.clusterserviceversion.yaml
    field: spec.replaces
    message: under policy.singleBundle, a bundle replaces nothing; remove spec.replaces
  - addon: cedar
    environment: stage
    check: csv-deployments
    path: addons/cedar/main/1.1.0/manifests/cedar.v1.1.0.clusterserviceversion.yaml
    field: spec.install.spec.deployments[0].spec.template.spec.containers[0]
    message: the container operator of the deployment cedar-operator needs livenessProbe
  - addon: cedar
    environment: stage
    check: csv-permissions
    path: addons/cedar/main/1.1.0/manifests/cedar.v1.1.0.clusterserviceversion.yaml
    field: spec.install.spec.clusterPermissions[0].rules[0]
    message: an RBAC rule grants all secrets of the cluster; add resourceNames, or move it to permissions
  - addon: cedar
    environment: stage
    check: unique
    path: addons/cedar/metadata/stage/addon.yaml
    field: label
    message: label "api.openshift.com/addon-cedar" is also in addons/atlas/metadata/stage/addon.yaml; give each addon its own
  - addon: ember
    environment: stage
    check: schema
    path: addons/ember/metadata/stage/addon.yaml
    field: installMode
    message: installMode is "Everywhere", and must be one of "AllNamespaces", "OwnNamespace"
