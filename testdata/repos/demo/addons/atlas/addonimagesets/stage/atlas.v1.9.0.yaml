name: atlas.v1.9.0
indexImage: quay.io/osd-addons/atlas-index@sha256:5f6ffed00741580aa2f010200c8e648c2e780a273260d218548fc6dde9ed4e28
relatedImages: []
