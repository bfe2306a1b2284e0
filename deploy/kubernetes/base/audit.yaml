apiVersion: batch/v1
kind: CronJob
metadata:
  name: audit
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 7
  jobTemplate:
    spec:
      activeDeadlineSeconds: 21600
      backoffLimit: 3
      # Status 1 means that something is wrong, which a retry would not change.
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [1]}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: audit
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: audit
              image: t3hex
              args:
                - sh
                - -c
                - exec t3hex audit --all --checkpoint "$T3HEX_HOME/checkpoint.json"
              env:
                - {name: T3HEX_HOME, value: /var/lib/audit}
              envFrom:
                - configMapRef: {name: t3hex-settings}
                - secretRef: {name: t3hex-audit}
              resources:
                requests: {cpu: 500m, memory: 128Mi}
                limits: {cpu: "2", memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: checkpoints, mountPath: /var/lib/audit}
          volumes:
            - name: tmp
              emptyDir: {}
            - name: checkpoints
              persistentVolumeClaim: {claimName: audit}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: audit
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
