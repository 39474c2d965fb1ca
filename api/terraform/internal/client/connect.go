package client

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// Connect gives a client that repeats a request while the service is unreachable, busy or restarting.
func Connect(address, token, userAgent string) (*Client, error) {
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || !slices.Contains([]string{"http", "https"}, parsed.Scheme) {
		return nil, errors.New("expected a URL that begins with http:// or https://")
	}
	retrying := retryablehttp.NewClient()
	retrying.Logger = nil
	retrying.ErrorHandler = retryablehttp.PassthroughErrorHandler
	retrying.HTTPClient.Timeout = 5 * time.Minute
	sign := func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set("User-Agent", userAgent)
		return nil
	}
	return NewClient(address, WithHTTPClient(retrying.StandardClient()), WithRequestEditorFn(sign))
}

// NewKey gives an idempotency key, so that a request that is repeated takes effect once.
func NewKey() *string {
	return new(rand.Text())
}
