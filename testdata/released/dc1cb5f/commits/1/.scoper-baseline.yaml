# Written by `scoper baseline`. These errors only warn; fix them, then run `scoper baseline --prune`.
version: 1
findings:
  - addon: alder
    check: single-bundle
    path: operators/alder/main/1.0.0/manifests/alder.clusterserviceversion.yaml
    field: metadata.annotations.olm.skipRange
    message: under policy.singleBundle, the annotation olm.skipRange must be ">=0.0.1 <1.0.0"
  - addon: cedar
    environment: stage
    check: unique
    path: operators/cedar/metadata/stage/addon.yaml
    field: ocmQuotaName
    message: ocmQuotaName "addon-cedar" is also in operators/dogwood/metadata/stage/addon.yaml; give each addon its own
  - addon: dogwood
    environment: stage
    check: contacts
    path: operators/dogwood/metadata/stage/addon.yaml
    field: addonOwner
    message: addonOwner is "Team <team@example.org>"; write Name <user@example.com>, with commas between several
  - addon: dogwood
    environment: stage
    check: default-channel
    path: operators/dogwood/metadata/stage/addon.yaml
    field: defaultChannel
    message: defaultChannel is nightly, and policy.channels allows only stable, fast
  - addon: dogwood
    environment: stage
    check: image-location
    path: operators/dogwood/metadata/stage/addon.yaml
    field: quayRepo
    message: quayRepo is "registry.example.com/other/dogwood", and policy.quayRepoPattern requires ^registry\.example\.com/addons/; move the image
  - addon: dogwood
    environment: stage
    check: label
    path: operators/dogwood/metadata/stage/addon.yaml
    field: label
    message: label is "api.openshift.com/dogwood", and must follow the id; write api.openshift.com/addon-dogwood
  - addon: dogwood
    environment: stage
    check: namespaces
    path: operators/dogwood/metadata/stage/addon.yaml
    field: namespaces[1]
    message: the namespace dogwood-data does not begin with acme-; rename it, or list it in policy.namespaceExceptions
  - addon: dogwood
    environment: stage
    check: unique
    path: operators/dogwood/metadata/stage/addon.yaml
    field: ocmQuotaName
    message: ocmQuotaName "addon-cedar" is also in operators/cedar/metadata/stage/addon.yaml; give each addon its own
