package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

const maxListed = 20

func failed(all *diag.Diagnostics, more ...diag.Diagnostics) bool {
	all.Append(slices.Concat(more...)...)
	return all.HasError()
}

// report tells whether there was an error.
func report(all *diag.Diagnostics, summary string, err error) bool {
	if err != nil {
		all.AddError(summary, err.Error())
	}
	return err != nil
}

// reportSpec is as report, and puts each fault of this spec at its attribute.
func reportSpec(all *diag.Diagnostics, summary string, text json.RawMessage, err error) bool {
	problem, ok := errors.AsType[*client.Problem](err)
	if !ok || len(problem.Errors) == 0 {
		return report(all, summary, err)
	}
	for _, fault := range problem.Errors {
		if pointer, ok := strings.CutPrefix(fault.Path, "/spec"); ok {
			at, _ := spec.Locate(text, pointer)
			all.AddAttributeError(at, "Invalid "+at.String(), fault.Message)
		} else if strings.HasPrefix(fault.Path, "/metadata/labels") {
			all.AddAttributeError(path.Root("labels"), "Invalid labels", fault.Message)
		} else if fault.Path == "/metadata/name" {
			all.AddAttributeError(path.Root("name"), "Invalid name", fault.Message)
		} else {
			all.AddError(summary, strings.TrimPrefix(fault.Path+": "+fault.Message, ": "))
		}
	}
	return true
}

func warn(all *diag.Diagnostics, summary string, lines []string) {
	if len(lines) > maxListed {
		lines = append(slices.Clone(lines[:maxListed]), fmt.Sprintf("and %d more", len(lines)-maxListed))
	}
	if len(lines) > 0 {
		all.AddWarning(summary, "- "+strings.Join(lines, "\n- "))
	}
}

// isGone ends a read that has failed, and forgets a resource that no longer exists.
func isGone(ctx context.Context, resp *resource.ReadResponse, err error) bool {
	if client.Is(err, "notFound") {
		resp.State.RemoveResource(ctx)
		return true
	}
	return report(&resp.Diagnostics, "Cannot read this resource", err)
}

func reportDeletion(resp *resource.DeleteResponse, err error) {
	if !client.Is(err, "notFound") {
		report(&resp.Diagnostics, "Cannot destroy this resource", err)
	}
}

func errTaken(id string) error {
	return fmt.Errorf("%s exists already; import it, or choose another name", id)
}

var errEditedElsewhere = errors.New("it has been changed elsewhere since it was last read; plan again, to see that change")

// refuseTaken takes the result of a read, since a PUT would replace what is there.
func refuseTaken(id string, read error) error {
	if client.Is(read, "notFound") {
		return nil
	}
	return cmp.Or(read, errTaken(id))
}
