resource "kubewright_webhook" "portal" {
  name  = "portal"
  url   = "https://portal.example/hooks"
  types = ["drift.*", "job.failed"]
}
