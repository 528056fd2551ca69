# The record that scoper keeps on each shard. See docs/reference/addonrollout.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addonrollouts.scoper.dev
spec:
  group: scoper.dev
  scope: Namespaced
  names:
    kind: AddonRollout
    listKind: AddonRolloutList
    plural: addonrollouts
    singular: addonrollout
    shortNames: [aro]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Health, type: string, jsonPath: .status.health}
        - {name: Clusters, type: integer, jsonPath: .status.clusters.total}
        - {name: Synced, type: integer, jsonPath: .status.clusters.synced}
        - {name: Commit, type: string, jsonPath: .status.commit}
        - {name: Observed, type: date, jsonPath: .status.observedAt}
        - {name: Blocked, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Blocked")].message'}
        - {name: Version, type: string, priority: 1, jsonPath: .status.version}
        - {name: Soak, type: string, priority: 1, jsonPath: .status.soak.result}
        - {name: Pipeline, type: string, priority: 1, jsonPath: .status.pipeline}
      schema:
        openAPIV3Schema:
          type: object
          description: What scoper has deployed of one addon, in one environment, on this shard.
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [addon, environment]
              properties:
                addon:
                  type: string
                  description: The addon's id.
                  minLength: 1
                  maxLength: 253
                  x-kubernetes-validations: [{rule: self == oldSelf, message: addon cannot change}]
                environment:
                  type: string
                  description: The environment's name in git.
                  minLength: 1
                  maxLength: 253
                  x-kubernetes-validations: [{rule: self == oldSelf, message: environment cannot change}]
                paused:
                  type: boolean
                  description: Refuses every job on this addon and shard, except a rollback.
            status:
              type: object
              description: Written by scoper alone, which relies on it to keep customers' resources safe.
              properties:
                schemaVersion:
                  type: integer
                  description: scoper leaves alone a record with a higher one than it knows.
                observedGeneration: {type: integer, format: int64}
                phase:
                  type: string
                  description: Who owns the addon's resources.
                  enum: [Legacy, Checked, Upserting, Upserted, Releasing, Released, Adopting, Adopted, Verified,
                    Finalized, RollingBack, Restored, PartlyRolledBack, Removed]
                health:
                  type: string
                  description: The worst health of the components.
                  enum: [Healthy, Degraded, Unhealthy, Unknown]
                observedAt:
                  type: string
                  format: date-time
                  description: When health, clusters and components were read.
                clusters:
                  type: object
                  description: The installed clusters that the main SelectorSyncSet selects.
                  properties:
                    total: {type: integer}
                    synced: {type: integer}
                    pending: {type: integer}
                    failed: {type: integer}
                    unreachable: {type: integer}
                components:
                  type: array
                  description: Each SelectorSyncSet and, once it has adopted the addon, addon-operator.
                  items:
                    type: object
                    required: [name, health]
                    properties:
                      name: {type: string}
                      health: {type: string, enum: [Healthy, Degraded, Unhealthy, Unknown]}
                      message: {type: string}
                conditions:
                  type: array
                  description: The manual describes each type.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, lastTransitionTime]
                    properties:
                      type: {type: string}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
                commit:
                  type: string
                  description: The last commit whose deploy began to write. Its ancestors deploy nothing.
                pipeline:
                  type: string
                  description: The address of that deploy's pipeline.
                renderDigest:
                  type: string
                  description: Identifies that commit's render, once all of it is applied.
                version:
                  type: string
                  description: The version of that render, if git says it.
                pendingCommit:
                  type: string
                  description: A commit whose deploy was stopped before it wrote.
                applied:
                  type: array
                  description: The objects that scoper has applied, and the only ones that it may delete.
                  items:
                    type: object
                    required: [apiVersion, kind, name]
                    properties:
                      apiVersion: {type: string}
                      kind: {type: string}
                      namespace: {type: string}
                      name: {type: string}
                pruned:
                  type: array
                  description: Deleted SelectorSyncSets whose resources Hive has yet to delete.
                  items: {type: string}
                syncSet:
                  type: object
                  description: The main SelectorSyncSet as scoper last left it.
                  properties:
                    name: {type: string}
                    uid: {type: string}
                    generation: {type: integer, format: int64}
                    contentDigest: {type: string}
                migration:
                  type: object
                  properties:
                    mode:
                      type: string
                      description: The resourceApplyMode that a rollback returns to.
                    backupDigest:
                      type: string
                      description: The key of the release last deployed in the backup Secret.
                    clusters:
                      type: array
                      description: The clusters that were selected when scoper last saw the set in Upsert.
                      items: {type: string}
                    leftBehind:
                      type: array
                      description: Clusters that lost their label in Upsert mode, and so kept the addon.
                      items: {type: string}
                    addonsToOrphan:
                      type: array
                      description: Clusters where a rollback has left an Addon.
                      items: {type: string}
                    uidsRecorded:
                      type: integer
                      description: How many clusters' UIDs were read before the legacy set went.
                    ignored:
                      type: array
                      description: What releases have changed, and addon-operator does not carry out.
                      items:
                        type: object
                        properties:
                          object: {type: string}
                          field: {type: string}
                          have: {type: string}
                          want: {type: string}
                handover:
                  type: object
                  description: The release that a deploy job has left to the reconciler.
                  properties:
                    commit: {type: string}
                    renderDigest: {type: string}
                    version: {type: string}
                    pipeline: {type: string}
                soak:
                  type: object
                  description: The health gate's verdict on the release last deployed.
                  properties:
                    commit: {type: string}
                    renderDigest: {type: string}
                    version: {type: string}
                    pipeline: {type: string}
                    started: {type: string, format: date-time}
                    baseline: {type: string, format: date-time}
                    result:
                      type: string
                      enum: [Soaking, Passed, ProvedNothing, Unhealthy, RollingBack, RolledBack]
                    message: {type: string}
                    confirmed: {type: boolean}
                healthyReleases:
                  type: array
                  description: The releases that last passed the health gate here, the latest first.
                  items:
                    type: object
                    properties:
                      commit: {type: string}
                      renderDigest: {type: string}
                      version: {type: string}
                      pipeline: {type: string}
                rejected:
                  type: array
                  description: Releases that were rolled back. Every wave refuses them until a person confirms.
                  items:
                    type: object
                    properties:
                      commit: {type: string}
                      renderDigest: {type: string}
                      version: {type: string}
                      pipeline: {type: string}
                      message: {type: string}
                      baseline: {type: string, format: date-time}
                      told: {type: boolean}
                history:
                  type: array
                  description: The last jobs, oldest first.
                  maxItems: 20
                  items:
                    type: object
                    properties:
                      time: {type: string, format: date-time}
                      action: {type: string}
                      result: {type: string}
                      phase: {type: string}
                      commit: {type: string}
                      pipeline: {type: string}
