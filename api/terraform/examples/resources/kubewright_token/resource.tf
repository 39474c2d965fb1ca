resource "kubewright_token" "ci" {
  name        = "ci"
  role        = "operator"
  ttl_seconds = 30 * 86400
}
