policy:
  namespacePrefix: redhat-
  singleBundle: true
  indexImagePattern: ^quay\.io/osd-addons/
