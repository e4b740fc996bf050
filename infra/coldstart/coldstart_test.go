package coldstart

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/events"

	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

const (
	// limit is how many times as long as the bare function any may take to start.
	limit  = 2.5
	rounds = 201
)

// A subject is a function under measurement.
type subject struct {
	name string
	// request is set for those that leave work to their first invocation, and
	// answer is then a piece of what they must say to it.
	request any
	answer  string

	bootstrap string
	size      int64
	samples   []sample
}

func BenchmarkColdStart(b *testing.B) {
	stack := newStack(b)
	look := outbox.Task{Kind: outbox.Look, Agent: "mako-exception-handler", Subject: "exchange/" + self + ":9900000000029:P1"}
	bare := &subject{name: "bare", request: struct{}{}, answer: "null"}
	all := []*subject{
		bare,
		{name: "api", request: listAgents(stack.token), answer: `"statusCode":200`},
		{name: "wake", request: function.Message{Task: &look}, answer: "{}"},
		{name: "deadline", request: function.Message{Task: &look}, answer: "{}"},
		{name: "execute", request: function.Message{Proposal: "absent-1"}, answer: `case \"absent\": ` + store.ErrNotFound.Error()},
		{name: "approval"}, {name: "relay"}, {name: "sweep"},
	}
	prepare(b, stack.env)
	// One start in advance fills the page cache.
	for _, s := range all {
		s.build(b)
		s.start(b, stack.env)
	}

	for b.Loop() {
		for range rounds {
			for _, i := range rand.Perm(len(all)) {
				all[i].samples = append(all[i].samples, all[i].start(b, stack.env))
			}
		}
	}

	b.Log(report(all, bare))
	b.ReportMetric(0, "ns/op")
	for _, s := range all[1:] {
		ratio := s.median(ready) / bare.median(ready)
		b.ReportMetric(ratio, s.name+"/bare")
		if ratio > limit {
			b.Errorf("%s takes %.2f times as long to start as the bare function, and the limit is %v; GODEBUG=inittrace=1 shows the packages' part", s.name, ratio, limit)
		}
	}
}

// prepare calls api as a deployment does.
func prepare(b *testing.B, env []string) {
	cloudFormation := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var answer cfn.Response
		if err := json.NewDecoder(r.Body).Decode(&answer); err != nil || answer.Status != cfn.StatusSuccess {
			b.Errorf("the table was not prepared: %s (%v)", answer.Reason, err)
		}
	}))
	defer cloudFormation.Close()
	api := &subject{name: "api", request: cfn.Event{
		RequestType: cfn.RequestCreate, ResponseURL: cloudFormation.URL, ResourceProperties: map[string]any{"MarketRole": "all"},
	}, answer: "{}"}
	api.build(b)
	if api.start(b, env); b.Failed() {
		b.FailNow()
	}
}

func listAgents(token string) events.APIGatewayV2HTTPRequest {
	r := events.APIGatewayV2HTTPRequest{RawPath: "/v1/agents", Headers: map[string]string{"authorization": "Bearer " + token}}
	r.RequestContext.HTTP.Method = http.MethodGet
	return r
}

func ready(s sample) time.Duration    { return s.ready }
func answered(s sample) time.Duration { return s.ready + s.first }
func warm(s sample) time.Duration     { return s.second }

// median is in milliseconds.
func (s *subject) median(of func(sample) time.Duration) float64 {
	times := make([]time.Duration, len(s.samples))
	for i, sample := range s.samples {
		times[i] = of(sample)
	}
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

func report(all []*subject, bare *subject) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprint(w, "\nfunction\tsize\tready\tfirst answer\twarm")
	for _, s := range all {
		cell := func(of func(sample) time.Duration) string {
			return fmt.Sprintf("\t%.2f (%.1f ms)", s.median(of)/bare.median(of), s.median(of))
		}
		fmt.Fprintf(w, "\n%s\t%.1f MB%s", s.name, float64(s.size)/1e6, cell(ready))
		if s.request != nil {
			fmt.Fprint(w, cell(answered), cell(warm))
		}
	}
	_ = w.Flush() // into memory
	return text.String()
}
