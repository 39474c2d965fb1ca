resource "kubewright_template" "edge" {
  name = "edge"
  spec = {
    distribution = "kubeadm"
    version      = "v1.34.3"
    ssh          = { user = "ops", credential = "deploy" }
    pools        = [{ name = "all", role = "controller+worker" }]
  }
}

resource "kubewright_cluster" "shop" {
  name = "shop"
  spec = {
    clusterTemplate = { name = kubewright_template.edge.name }
    pools           = [{ name = "all", hosts = [{ address = "192.0.2.17" }] }]
  }
}
