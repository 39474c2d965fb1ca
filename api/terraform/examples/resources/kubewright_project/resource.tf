resource "kubewright_project" "shop" {
  name         = "shop"
  max_clusters = 20
}
