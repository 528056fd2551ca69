spec:
  inputs:
    image:
      description: An image with scoper, git and a shell. Pin its version.
    stage:
      description: The stage of the two jobs below.
      default: test
    tags:
      description: Runner tags, for the plan job and for the generated jobs. Without any, they get the project's default ones.
      type: array
      default: []
    args:
      description: More arguments for `scoper pipeline`, such as --addons-dir operators.
      default: ""
---
# Plans a change, and runs the affected work as a child pipeline.
# Later pipelines find this job and scoper-out/plan.json by name: keep both.

# GitLab merges on the word of the merge request pipeline alone, and without workflow
# rules it keeps a project's plain jobs out of that one. These rules bring them in, and
# stop no pipeline. Include this file first, so that your own rules replace them.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - when: always

.scoper-rules:
  rules:
    # A branch with a merge request has that pipeline already. The default branch
    # always runs, even when it is the source of one.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    # scoper needs the files, and the project's top-level variables reach the child too.
    - if: $GIT_STRATEGY == "none" || $GIT_STRATEGY == "empty" || $GIT_CHECKOUT == "false"
      variables:
        GIT_STRATEGY: fetch
        GIT_CHECKOUT: "true"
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
  # The project's defaults for these are meant for another image.
  before_script: []
  after_script: []
  services: []
  cache: []
  variables:
    SCOPER_IMAGE: $[[ inputs.image ]]
    # The space makes GitLab write the list as text.
    SCOPER_TAGS: "$[[ inputs.tags ]] "
  script:
    - scoper pipeline --head HEAD --out scoper-out $[[ inputs.args ]] > scoper-child.yml || { scoper report --plan-failed; exit 2; }
    - scoper report --head HEAD --origin "$(cat scoper-out/origin.json)"
  artifacts:
    when: always
    # A pipeline is a base for later ones only while they can read its plan.
    expire_in: 1 year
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
