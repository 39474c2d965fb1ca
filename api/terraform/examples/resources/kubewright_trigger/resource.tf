resource "kubewright_trigger" "on_push" {
  name      = "on-push"
  cluster   = "prod"
  action    = "reconcile"
  signature = "github"
}
