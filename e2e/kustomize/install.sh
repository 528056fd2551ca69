#!/bin/sh
# Installs kustomize, which runs the manual's recipe.
set -eu

sh "$(dirname "$0")/../conda-install.sh" kustomize kustomize=5.8.1
