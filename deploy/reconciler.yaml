# The reconciler. Apply it once, on any cluster that reaches GitLab and the shards. On each
# shard it acts as the service account scoper-reconciler of roles.yaml. See docs/guides/reconciler.md.
#
# Replace the image and the values that name example.com or fleet/addons, and create two Secrets:
#
#   kubectl -n scoper-reconciler create secret generic kubeconfig --from-file=kubeconfig
#   kubectl -n scoper-reconciler create secret generic tokens \
#     --from-file=git --from-file=gitlab --from-file=metrics
#
# It has a namespace of its own, since pipelines may read the Secrets in scoper, and
# this kubeconfig opens every shard.
apiVersion: v1
kind: Namespace
metadata:
  name: scoper-reconciler
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scoper-reconciler
  namespace: scoper-reconciler
  labels: {app.kubernetes.io/name: scoper-reconciler}
spec:
  # A second one would only wait for the first one's leases.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: scoper-reconciler}
  template:
    metadata:
      labels: {app.kubernetes.io/name: scoper-reconciler}
    spec:
      # It needs nothing from the cluster that it runs on.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        # OpenShift picks a user. On any other cluster, name one:
        # runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: reconciler
          # The pipeline's image. Another version may render a release otherwise, and then refuses it.
          image: registry.example.com/scoper:1.0.0
          command: [scoper]
          args:
            - reconcile
            - --apply
            - --every=1m
            - --listen=:8080
            - --repository=https://gitlab.example.com/fleet/addons.git
          env:
            # It has a context for each shard.
            - name: KUBECONFIG
              value: /etc/scoper/kubeconfig
            # It needs the scope read_repository.
            - name: SCOPER_GIT_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: git}
            # For migrations and health gates.
            - name: SCOPER_METRICS_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: metrics, optional: true}
            # With these three, it tells a merge request that its release was rolled back.
            - name: GITLAB_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: gitlab, optional: true}
            - name: CI_SERVER_URL
              value: https://gitlab.example.com
            - name: CI_PROJECT_PATH
              value: fleet/addons
            # For a private certificate authority, mount its file and name it in SSL_CERT_FILE.
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: 100m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: kubeconfig, mountPath: /etc/scoper, readOnly: true}
            - {name: clone, mountPath: /tmp}
      volumes:
        - name: kubeconfig
          secret: {secretName: kubeconfig}
        - name: clone
          emptyDir: {}
---
# The status page at /, and /metrics. It asks for no login, and shows the names of addons
# and clusters: put one in front of it before you give it a Route.
apiVersion: v1
kind: Service
metadata:
  name: scoper-reconciler
  namespace: scoper-reconciler
  labels: {app.kubernetes.io/name: scoper-reconciler}
spec:
  selector: {app.kubernetes.io/name: scoper-reconciler}
  ports:
    - {name: http, port: 8080, targetPort: http}
