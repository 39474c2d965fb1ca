variable "ssh_key" {
  type      = string
  ephemeral = true
}

resource "kubewright_credential" "deploy" {
  name              = "deploy"
  kind              = "ssh"
  values_wo         = { privateKey = var.ssh_key }
  values_wo_version = 1
}
