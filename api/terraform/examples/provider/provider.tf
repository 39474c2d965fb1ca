terraform {
  required_providers {
    kubewright = { source = "kubewright/kubewright" }
  }
}

provider "kubewright" {
  url = "https://kubewright.example"
}
