package acceptance

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	coltrace "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/telemetry"
	"github.com/klaerfall/klaerfall/internal/host/telemetry/metrics"
	"github.com/klaerfall/klaerfall/internal/host/telemetry/otlp"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A collector takes OTLP over HTTP.
type collector struct {
	mu    sync.Mutex
	spans []*tracepb.Span
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var export coltrace.ExportTraceServiceRequest
	if body, err := io.ReadAll(r.Body); err != nil || proto.Unmarshal(body, &export) != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range export.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			c.spans = append(c.spans, scope.GetSpans()...)
		}
	}
}

// ancestry returns, for each span, its trace and the names from its root down to it.
func (c *collector) ancestry(w *world) (lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	byID := map[string]*tracepb.Span{}
	for _, span := range c.spans {
		byID[string(span.GetSpanId())] = span
	}
	for _, span := range c.spans {
		if text := span.GetName() + span.GetStatus().String(); content.MatchString(text) ||
			slices.ContainsFunc(span.GetAttributes(), func(a *common.KeyValue) bool { return content.MatchString(a.GetValue().GetStringValue()) }) {
			w.Errorf("a span holds content: %v", span)
		}
		line := ""
		for s := span; s != nil; s = byID[string(s.GetParentSpanId())] {
			line = " > " + s.GetName() + line
		}
		lines = append(lines, hex.EncodeToString(span.GetTraceId())+line)
	}
	return lines
}

// traceTo restarts the runtime with a collector, or with none. The exporter is that of one process.
func (w *world) traceTo(url string) (exporter otlp.Exporter) {
	r := w.rig()
	switch runtime := r.runtime.(type) {
	case *functions:
		runtime.collector = url
	case *oneProcess:
		var err error
		exporter, err = otlp.To(w.ctx, url, r.log)
		w.check(err)
		runtime.backends.Probe.Tracer = exporter.Tracer
	}
	w.Restart()
	return exporter
}

func TestATraceFollowsAnEventThroughItsRoundAndADecisionThroughItsSend(t *testing.T) {
	run(t, func(w *world) {
		spans := &collector{}
		server := httptest.NewServer(spans)
		defer server.Close()
		exporter := w.traceTo(server.URL)

		const producersTrace = "0af7651916cd43dd8448eb211c80319c"
		partin := w.ours("PARTIN")
		w.ingest(partin.Bytes(), w.theirs("UTILMD", "DE01").Bytes())
		w.Settle()
		header := http.Header{"Traceparent": {"00-" + producersTrace + "-b7ad6b7169203331-01"}}
		_, err := w.post("producer", "/v1/edifact", header, string(w.answer(partin).CONTRL(partin.Reference, "12")), &struct{}{})
		w.check(err)
		w.approve(w.want("rejected", "to_approve"))
		_, err = client.Get[client.Exchange](w.ctx, w.API("auditor"), "/v1/exchanges/"+self+":"+w.partner+":"+partin.Reference)
		w.check(err)
		w.Advance(untilLead)
		w.traceTo("")
		exporter.Flush(w.ctx)

		lines := spans.ancestry(w)
		for _, want := range []string{
			producersTrace + " > POST /v1/edifact > task run > tool resend preview",
			producersTrace + " > POST /v1/edifact > task run > table commit",
			`\w+ > POST /v1/proposals/\{id}/decisions > task execute > tool resend execute`,
			`\w+ > POST /v1/proposals/\{id}/decisions > task execute > task look`,
			`\w+ > task timer > tool acknowledge preview`,
		} {
			if !slices.ContainsFunc(lines, regexp.MustCompile("^"+want+"$").MatchString) {
				w.Errorf("no span is at %s", want)
			}
		}
	})
}

func TestMetricsCoverEachLayerAndHoldNoContent(t *testing.T) {
	t.Parallel()
	m := metrics.New()
	w := newWorld(t, newRig(t, func(r *rig) runtime {
		p := onPebble(r).(*oneProcess)
		p.backends.Probe = telemetry.Probe{Record: m.Record, Refused: m.Refused}
		return p
	}, limits(app.Limits{RequestsPerSecond: 20})))
	c, partin := w.rejection()
	w.approve(c)
	w.want("rejected", fixed)
	w.Advance(time.Second)
	for range 20 {
		w.ingest(partin.Bytes())
	}
	w.turnedAway("requests_per_second")

	scrape := httptest.NewRecorder()
	m.Handler().ServeHTTP(scrape, httptest.NewRequestWithContext(w.ctx, http.MethodGet, "/metrics", nil))
	for _, series := range []string{
		`klaerfall_request_seconds_count{route="POST /v1/proposals/{id}/decisions",status="200"} 2`,
		`klaerfall_request_seconds_count{route="POST /v1/edifact",status="429"} 1`,
		`klaerfall_refusals_total{limit="requests_per_second"} 1`,
		`klaerfall_task_wait_seconds_count{kind="execute"} 1`,
		`klaerfall_task_work_seconds_count{kind="execute",result="ok"} 1`,
		`klaerfall_table_seconds_count{operation="get",result="ok"}`,
		`klaerfall_tool_seconds_count{call="resend execute",result="ok"} 1`,
	} {
		w.contains("the scrape", scrape.Body.String(), series)
	}
	if text := scrape.Body.String(); strings.Contains(text, w.partner) || strings.Contains(text, c.ID) {
		t.Errorf("a label holds an id:\n%s", text)
	}
}

func TestLogLinesOnAWSHaveTheirTimings(t *testing.T) {
	runOnLambda(t, func(w *world, aws *functions) {
		w.publish(aws, w.theirs("UTILMD", "DE01").Bytes())
		w.Advance(untilLead + time.Minute) // the file arrived a minute ago, so its timer is two late
		for _, line := range []string{`"msg":"admitted".*"ms":\d`, `"function":"deadline","kind":"timer".*"ms":\d+,"wait_s":120\b`} {
			if !regexp.MustCompile(line).MatchString(aws.Logs()) {
				w.Errorf("no line matches %s in:\n%s", line, aws.Logs())
			}
		}
	})
}
