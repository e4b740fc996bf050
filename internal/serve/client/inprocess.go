package client

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
)

// InProcess returns a client that hands its requests straight to the API's handler, with a caller's own header Authorization.
func InProcess(api http.Handler, authorization string) *Client {
	return &Client{URL: "http://api", HTTP: &http.Client{Transport: inProcess{api, authorization}}}
}

type inProcess struct {
	api           http.Handler
	authorization string
}

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", p.authorization)
	if r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()

	a := &answer{header: http.Header{}}
	p.api.ServeHTTP(a, r)
	status := cmp.Or(a.status, http.StatusOK)
	return &http.Response{StatusCode: status, Status: http.StatusText(status), Header: a.header, Body: io.NopCloser(&a.Buffer), Request: r}, nil
}

// An answer stands in for httptest's recorder, whose package would bring testing into every function.
type answer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (a *answer) Header() http.Header    { return a.header }
func (a *answer) WriteHeader(status int) { a.status = status }
