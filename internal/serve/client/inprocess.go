package client

import (
	"net/http"
	"net/http/httptest"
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

	answer := httptest.NewRecorder()
	p.api.ServeHTTP(answer, r)
	return answer.Result(), nil
}
