package acceptance

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/port/connector/connectortest"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// onPremises moves the market behind a proxy, a private authority and a demand for a certificate.
func (w *world) onPremises(c *app.Config) {
	market, err := url.Parse(c.Connector.URL)
	w.check(err)
	site := connectortest.New(w, httputil.NewSingleHostReverseProxy(market))
	c.Connector.URL, c.Connector.Route = site.URL, site.Route
}

// The proxy leads nowhere else, so the issuer is still reached without it.
func TestConnectorOnPremises(t *testing.T) {
	run(t, func(w *world) {
		w.Restart(w.onPremises)
		w.rejectPartin()
		w.approve(w.want("rejected", "to_approve"))
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestConnectorIsProbedFromInsideTheStack(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		probe := func() (p function.Probed) {
			answer, err := f.Invoke("api", canon.JSON(function.Probe{Connector: true}))
			w.check(err)
			w.check(json.Unmarshal(answer, &p))
			return p
		}
		w.Restart(w.onPremises)
		f.Secrets["ConnectorProxyPasswordArn"] += "\n"
		w.equal("the probe", probe(), function.Probed{Reached: true})
		w.wantSent()

		// Each fault comes earlier on the way than the one before.
		stranger, sound := connectortest.New(w, nil).Route, maps.Clone(f.Secrets)
		defer maps.Copy(f.Secrets, sound)
		for _, fault := range []struct{ secret, value, remedy string }{
			{"PreviewToken", "stale", "accept the preview token"},
			{"ConnectorClientCertArn", stranger.ClientCert + stranger.ClientKey, "client certificate"},
			{"ConnectorCaArn", stranger.CA, "CA bundle"},
			{"ConnectorProxyPasswordArn", "stale", "password"},
			{"ConnectorClientCertArn", stranger.ClientCert, "or its secret"},
			{"ConnectorCaArn", "", "Secrets Manager"},
		} {
			f.Secrets[fault.secret] = fault.value
			w.contains("the remedy for "+fault.secret, probe().Remedy, fault.remedy)
		}
	})
}

func TestClientSpeaksOnlyForItsSource(t *testing.T) {
	run(t, func(w *world) {
		publish := func(account string) error {
			_, err := w.post(account, "/v1/events", http.Header{"Content-Type": {"application/cloudevents+json"}}, w.cloudEvent("e1", w.ours("PARTIN").Bytes()), &client.Admission{})
			return err
		}
		w.Restart(func(c *app.Config) { c.Producers = policy.Producers{"producer": {w.source()}, "operator-1": {"api"}} })
		w.contains("the problem", w.refused(publish("operator-1"), http.StatusForbidden).Detail, "is not bound to the source")
		w.contains("the problem", w.refused(publish("operator-2"), http.StatusForbidden).Detail, "belongs to another producer")
		w.wantEvents(0)
		w.check(publish("producer"))
		w.wantEvents(1)
	})
}

// A stack's watcher is a producer, and the one process reads its folders by itself.
func TestOnlyItsWatcherSpeaksForAFolder(t *testing.T) {
	run(t, func(w *world) {
		f, partin := w.folder(), w.ours("PARTIN")
		deliver := func(account, source string) error {
			_, err := w.API(account).Deliver(w.ctx, bytes.NewReader(partin.Bytes()), client.Delivery{Source: source})
			return err
		}
		w.Restart(func(c *app.Config) { c.Producers = policy.Producers{"another": {"erp"}} })
		w.contains("the problem", w.refused(deliver("producer", ""), http.StatusForbidden).Detail, "has no source")

		w.Restart(func(c *app.Config) {
			if c.Producers["producer"] = []string{"erp"}; c.Sources[folderSource].Watched {
				c.Producers["producer"] = []string{folderSource}
			}
		})
		f.restart()
		w.contains("the problem", w.refused(deliver("producer", ""), http.StatusForbidden).Detail, `not bound to the source "api"`)
		for _, source := range []string{folderSource, feed.Bucket} {
			w.refused(deliver("operator-1", source), http.StatusForbidden)
		}
		_, err := w.API("operator-1").Report(w.ctx, folderSource, client.SourceReport{Current: true, NextSeconds: 60})
		w.refused(err, http.StatusForbidden)
		w.wantEvents(0)

		w.check(deliver("operator-1", ""))
		f.put("contrl", w.answer(partin).CONTRL(partin.Reference, "12"))
		f.poll()
		w.want("rejected", "to_approve")

		// A reread brings nothing new, so it goes by the role alone.
		stored := client.EventName{Source: w.events()[0].Source, ID: w.events()[0].ID}
		_, err = w.API("producer").Reread(w.ctx, stored)
		w.refused(err, http.StatusForbidden)
		_, err = w.API("operator-1").Reread(w.ctx, stored)
		w.check(err)
	})
}

func TestAccountSpeaksOnlyForItsSource(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		const erp, billing, stranger = "111122223333", "444455556666", "777788889999"
		f.accounts = erp + "," + billing
		if err := f.deploy(f.rig.config); err == nil {
			w.Fatal("an account has got onto the bus without a source")
		}
		w.Restart(func(c *app.Config) {
			c.Producers = policy.Producers{"aws:" + erp: {w.source()}, "aws:" + billing: {"billing"}, "aws:bus": {w.source() + "/ours"}}
		})

		file := w.ours("PARTIN").Bytes()
		f.PublishFrom(billing, w.source(), event.TypeInterchange, plain("e1", file))
		f.PublishFrom(billing, "billing", event.TypeInterchange, []byte(w.cloudEvent("e1", file)))
		f.PublishFrom(stranger, "free", event.TypeInterchange, plain("e1", file))
		f.PublishFrom(billing, "aws.s3", "Object Created", []byte(`{"bucket": {"name": "theirs"}, "object": {"key": "a"}}`))
		f.Publish(w.source(), event.TypeInterchange, plain("e1", file))
		w.wantFailure(f, `"aws:`+billing+`" is not bound`, "give both the same", `"aws:`+stranger+`" has no source`, `"aws:bus" is not bound`, `"name":"theirs"`)
		w.wantEvents(0)

		f.PublishFrom(erp, w.source(), event.TypeInterchange, []byte(w.cloudEvent("e1", file)))
		f.Publish(w.source()+"/ours", event.TypeInterchange, plain("e1", file))
		f.Drop("a.edi", file)
		w.wantEvents(3)
	})
}

func TestAnotherAccountIsRefusedWithoutAnyBinding(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		f.PublishFrom("777788889999", w.source(), event.TypeInterchange, plain("e1", w.ours("PARTIN").Bytes()))
		w.contains("the explanation", w.wantRefusal(w.source(), "failed").Explanation, "has no source")
		w.wantEvents(0)
	})
}

// Without bindings IAM may still hold a role to a source, and it sees only the envelope.
func TestDetailCannotNameAnotherSource(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		f.Publish("billing", event.TypeInterchange, []byte(w.cloudEvent("e1", w.ours("PARTIN").Bytes())))
		w.contains("the explanation", w.wantRefusal("billing", "failed").Explanation, "give both the same")
		w.wantEvents(0)
	})
}
