spec:
  inputs:
    image:
      description: An image with scoper, git and a shell. Pin its version.
    stage:
      description: The stage of the two jobs below.
      default: test
    tags:
      description: Runner tags, for the plan job and for the generated jobs.
      type: array
      default: []
    args:
      description: More arguments for `scoper pipeline`, such as --addons-dir operators.
      default: ""
---
# Plans a change, and runs the affected work as a child pipeline.
# Later pipelines find this job and scoper-out/plan.json by name: keep both.

.scoper-rules:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # A branch with a merge request has that pipeline already. The default branch
    # always runs, even when it is the source of one.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: on_success

# An empty `tags` would hide the project's `default: tags`. Without tags, these
# two keys are the same, and the second wins.
".scoper-tags $[[ inputs.tags ]]":
  extends: .scoper-rules
  tags: $[[ inputs.tags ]]
".scoper-tags []":
  extends: .scoper-rules

scoper-plan:
  extends: ".scoper-tags $[[ inputs.tags ]]"
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  variables:
    SCOPER_IMAGE: $[[ inputs.image ]]
    # The space makes GitLab write the list as text.
    SCOPER_TAGS: "$[[ inputs.tags ]] "
  script:
    - scoper pipeline --head HEAD --out scoper-out $[[ inputs.args ]] > scoper-child.yml || { scoper report --plan-failed; exit 2; }
    - scoper report --head HEAD --origin "$(cat scoper-out/origin.json)"
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-child.yml, scoper-out/]

scoper-run:
  extends: .scoper-rules
  stage: $[[ inputs.stage ]]
  needs: ["scoper-plan"]
  variables:
    SCOPER_PARENT_PIPELINE_ID: $CI_PIPELINE_ID
  trigger:
    include:
      - artifact: scoper-child.yml
        job: scoper-plan
    # Without a strategy, this job would succeed whatever the child did.
    strategy: depend
