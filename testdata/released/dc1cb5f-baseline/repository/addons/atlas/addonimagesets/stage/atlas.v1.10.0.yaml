name: atlas.v1.10.0
indexImage: quay.io/example/atlas-index@sha256:387763259956945c997b1d0dc2b40c3fae1f65330e2893dfab5696ab78f3606b
relatedImages: []
