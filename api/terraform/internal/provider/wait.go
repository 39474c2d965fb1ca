package provider

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"kubewright.io/terraform-provider/internal/client"
)

const (
	pollInterval = time.Second
	// The service's own limits are in the spec, and come first.
	defaultTimeout = 24 * time.Hour
)

// poll asks until it is done or gets an error, and waits out a service that is out of reach.
func poll(ctx context.Context, ask func() (isDone bool, waitingFor string, err error)) error {
	var last string
	for {
		isDone, waitingFor, err := ask()
		if isDone || (err != nil && !client.MayPass(err)) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			waitingFor = err.Error()
		}
		if waitingFor != "" && waitingFor != last {
			last = waitingFor
			tflog.Info(ctx, "waiting: "+last)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w. It goes on at the service, and the next apply waits for it again. Last seen: %s", ctx.Err(), last)
		case <-time.After(pollInterval):
		}
	}
}

// awaitJob logs a job's steps until it has ended. Unless it has succeeded, the error is its cause.
func (s *service) awaitJob(ctx context.Context, project, id string) error {
	logged := map[string]string{}
	return poll(ctx, func() (bool, string, error) {
		reply, err := client.Decode[client.Job](s.api.GetJob(ctx, project, id))
		job := reply.Body
		for _, step := range job.Steps {
			if step.State != "pending" && logged[step.ID] != step.State {
				logged[step.ID] = step.State
				tflog.Info(ctx, step.State+": "+step.Summary, map[string]any{"job": id, "host": text(step.Host)})
			}
		}
		switch {
		case err != nil:
			return false, "", err
		case job.FinishedAt == nil:
			return false, cmp.Or(text(job.WaitingFor), "the job "+id+" is "+job.State), nil
		case job.State == "succeeded":
			return true, "", nil
		case job.Error != nil:
			return true, "", fmt.Errorf("the job %s has failed with %s: %s", id, job.Error.Code, job.Error.Message)
		}
		return true, "", fmt.Errorf("the job %s was %s", id, job.State)
	})
}

func text(optional *string) string {
	return types.StringPointerValue(optional).ValueString()
}
