data "kubewright_clusters" "drifted" {
  label_selector = "team=web"
  drift_state    = "drifted"
}
