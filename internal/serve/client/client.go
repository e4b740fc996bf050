// Package client holds the API's wire types, and a client that is the same for
// every runtime.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Problem is an error as the API reports it (RFC 9457).
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Reason names a conflict: stale, expired, already_decided or wrong_state;
	// the limit behind a 429: requests_per_second or runs; or what is wrong with a list.
	Reason string       `json:"reason,omitempty"`
	Errors []FieldError `json:"errors,omitempty"`
	// RetryAfter comes from the header of that name.
	RetryAfter time.Duration `json:"-"`
}

// A FieldError is one fault in a request.
type FieldError struct {
	Location string `json:"location,omitempty"`
	Message  string `json:"message"`
}

func (p *Problem) Error() string {
	parts := []string{p.Detail}
	for _, e := range p.Errors {
		parts = append(parts, e.Location+": "+e.Message)
	}
	return strings.Join(parts, "; ")
}

// A Client calls the API as the holder of Token. An answer outside 2xx is a [*Problem].
type Client struct {
	URL   string
	Token string
	// HTTP defaults to [http.DefaultClient].
	HTTP *http.Client
}

// Do sends a request, and decodes the answer's body, if it has one, into out.
func (c *Client) Do(ctx context.Context, method, path string, header http.Header, body io.Reader, out any) (http.Header, error) {
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+path, body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		req.Header = header.Clone()
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	resp, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	if resp.StatusCode >= 300 {
		problem := &Problem{}
		if json.NewDecoder(resp.Body).Decode(problem) != nil || problem.Detail == "" {
			problem.Detail = fmt.Sprintf("%s answered %s, and not as Klärfall does; check the URL", c.URL, resp.Status)
			if resp.StatusCode == http.StatusTooManyRequests {
				problem.Detail = "the gateway before Klärfall has too many requests; try again shortly"
			}
		}
		problem.Status, problem.RetryAfter = resp.StatusCode, retryAfter(resp.Header)
		return resp.Header, problem
	}
	if resp.StatusCode == http.StatusNoContent {
		return resp.Header, nil
	}
	return resp.Header, json.NewDecoder(resp.Body).Decode(out)
}

// Get reads a resource.
func Get[T any](ctx context.Context, c *Client, path string) (out T, err error) {
	_, err = c.Do(ctx, http.MethodGet, path, nil, nil, &out)
	return out, err
}

// All reads every page of a listing. Its path may have a query.
func All[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	if !strings.Contains(path, "?") {
		path += "?"
	}
	items := []T{}
	for cursor := ""; ; {
		page, err := Get[Page[T]](ctx, c, path+"&cursor="+url.QueryEscape(cursor))
		if err != nil {
			return nil, err
		}
		if items, cursor = append(items, page.Items...), page.Next; cursor == "" {
			return items, nil
		}
	}
}

func post[T any](ctx context.Context, c *Client, path string, in any, header ...string) (out T, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	h := http.Header{"Content-Type": {"application/json"}}
	for i := 0; i < len(header); i += 2 {
		h.Set(header[i], header[i+1])
	}
	_, err = c.Do(ctx, http.MethodPost, path, h, bytes.NewReader(body), &out)
	return out, err
}

func postCSV[T any](ctx context.Context, c *Client, path string, list []byte) (out T, err error) {
	_, err = c.Do(ctx, http.MethodPost, path, http.Header{"Content-Type": {"text/csv"}}, bytes.NewReader(list), &out)
	return out, err
}

// Ingest is [Client.Deliver] under no source's name. A zero receivedAt means the UNB time.
func (c *Client) Ingest(ctx context.Context, file io.Reader, receivedAt time.Time) (Admission, error) {
	return c.Deliver(ctx, file, Delivery{ReceivedAt: receivedAt})
}

// Cases lists a whole view.
func (c *Client) Cases(ctx context.Context, view string) ([]Case, error) {
	return All[Case](ctx, c, "/v1/cases?limit=200&view="+url.QueryEscape(view))
}

// Case reads one case.
func (c *Client) Case(ctx context.Context, id string) (CaseDetail, error) {
	return Get[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id))
}

// Work takes an action on a case that needs no more than a reason: dismiss, did,
// propose-again, retry, claim, release, wake or comment, whose text is the reason.
func (c *Client) Work(ctx context.Context, id, action, reason string) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/"+action, Remark{reason})
}

// Decide approves or rejects a proposal.
func (c *Client) Decide(ctx context.Context, proposal string, d Decision) (Proposal, error) {
	return post[Proposal](ctx, c, "/v1/proposals/"+url.PathEscape(proposal)+"/decisions", d)
}

// DecideAll takes several decisions.
func (c *Client) DecideAll(ctx context.Context, decisions []BulkDecision) ([]BulkResult, error) {
	results, err := post[BulkResults](ctx, c, "/v1/decisions", BulkDecisions{decisions})
	return results.Items, err
}

// Settle says what became of an execution that is in doubt.
func (c *Client) Settle(ctx context.Context, proposal string, s DoubtSettlement) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/proposals/"+url.PathEscape(proposal)+"/settlement", s)
}

// RunNow starts a run. With a key, a repeat gets the same run.
func (c *Client) RunNow(ctx context.Context, agent, key string, p Parameters) (Run, error) {
	return post[Run](ctx, c, "/v1/agents/"+url.PathEscape(agent)+"/runs", RunRequest{p}, "Idempotency-Key", key)
}

// CaseOf returns the id of a proposal's case.
func CaseOf(proposal string) string {
	id, _, _ := strings.Cut(proposal, "-")
	return id
}
