data "kubewright_cluster" "prod" {
  name = "prod"
}
