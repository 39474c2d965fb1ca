# shellcheck shell=sh disable=SC2154
# Renews the control plane's certificates, and has the kubelet start its programs anew. Given: node, job.
kubeadm certs renew all
for component in kube-controller-manager kube-scheduler kube-apiserver etcd; do
  filter="labels.\"io.kubernetes.pod.name\"==\"$component-$node\",labels.\"io.kubernetes.container.name\"==$component"
  for container in $(ctr -n k8s.io containers list -q "$filter"); do
    ctr -n k8s.io tasks kill "$container" 2>/dev/null || continue
    for _ in $(seq 70); do
      ctr -n k8s.io tasks list | grep -q "^$container .*RUNNING" || break
      sleep 1
    done
    ctr -n k8s.io tasks kill -s KILL "$container" 2>/dev/null || true
    echo "stopped $component"
  done
done
await_components
note_errand "$job"
