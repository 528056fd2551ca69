#!/bin/sh
# Installs the real control plane, kubectl and Prometheus with which the tests mock Hive shards and a fleet's metrics.
set -eu

sh "$(dirname "$0")/../conda-install.sh" hive \
	etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3 prometheus=2.34.0
