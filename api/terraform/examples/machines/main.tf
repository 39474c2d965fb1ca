# Another provider makes the machines, and Kubewright makes a cluster of them in the same run.

terraform {
  required_providers {
    google     = { source = "hashicorp/google" }
    kubewright = { source = "kubewright/kubewright" }
  }
}

variable "ssh_public_key" {
  type = string
}

variable "ssh_key" {
  type      = string
  ephemeral = true
}

# Change it with the image or the type: a machine's successor is made first, and needs another name.
variable "generation" {
  type    = number
  default = 1
}

variable "machines" {
  type    = number
  default = 3
}

resource "google_compute_instance" "node" {
  count        = var.machines
  name         = "prod-${var.generation}-${count.index}"
  machine_type = "e2-standard-2"
  zone         = "europe-west1-b"
  metadata     = { ssh-keys = "ops:${var.ssh_public_key}" }

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-13"
      size  = 50
    }
  }

  network_interface {
    network = "default"
    access_config {}
  }

  # A machine that is dropped is then destroyed only after the cluster has drained and reset it, which takes `allow_removal`.
  lifecycle {
    create_before_destroy = true
  }
}

resource "kubewright_credential" "deploy" {
  name      = "deploy"
  kind      = "ssh"
  values_wo = { privateKey = var.ssh_key }
}

locals {
  # The service has to reach these addresses.
  hosts = [for node in google_compute_instance.node : { address = node.network_interface[0].network_ip }]
}

resource "kubewright_cluster" "prod" {
  name = "prod"
  spec = {
    distribution = "kubeadm"
    version      = "v1.34.3"
    ssh          = { user = "ops", credential = kubewright_credential.deploy.name }
    pools = [
      { name = "control", role = "controller", hosts = slice(local.hosts, 0, 1) },
      { name = "apps", role = "worker", hosts = slice(local.hosts, 1, var.machines) },
    ]
  }
}
