// Takes a cluster through its life with the generated Go client, or decodes the two replies that it is given.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	kw "example.com/clients/kubewright"
)

const project, name = "default", "go"

func check(holds bool, what string, seen any) {
	if !holds {
		text, _ := json.Marshal(seen)
		log.Panicf("expected %s: %s", what, text)
	}
}

func must[T any](value T, _ *http.Response, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func read(path string) []byte {
	content, err := os.ReadFile(path)
	return must(content, nil, err)
}

func follow(ctx context.Context, client *kw.APIClient, cluster *kw.Cluster) *kw.Job {
	for deadline := time.Now().Add(10 * time.Minute); ; time.Sleep(time.Second) {
		job := must(client.JobsAPI.GetJob(ctx, project, cluster.Status.GetJobId()).Execute())
		if job.FinishedAt.Get() != nil || time.Now().After(deadline) {
			check(job.State == string(kw.JOBSTATE_SUCCEEDED), "the job to succeed", job)
			return job
		}
	}
}

func live() {
	config := kw.NewConfiguration()
	config.Servers = kw.ServerConfigurations{{URL: os.Getenv("KUBEWRIGHT_URL")}}
	client := kw.NewAPIClient(config)
	ctx := context.WithValue(context.Background(), kw.ContextAccessToken, os.Getenv("KUBEWRIGHT_TOKEN"))
	clusters := client.ClustersAPI
	put := func(spec kw.Spec) (*kw.Cluster, *http.Response, error) {
		return clusters.PutCluster(ctx, project, name).Manifest(kw.Manifest{Spec: spec}).Execute()
	}

	spec := kw.Spec{
		Distribution: string(kw.DISTRIBUTION_KUBEADM),
		Artifacts:    kw.NewArtifacts(),
		Ssh:          kw.NewSsh(),
		Pools: []kw.Pool{{
			Name:     "all",
			Role:     string(kw.ROLE_CONTROLLERWORKER),
			Hosts:    []kw.Host{{Address: os.Getenv("HOST_ADDRESS")}},
			Template: &kw.Template{Labels: &map[string]string{"tier": "web"}},
		}},
	}
	spec.SetVersion("v1.32.3")
	spec.Artifacts.SetMirror(os.Getenv("MIRROR_URL"))
	spec.Ssh.SetUser("ops")
	spec.Ssh.SetCredential(name)

	accepted, _, err := put(spec)
	var refusal *kw.GenericOpenAPIError
	check(errors.As(err, &refusal), "a spec to be refused without its credential", accepted)
	problem := refusal.Model().(kw.Problem)
	check(problem.Code == "validationFailed", "validation to fail", problem)
	check(len(problem.Errors) == 1 && problem.Errors[0].Path == "/spec/ssh/credential", "one bad field", problem)

	credential := kw.NewCredential()
	credential.SetSsh(kw.SshCredential{PrivateKey: string(read(os.Getenv("SSH_KEY_FILE")))})
	stored := must(client.CredentialsAPI.PutCredential(ctx, project, name).Credential(*credential).Execute())
	check(strings.HasPrefix(stored.Fingerprint, "SHA256:"), "a fingerprint", stored)

	job := follow(ctx, client, must(put(spec)))
	check(len(job.Steps) > 0, "steps", job)
	cluster := must(clusters.GetCluster(ctx, project, name).MaxAge(0).Execute())
	check(cluster.Drift.State == string(kw.DRIFTSTATE_IN_SYNC), "no drift", cluster.Drift)
	plan := must(clusters.PlanCluster(ctx, project, name).Manifest(kw.Manifest{Spec: spec}).Execute())
	check(len(plan.Steps) == 0, "an empty plan", plan)

	// A paused cluster is not repaired, so a new label stays as drift.
	cluster.Spec.SetPaused(true)
	cluster.Spec.Pools[0].Template.SetLabels(map[string]string{"tier": "db"})
	follow(ctx, client, must(put(cluster.Spec)))
	drift := must(clusters.GetCluster(ctx, project, name).MaxAge(0).Execute()).Drift
	check(drift.State == string(kw.DRIFTSTATE_DRIFTED) && len(drift.Items) == 1, "one item of drift", drift)
	item := drift.Items[0]
	check(item.Path == "/labels/tier" && item.Desired == "db" && item.Actual == "web", "the label", item)

	resume := map[string]any{"spec": map[string]any{"paused": false}}
	follow(ctx, client, must(clusters.PatchCluster(ctx, project, name).Body(resume).Execute()))
	follow(ctx, client, must(clusters.DeleteCluster(ctx, project, name).Execute()))

	// This client sends `null` for an optional body that is left out, which has to mean the stored spec.
	plan, _, err = clusters.PlanCluster(ctx, project, name).Execute()
	check(errors.As(err, &refusal), "no plan for a deleted cluster", plan)
	check(refusal.Model().(kw.Problem).Code == "notFound", "null to count as no body", refusal.Model())
}

func decode(clusterFile, jobFile string) {
	var cluster kw.Cluster
	var job kw.Job
	if err := errors.Join(json.Unmarshal(read(clusterFile), &cluster), json.Unmarshal(read(jobFile), &job)); err != nil {
		log.Fatal(err)
	}
	for _, value := range []string{cluster.Spec.Distribution, cluster.Status.Phase, job.Steps[0].State} {
		check(value == "addedLater", "the new value", value)
	}
}

func main() {
	if len(os.Args) > 1 {
		decode(os.Args[1], os.Args[2])
	} else {
		live()
	}
}
