ephemeral "kubewright_kubeconfig" "prod" {
  cluster_id = "default/prod"
  role       = "edit"
}
