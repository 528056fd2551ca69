# The image of scoper's CI jobs and of its reconciler: scoper, git, a shell and CA certificates.
#
#   podman build --build-arg VERSION=1.0.0 --tag REGISTRY/scoper:1.0.0 .
#
# To build from a mirror, set GO_IMAGE and BASE_IMAGE. The base must have apt-get.
ARG GO_IMAGE=docker.io/library/golang:1.26
ARG BASE_IMAGE=docker.io/library/debian:stable-slim

FROM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=unknown
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X scoper/internal/cli.version=$VERSION" -o /scoper ./cmd/scoper

FROM $BASE_IMAGE
# A runner clones as one user and may run the job as another, which git refuses by default.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory '*'
# That user may have any id and no account, as on OpenShift, and still needs a home.
RUN mkdir -m 1777 /home/scoper
ENV HOME=/home/scoper
COPY --from=build /scoper /usr/local/bin/scoper
# No entrypoint: GitLab starts a shell in the image.
