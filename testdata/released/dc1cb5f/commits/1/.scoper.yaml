# Every key that the release knows.
version: 1
addonsDir: operators
global: [ci/**]
registry: registry.example.com/addons
indexBaseImage: registry.example.com/tools/opm@sha256:d15f31e3c8e3256b9817191715456fdae88f88c14ff15602f9846e4fa4fbda5b

x-tags: &tags [linux]
.timeout: &timeout 3m

policy:
  namespacePrefix: acme-
  namespaceExceptions: [shared-logs]
  channels: [stable, fast]
  contactDomains: [example.com]
  quayRepoPattern: '^registry\.example\.com/addons/'
  testHarnessPattern: '^registry\.example\.com/tests/'
  indexImagePattern: '-index[:@]'
  latestImagesetOnly: true
  bundleParameters:
    useClusterStorage: '^(true|false)$'
  singleBundle: true
  relatedImagesExist: true
  forbidCRDChanges: true

checks:
  severity:
    index-image: "off"
    AM0011: warning
    bundle-folder: error
  waivers:
    - rule: icon
      addon: cedar
      environments: [stage]
      reason: The icon is still being drawn.
  uniqueFields: [id, label, name, ocmQuotaName]
  failOnSkip: online
  ocm:
    url: https://ocm.example.com
    environments:
      stage: https://ocm-stage.example.com
    tokenURL: https://sso.example.com/token

promote:
  project: fleet/addons
  branch: releases
  addonsDir: tenants

environments:
  integration:
    shards: [{name: hive-d}]
  stage:
    shards:
      - {name: hive-a}
      - {name: hive-b, wave: 2, paused: true}
    metrics: {url: "https://metrics.example.com"}
  production:
    shards:
      - {name: hive-c, context: admin@hive-c}
    manual: true
    namespace: rollouts
    timeouts:
      lease: 1m
      deploy: 2m
      preflight: *timeout
      upsert: 4m
      release: 5m
      adopt: 6m
      verify: 7m
      finalize: 8m
      rollback: 9m
    metrics:
      url: https://metrics.example.com/production
      tokenVariable: PRODUCTION_METRICS_TOKEN
      clusterLabel: cluster
      maxAge: 15m
      lookback: 48h
      queries:
        addonHealth: health{addon=$addon,$clusters}
        operatorPaused: paused{$clusters}
        operatorVersion: version{$clusters}
    addonOperator:
      syncSet: operator-installer
      minVersion: 1.12.0

migrations:
  - {addon: birch, environment: stage, shards: [hive-a]}

tasks:
  - name: lint
    script: ['grep -rq "installMode: .*Namespace" "$SCOPER_ADDON_DIR"']
  - name: preview
    scope: environment
    inputs: ["operators/{addon}/metadata/{environment}/**"]
    after: [check]
    when: merge-requests
    image: registry.example.com/tools/preview:1
    script: ['echo "$SCOPER_ADDON"']

pipeline:
  include: [ci/jobs.yml]
  maxJobs: 150
  extends: [.all]
  tags: *tags
  variables: {FOR_ALL: "yes"}
  jobs:
    check: {extends: [.check], tags: [for-check], variables: {KIND: check}}
    index: {extends: [.index], tags: [for-index], variables: {KIND: index}}
    task: {extends: [.task], tags: [for-task], variables: {KIND: task}}
    promote: {extends: [.promote], tags: [for-promote], variables: {KIND: promote}}
    deploy: {extends: [.deploy], tags: [for-deploy], variables: {KIND: deploy}}
    migrate: {extends: [.migrate], tags: [for-migrate], variables: {KIND: migrate}}
    report: {extends: [.report], tags: [for-report], variables: {KIND: report}}
