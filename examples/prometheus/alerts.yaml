# Alerts for a fleet. Every replica gives the same figures, so `max` takes one of each. See docs/fleets.md.
groups:
  - name: kubewright
    rules:
      - alert: KubewrightClusterNotReady
        expr: max by (project, cluster) (kubewright_cluster_ready == 0)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} is degraded or has failed"
      - alert: KubewrightClusterDrifted
        expr: max by (project, cluster) (kubewright_cluster_drifted == 1)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} differs from its spec"
      - alert: KubewrightClusterNotObserved
        expr: max by (project, cluster) (time() - kubewright_cluster_observed_timestamp_seconds > 15 * 60)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} has not been observed for 15 minutes"
      - alert: KubewrightClusterCertificatesExpiring
        expr: max by (project, cluster) (kubewright_cluster_certificates_expiry_timestamp_seconds - time() < 30 * 86400)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} has a certificate that expires within 30 days"
      - alert: KubewrightClusterNearEndOfLife
        expr: max by (project, cluster) (kubewright_cluster_end_of_life_timestamp_seconds - time() < 60 * 86400)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} runs a minor whose support ends within 60 days"
      - alert: KubewrightClusterBackupOld
        expr: max by (project, cluster) (time() - (kubewright_cluster_last_backup_timestamp_seconds > 0) > 86400)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} has no backup from the last day"
      - alert: KubewrightClusterNeverBackedUp
        expr: max by (project, cluster) (kubewright_cluster_last_backup_timestamp_seconds == 0)
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} has never been backed up"
      - alert: KubewrightClusterBehindTemplate
        expr: max by (project, cluster) (kubewright_cluster_template_revisions_behind > 0)
        for: 7d
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.project }}/{{ $labels.cluster }} has been behind its template for a week"
      - alert: KubewrightRolloutFailed
        expr: max by (project, rollout) (kubewright_rollout_info{state="failed"})
        labels: {severity: warning}
        annotations:
          summary: "The rollout {{ $labels.project }}/{{ $labels.rollout }} has failed"
