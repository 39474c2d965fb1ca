// Package client calls the service. All but its set-up and its errors is generated from the OpenAPI document.
package client

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config generator.yaml ../../../openapi.json
