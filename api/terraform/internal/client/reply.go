package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// Reply is a successful answer.
type Reply[T any] struct {
	Body   T
	Status int
	ETag   string
}

// Decode reads an answer. If that is a refusal, the error is a *Problem.
func Decode[T any](response *http.Response, err error) (Reply[T], error) {
	var reply Reply[T]
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.Status, reply.ETag = response.StatusCode, response.Header.Get("ETag")
	decoder := json.NewDecoder(response.Body)
	if reply.Status >= http.StatusMultipleChoices {
		problem := &Problem{Status: int32(reply.Status), Detail: "the answer was " + response.Status}
		// A proxy's answer has only its status.
		_ = decoder.Decode(problem)
		return reply, problem
	}
	if reply.Status == http.StatusNoContent {
		return reply, nil
	}
	err = decoder.Decode(&reply.Body)
	return reply, err
}

// Check is Decode for an answer whose body is not needed.
func Check(response *http.Response, err error) error {
	_, err = Decode[json.RawMessage](response, err)
	return err
}

func (p *Problem) Error() string {
	var faults []string
	for _, fault := range p.Errors {
		field := strings.ReplaceAll(strings.TrimPrefix(fault.Path, "/"), "/", ".")
		faults = append(faults, strings.TrimPrefix(field+": "+fault.Message, ": "))
	}
	return cmp.Or(strings.Join(faults, "\n"), p.Detail)
}

// Is tells whether the service itself has refused with one of these codes.
func Is(err error, codes ...string) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && slices.Contains(codes, problem.Code)
}

// MayPass tells whether the service was only out of reach.
func MayPass(err error) bool {
	problem, ok := errors.AsType[*Problem](err)
	return err != nil && (!ok || problem.Status == http.StatusTooManyRequests || problem.Status >= http.StatusInternalServerError)
}
