package: client
output: generated.go
generate:
  models: true
  client: true
output-options:
  overlay:
    path: overlay.yaml
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer-on-container-types: true
  user-templates:
    # `Decode` takes the place of a reply type for each operation.
    client-with-responses.tmpl: "{{/* None. */}}\n"
  include-operation-ids: [
    get_principal, get_job, list_project_fleet,
    get_project, put_project, delete_project, get_quota, put_quota,
    get_cluster, put_cluster, patch_cluster, plan_cluster, reconcile_cluster, delete_cluster, release_cluster,
    create_kubeconfig, revoke_kubeconfig,
    get_credential, put_credential, delete_credential,
    get_template, put_template, plan_template, delete_template,
    get_rollout, put_rollout, plan_rollout, approve_rollout, abort_rollout, delete_rollout,
    list_tokens, create_token, revoke_token, list_service_tokens, create_service_token, revoke_service_token,
    get_webhook, put_webhook, delete_webhook, get_trigger, put_trigger, delete_trigger,
  ]
