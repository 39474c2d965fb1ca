# Specs stay as text, so that the provider needs no release when they gain a field.
overlay: 1.0.0
info: {title: Specs as JSON text, version: "1"}
actions:
  - {target: $.components.schemas.Spec.properties, remove: true}
  - {target: $.components.schemas.RolloutSpec.properties, remove: true}
  - {target: $.components.schemas.Credential.properties, remove: true}
  - target: $.components.schemas.Spec
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
  - target: $.components.schemas.RolloutSpec
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
  - target: $.components.schemas.Credential
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
  - target: $.components.schemas.Cluster.properties.writtenSpec
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
  - target: $.components.schemas.ClusterTemplate.properties.spec
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
  - target: $.components.schemas.TemplateManifest.properties.spec
    update: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true}
