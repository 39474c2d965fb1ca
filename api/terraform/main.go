// The Terraform and OpenTofu provider for Kubewright.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"kubewright.io/terraform-provider/internal/provider"
)

// The build sets it.
var version = "0.0.0"

func main() {
	options := providerserver.ServeOpts{Address: "registry.terraform.io/kubewright/kubewright"}
	if err := providerserver.Serve(context.Background(), provider.New(version), options); err != nil {
		log.Fatal(err)
	}
}
