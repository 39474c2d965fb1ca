resource "kubewright_rollout" "edge" {
  name            = "edge-2"
  approved_stages = [] # Add "rest" once the canary has proved itself.
  spec = {
    clusterTemplate = { name = "edge", revision = 2 }
    stages = [
      { name = "canary", selector = "ring=canary", soak = "10m" },
      { name = "rest", approval = true, maxConcurrent = 5 },
    ]
  }
}
