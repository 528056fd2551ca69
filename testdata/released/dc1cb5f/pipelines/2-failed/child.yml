# Written by scoper pipeline. Change it through `pipeline` in .scoper.yaml.
include:
  - local: ci/jobs.yml
workflow:
  rules:
    - when: always
stages: [index, check, task-lint, promote, deploy-wave-1, deploy-wave-2, migrate-0-preflight, report, confirm, remove, migrate-1-upsert, migrate-2-release, migrate-3-adopt, migrate-4-verify, migrate-finalize, migrate-rollback]
variables:
  SCOPER_ORIGIN:
    value: '{"purpose":"release","bases":[{"commit":"3ddedb36f4b8b65a34cb0e3cfe4a5ee68538f810"}],"why":"the last successful pipeline on main, #10","migrate":["birch"]}'
    expand: false
default:
  image: registry.example.com/tools/scoper:1
  tags: [linux]
  after_script:
    - if [ "$CI_JOB_STATUS" = canceled ]; then scoper report --final --head HEAD --origin "$SCOPER_ORIGIN"; fi

'index: alder':
  extends: [.all, .index]
  stage: index
  tags: [linux, for-index]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: index
  script:
    - scoper run --head HEAD --job 1 --apply --gate bundle/alder/main/1.0.0 bundle/alder/main/1.0.0 index/alder
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    exclude:
      - scoper-out/*/*/**/image/**/*
      - scoper-out/*/*/**/package-image/**/*
      - scoper-out/*/*/**/catalog/**/*
    reports:
      codequality: scoper-out/jobs/1/codequality.json
      junit: scoper-out/jobs/1/junit.xml

'check: birch':
  extends: [.all, .check]
  stage: check
  tags: [linux, for-check]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: check
  script:
    - scoper run --head HEAD --job 2 --apply check/birch/stage render/birch/stage
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/2/codequality.json
      junit: scoper-out/jobs/2/junit.xml

'check: cedar':
  extends: [.all, .check]
  stage: check
  tags: [linux, for-check]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: check
  script:
    - scoper run --head HEAD --job 3 --apply check/cedar/stage render/cedar/stage
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/3/codequality.json
      junit: scoper-out/jobs/3/junit.xml

'check: dogwood':
  extends: [.all, .check]
  stage: check
  tags: [linux, for-check]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: check
  script:
    - scoper run --head HEAD --job 4 --apply check/dogwood/stage render/dogwood/stage
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/4/codequality.json
      junit: scoper-out/jobs/4/junit.xml

'check: unique-stage':
  extends: [.all, .check]
  stage: check
  tags: [linux, for-check]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: check
  script:
    - scoper run --head HEAD --job 5 --apply unique/stage
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/5/codequality.json
      junit: scoper-out/jobs/5/junit.xml

'task: lint alder':
  extends: [.all, .task]
  stage: task-lint
  tags: [linux, for-task]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: task
  script:
    - scoper run --head HEAD --job 6 --apply task/lint/alder
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/6/codequality.json
      junit: scoper-out/jobs/6/junit.xml

'task: lint birch':
  extends: [.all, .task]
  stage: task-lint
  tags: [linux, for-task]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: task
  script:
    - scoper run --head HEAD --job 7 --apply task/lint/birch
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/7/codequality.json
      junit: scoper-out/jobs/7/junit.xml

'task: lint cedar':
  extends: [.all, .task]
  stage: task-lint
  tags: [linux, for-task]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: task
  script:
    - scoper run --head HEAD --job 8 --apply task/lint/cedar
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/8/codequality.json
      junit: scoper-out/jobs/8/junit.xml

'task: lint dogwood':
  extends: [.all, .task]
  stage: task-lint
  tags: [linux, for-task]
  needs: []
  variables:
    FOR_ALL: "yes"
    KIND: task
  script:
    - scoper run --head HEAD --job 9 --apply task/lint/dogwood
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/9/codequality.json
      junit: scoper-out/jobs/9/junit.xml

'promote: alder':
  extends: [.all, .promote]
  stage: promote
  tags: [linux, for-promote]
  needs:
    - 'index: alder'
  resource_group: scoper/promote
  variables:
    FOR_ALL: "yes"
    KIND: promote
  script:
    - scoper run --head HEAD --job 10 --apply promote/alder
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/10/codequality.json
      junit: scoper-out/jobs/10/junit.xml

'deploy: birch stage hive-a':
  extends: [.all, .deploy]
  stage: deploy-wave-1
  tags: [linux, for-deploy]
  needs:
    - 'check: birch'
    - 'check: unique-stage'
  environment:
    name: stage/hive-a/birch
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 11 --apply deploy/birch/stage/hive-a
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/11/codequality.json
      junit: scoper-out/jobs/11/junit.xml

'deploy: cedar stage hive-a':
  extends: [.all, .deploy]
  stage: deploy-wave-1
  tags: [linux, for-deploy]
  needs:
    - 'check: cedar'
    - 'check: unique-stage'
  environment:
    name: stage/hive-a/cedar
  resource_group: scoper/stage/hive-a/cedar
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 12 --apply deploy/cedar/stage/hive-a
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/12/codequality.json
      junit: scoper-out/jobs/12/junit.xml

'deploy: dogwood stage hive-a':
  extends: [.all, .deploy]
  stage: deploy-wave-1
  tags: [linux, for-deploy]
  needs:
    - 'check: dogwood'
    - 'check: unique-stage'
  environment:
    name: stage/hive-a/dogwood
  resource_group: scoper/stage/hive-a/dogwood
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 13 --apply deploy/dogwood/stage/hive-a
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/13/codequality.json
      junit: scoper-out/jobs/13/junit.xml

'deploy: birch stage hive-b':
  extends: [.all, .deploy]
  stage: deploy-wave-2
  tags: [linux, for-deploy]
  needs:
    - 'check: birch'
    - 'check: unique-stage'
    - 'deploy: birch stage hive-a'
  environment:
    name: stage/hive-b/birch
  resource_group: scoper/stage/hive-b/birch
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 14 --apply deploy/birch/stage/hive-b
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/14/codequality.json
      junit: scoper-out/jobs/14/junit.xml

'deploy: cedar stage hive-b':
  extends: [.all, .deploy]
  stage: deploy-wave-2
  tags: [linux, for-deploy]
  needs:
    - 'check: cedar'
    - 'check: unique-stage'
    - 'deploy: cedar stage hive-a'
  environment:
    name: stage/hive-b/cedar
  resource_group: scoper/stage/hive-b/cedar
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 15 --apply deploy/cedar/stage/hive-b
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/15/codequality.json
      junit: scoper-out/jobs/15/junit.xml

'deploy: dogwood stage hive-b':
  extends: [.all, .deploy]
  stage: deploy-wave-2
  tags: [linux, for-deploy]
  needs:
    - 'check: dogwood'
    - 'check: unique-stage'
    - 'deploy: dogwood stage hive-a'
  environment:
    name: stage/hive-b/dogwood
  resource_group: scoper/stage/hive-b/dogwood
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 16 --apply deploy/dogwood/stage/hive-b
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/16/codequality.json
      junit: scoper-out/jobs/16/junit.xml

'migrate: birch stage hive-a 0-preflight':
  extends: [.all, .migrate]
  stage: migrate-0-preflight
  tags: [linux, for-migrate]
  needs:
    - 'deploy: birch stage hive-a'
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 17 --apply migrate/birch/stage/hive-a/0-preflight
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/17/codequality.json
      junit: scoper-out/jobs/17/junit.xml

scoper-report:
  extends: [.all, .report]
  stage: report
  tags: [linux, for-report]
  when: always
  variables:
    FOR_ALL: "yes"
    KIND: report
  script:
    - scoper report --final --head HEAD --origin "$SCOPER_ORIGIN"
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]

'confirm: birch stage':
  extends: [.all, .deploy]
  stage: confirm
  tags: [linux, for-deploy]
  needs:
    - scoper-report
  when: manual
  allow_failure: true
  environment:
    name: stage/all/birch
    action: access
  resource_group: scoper/stage/all/birch
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 19 --apply --after 2,5 --confirm birch --confirm "${SCOPER_CONFIRM:-}" deploy/birch/stage/hive-a deploy/birch/stage/hive-b
  after_script:
    - scoper report --final --head HEAD --origin "$SCOPER_ORIGIN"
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/19/codequality.json
      junit: scoper-out/jobs/19/junit.xml

'confirm: cedar stage':
  extends: [.all, .deploy]
  stage: confirm
  tags: [linux, for-deploy]
  needs:
    - scoper-report
  when: manual
  allow_failure: true
  environment:
    name: stage/all/cedar
    action: access
  resource_group: scoper/stage/all/cedar
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 20 --apply --after 3,5 --confirm cedar --confirm "${SCOPER_CONFIRM:-}" deploy/cedar/stage/hive-a deploy/cedar/stage/hive-b
  after_script:
    - scoper report --final --head HEAD --origin "$SCOPER_ORIGIN"
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/20/codequality.json
      junit: scoper-out/jobs/20/junit.xml

'confirm: dogwood stage':
  extends: [.all, .deploy]
  stage: confirm
  tags: [linux, for-deploy]
  needs:
    - scoper-report
  when: manual
  allow_failure: true
  environment:
    name: stage/all/dogwood
    action: access
  resource_group: scoper/stage/all/dogwood
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper run --head HEAD --job 21 --apply --after 4,5 --confirm dogwood --confirm "${SCOPER_CONFIRM:-}" deploy/dogwood/stage/hive-a deploy/dogwood/stage/hive-b
  after_script:
    - scoper report --final --head HEAD --origin "$SCOPER_ORIGIN"
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/21/codequality.json
      junit: scoper-out/jobs/21/junit.xml

'remove: elm stage':
  extends: [.all, .deploy]
  stage: remove
  tags: [linux, for-deploy]
  needs:
    - scoper-report
  when: manual
  allow_failure: true
  environment:
    name: stage/all/elm
    action: access
  resource_group: scoper/stage/all/elm
  variables:
    FOR_ALL: "yes"
    KIND: deploy
  script:
    - scoper remove --apply --head HEAD --environment stage -- elm

'migrate: birch stage hive-a 1-upsert':
  extends: [.all, .migrate]
  stage: migrate-1-upsert
  tags: [linux, for-migrate]
  needs:
    - job: 'migrate: birch stage hive-a 0-preflight'
      artifacts: false
  when: manual
  allow_failure: true
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 23 --apply migrate/birch/stage/hive-a/1-upsert
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/23/codequality.json
      junit: scoper-out/jobs/23/junit.xml

'migrate: birch stage hive-a 2-release':
  extends: [.all, .migrate]
  stage: migrate-2-release
  tags: [linux, for-migrate]
  needs:
    - job: 'migrate: birch stage hive-a 1-upsert'
      artifacts: false
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 24 --apply migrate/birch/stage/hive-a/2-release
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/24/codequality.json
      junit: scoper-out/jobs/24/junit.xml

'migrate: birch stage hive-a 3-adopt':
  extends: [.all, .migrate]
  stage: migrate-3-adopt
  tags: [linux, for-migrate]
  needs:
    - job: 'migrate: birch stage hive-a 2-release'
      artifacts: false
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 25 --apply migrate/birch/stage/hive-a/3-adopt
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/25/codequality.json
      junit: scoper-out/jobs/25/junit.xml

'migrate: birch stage hive-a 4-verify':
  extends: [.all, .migrate]
  stage: migrate-4-verify
  tags: [linux, for-migrate]
  needs:
    - job: 'migrate: birch stage hive-a 3-adopt'
      artifacts: false
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 26 --apply migrate/birch/stage/hive-a/4-verify
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/26/codequality.json
      junit: scoper-out/jobs/26/junit.xml

'migrate: birch stage hive-a finalize':
  extends: [.all, .migrate]
  stage: migrate-finalize
  tags: [linux, for-migrate]
  needs:
    - job: 'migrate: birch stage hive-a 4-verify'
      artifacts: false
  when: manual
  allow_failure: true
  environment:
    name: stage/hive-a/birch
    action: access
  resource_group: scoper/stage/hive-a/birch
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 27 --apply migrate/birch/stage/hive-a/finalize
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/27/codequality.json
      junit: scoper-out/jobs/27/junit.xml

'migrate: birch stage hive-a rollback':
  extends: [.all, .migrate]
  stage: migrate-rollback
  tags: [linux, for-migrate]
  needs: []
  when: manual
  allow_failure: true
  environment:
    name: stage/hive-a/birch
    action: access
  variables:
    FOR_ALL: "yes"
    KIND: migrate
  script:
    - scoper run --head HEAD --job 28 --apply --confirm "${SCOPER_CONFIRM:-}" migrate/birch/stage/hive-a/rollback
  artifacts:
    when: always
    expire_in: 30 days
    paths: [scoper-out/]
    reports:
      codequality: scoper-out/jobs/28/codequality.json
      junit: scoper-out/jobs/28/junit.xml
