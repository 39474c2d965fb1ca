resource "kubewright_cluster" "prod" {
  name   = "prod"
  labels = { team = "web" }
  spec = {
    distribution = "kubeadm"
    version      = "v1.34.3"
    ssh          = { user = "ops", credential = "deploy" }
    pools = [
      { name = "control", role = "controller", hosts = [{ address = "192.0.2.11" }] },
      { name = "apps", role = "worker", hosts = [{ address = "192.0.2.21" }], template = { labels = { tier = "web" } } },
    ]
  }
}
