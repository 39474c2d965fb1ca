# The Helm provider gets a kubeconfig that lasts for one run, and is in no state or plan file.

terraform {
  required_providers {
    helm       = { source = "hashicorp/helm", version = "~> 3.0" }
    kubewright = { source = "kubewright/kubewright" }
  }
}

variable "chart" {
  description = "A folder, a URL or an OCI reference."
  type        = string
}

# For a cluster of the same configuration, take its resource's `id`.
data "kubewright_cluster" "prod" {
  name = "prod"
}

ephemeral "kubewright_kubeconfig" "prod" {
  cluster_id = data.kubewright_cluster.prod.id
  role       = "admin"
}

provider "helm" {
  kubernetes = {
    host                   = ephemeral.kubewright_kubeconfig.prod.host
    tls_server_name        = ephemeral.kubewright_kubeconfig.prod.tls_server_name
    cluster_ca_certificate = ephemeral.kubewright_kubeconfig.prod.cluster_ca_certificate
    client_certificate     = ephemeral.kubewright_kubeconfig.prod.client_certificate
    client_key             = ephemeral.kubewright_kubeconfig.prod.client_key
    token                  = ephemeral.kubewright_kubeconfig.prod.token
  }
}

resource "helm_release" "shop" {
  name  = "shop"
  chart = var.chart
}
