# The image of scoper's CI jobs: scoper, git, a shell and CA certificates.
#
#   podman build --build-arg VERSION=1.0.0 --tag REGISTRY/scoper:1.0.0 .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY ci ci
COPY cmd cmd
COPY deploy deploy
COPY internal internal
ARG VERSION=unknown
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X scoper/internal/cli.version=$VERSION" -o /scoper ./cmd/scoper

FROM debian:stable-slim
# A runner clones as one user and may run the job as another, which git refuses by default.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory '*'
COPY --from=build /scoper /usr/local/bin/scoper
# No entrypoint: GitLab starts a shell in the image.
